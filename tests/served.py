"""The sample collection, indexed and served."""

import shutil
import socket
import threading
from contextlib import contextmanager
from importlib.resources import files

import pytest

import claimscope

SAMPLES = files("claimscope.cli")
CLAIM = (SAMPLES / "demo_claim.txt").read_text("utf-8").strip()
BEST_FAMILY = {"XX1000001B2", "XX1000002A1"}


@pytest.fixture(scope="session")
def sample_location(tmp_path_factory):
    """Shared between tests, so only read it."""
    location = str(tmp_path_factory.mktemp("sample") / "index")
    with claimscope.open(location) as index:
        assert index.add(str(SAMPLES / "demo_patents.jsonl")).added == 14
    return location


@pytest.fixture(scope="session")
def sample_index(sample_location):
    with claimscope.open(sample_location) as index:
        yield index


@pytest.fixture
def sample_copy(sample_location, tmp_path):
    with claimscope.open(shutil.copytree(sample_location, tmp_path / "copy")) as index:
        yield index


@contextmanager
def serving(index, **options):
    """Gives the URL of a real server on a free loopback port."""
    import uvicorn

    from claimscope.search_api.service import create_app

    server = uvicorn.Server(
        uvicorn.Config(create_app(index, **options), log_config=None, ws="none")
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def client_of(index, **options):
    import httpx

    with (
        serving(index, **options) as url,
        httpx.Client(base_url=url, timeout=120, trust_env=False) as client,
    ):
        yield client


@pytest.fixture(scope="session")
def sample_client(sample_index):
    with client_of(sample_index, read_only=True) as client:
        yield client


def error_of(response, status):
    assert response.status_code == status, response.text
    assert set(response.json()) == {"error"}
    assert set(response.json()["error"]) == {"code", "message"}
    return response.json()["error"]["message"]
