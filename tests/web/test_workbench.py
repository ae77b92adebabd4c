import json
import re
import threading

from playwright.sync_api import expect

import claimscope
from tests.served import CLAIM, serving


def search(page, text=None):
    """Gives the body that the page sent."""
    if text is not None:
        page.fill("#claim", text)
    with page.expect_response(re.compile("/v1/(chart|search)$")) as answer:
        page.keyboard.press("Control+Enter")
    expect(page.locator("#heat .open").first).to_be_focused()
    expect(page.locator("#stale")).to_be_hidden()
    return answer.value.request.post_data_json


def row(page, number):
    return page.locator(f"#heat tr[data-number={number}]")


def test_from_a_claim_to_a_chart(workbench):
    page = workbench
    page.fill("#claim", CLAIM)
    expect(page.locator("#elements li")).to_have_count(6)
    expect(page.locator("#elements .term", has_text="cooling plate").first).to_be_visible()
    expect(page.locator("#elements .novel").first).to_be_visible()
    assert search(page)["elements"] == []
    expect(page.locator("#heat tbody tr").first.locator(".cell").last).to_contain_class("gap")
    row(page, "XX1000005B1").locator(".cell").last.click()
    expect(page.locator("#reader .finding")).to_contain_text("[0004]")
    expect(page.locator("#reader .match", has_text="ruptures")).to_be_in_viewport()
    expect(page.locator("#reader-text")).to_contain_text("A steel duct 212")
    page.click("#close-reader")
    page.get_by_role("button", name="Best pair").click()
    expect(row(page, "XX1000005B1").locator(".pick")).to_be_checked()
    page.select_option("#format", "json")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download chart (2 picked)").click()
    chart = json.loads(download.value.path().read_text())
    assert len(chart["references"]) == 2 and chart["log"]["query"]["text"] == CLAIM


def test_edits_dates_and_filters_reach_the_search(workbench):
    page = workbench
    page.fill("#claim", CLAIM)
    elements = page.locator("#elements li")
    elements.nth(1).get_by_role("button", name="Drop").click()
    elements.nth(2).get_by_label("Weight").fill("3")
    elements.nth(5).get_by_label("Required").check()
    elements.nth(3).get_by_role("button", name="Edit").click()
    elements.nth(3).get_by_label("Element text").fill("paraffin wax")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Add an element").click()
    page.keyboard.type("a flame arrester\n")
    page.get_by_label("Art dated before").fill("2014-03-12")
    page.click("summary")
    page.get_by_label("CPC").fill("H01M 50, B60L")
    page.get_by_label("Leave out").fill("XX 1,000,007; XX1000003B1")
    sent = search(page)
    assert [element["text"] for element in sent["elements"]][2::3] == [
        "paraffin wax",
        "a flame arrester",
    ]
    assert sent["elements"][1]["weight"] == 3 and sent["elements"][4]["required"]
    assert sent["filters"]["cpc"] == ["H01M 50", "B60L"]
    expect(page.locator("#heat .open b")).to_have_text(["XX1000005B1"])
    expect(page.locator("#cutoff")).to_contain_text("2014-03-12")
    page.get_by_label("Art dated before").fill("soon")
    expect(page.locator("#stale")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("soon")


def test_a_number_brings_its_cutoff_flags_and_claim_tree(workbench):
    page = workbench
    search(page, "xx 1,000,001")
    expect(page.locator("#cutoff")).to_contain_text("2014-03-12")
    expect(row(page, "XX1000006A1")).to_contain_text("Filed earlier")
    expect(row(page, "XX1000007A1")).to_contain_text("Date uncertain")
    expect(row(page, "XX1000002A1")).to_have_count(0)
    page.get_by_role("button", name="View patent").click()
    third = page.locator("#reader-text li li li .claim")
    expect(third).to_contain_text("depends on 2")
    third.get_by_role("button", name="Search this claim").click()
    expect(page.locator("#elements")).to_contain_text("expanded graphite")
    expect(page.locator("#reader")).to_be_hidden()
    assert search(page)["claim"] == 3


def test_the_keyboard_reads_marks_and_searches_again(workbench):
    page = workbench
    search(page, CLAIM)
    first, second = page.locator("#heat .open b").all_inner_texts()[:2]
    for key in ("n", "ArrowDown", "r", "p", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#reader h2")).to_contain_text(second)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#reader .finding")).to_contain_text("E2")
    page.keyboard.press("Escape")
    expect(page.locator("#reader")).to_be_hidden()
    expect(row(page, second).locator(".cell").nth(1)).to_be_focused()
    sent = search(page)
    assert (sent["relevant"], sent["not_relevant"]) == ([second], [first])
    expect(page.locator("#download")).to_contain_text("1 picked")
    assert search(page, "A drip emitter with a diaphragm")["relevant"] == []


def test_a_boolean_query_alone(workbench):
    workbench.click("summary")
    workbench.get_by_label("Boolean query").fill("hydrogel NEAR5 swell*")
    search(workbench)
    expect(workbench.locator("#heat .open b")).to_have_text(["XX1000010A1"])


def test_a_phone_needs_no_sideways_scrolling(workbench):
    page = workbench
    page.set_viewport_size({"width": 375, "height": 700})
    search(page, CLAIM)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    row(page, "XX1000005B1").locator(".cell").last.click()
    expect(page.locator("#reader .match", has_text="ruptures")).to_be_in_viewport()


def test_an_empty_index_says_how_to_fill_it_and_patent_text_stays_text(page, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    description = [f"𝛼𝛽𝛾 {markup} The kite has a bamboo spar."]
    with claimscope.open(tmp_path / "index") as index, serving(index) as url:
        page.goto(url)
        expect(page.locator("#empty-index pre")).to_be_visible()
        index.add({"publication_number": "XX1A1", "title": markup, "description": description})
        expect(page.locator("#collection")).to_have_text("1 patent")
        search(page, "A bamboo spar")
        page.locator(".cell").first.click()
        expect(page.locator("#reader h2")).to_contain_text(markup)
        assert " ".join(page.locator("#reader .match").all_inner_texts()) == "bamboo spar"
        expect(page.locator("main img")).to_have_count(0)


def test_slow_work_shows_progress_and_can_be_cancelled(page, sample_copy, monkeypatch):
    release, chart = threading.Event(), sample_copy.chart
    monkeypatch.setattr(sample_copy, "chart", lambda *query: release.wait(60) and chart(*query))
    with serving(sample_copy) as url:
        page.goto(url)
        page.fill("#claim", CLAIM)
        page.click("#search")
        expect(page.locator("#progress")).to_contain_text("Searching… 1 s")
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator("#progress")).to_be_hidden()
        release.set()
    page.click("#search")
    expect(page.locator("#problem")).to_contain_text("does not answer")


def test_asks_for_the_api_key(page, sample_index):
    with serving(sample_index, api_key="sesame") as url:
        page.goto(url)
        page.locator("#sign-in input").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.locator("#wrong-key")).to_be_visible()
        page.locator("#sign-in input").fill("sesame")
        page.keyboard.press("Enter")
        expect(page.locator("#collection")).to_have_text("14 patents")


def test_the_api_reference_loads_nothing_from_outside(page, sample_client):
    page.goto(str(sample_client.base_url.join("/docs")))
    expect(page.get_by_text("Search Batch")).to_be_visible()
