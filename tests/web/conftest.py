import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


# Not for the whole session: Playwright keeps an event loop running, which breaks asyncio.run.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("no chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET, "--disable-gpu"])


@pytest.fixture
def page(browser):
    """Fails on a script error, a blocked load, or a URL with claim text or another host."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, faults, urls = context.new_page(), [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: urls.append(request.url))
        yield page
    assert not faults
    assert all(url.startswith(("http://127.0.0.1:", "blob:", "data:")) for url in urls)
    assert not any("?" in url or "battery" in url for url in urls)


@pytest.fixture
def workbench(page, sample_client):
    page.goto(str(sample_client.base_url))
    expect(page.locator("#collection")).to_have_text("14 patents")
    return page
