import logging
import re
import signal
import subprocess
import sys

import httpx
import pytest

from claimscope.errors import InputError
from claimscope.search_api.service.server import serve
from tests.served import CLAIM, client_of, error_of


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.example"},
        {"Host": "127.0.0.1.site.example:8000"},
        {"Host": "localhost.site.example"},
        {"Origin": "https://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_are_refused(sample_client, headers):
    for response in (
        sample_client.get("/v1/stats", headers=headers),
        sample_client.options("/v1/search", headers=headers),
        sample_client.post("/v1/search", json={"text": CLAIM}, headers=headers),
    ):
        error_of(response, 403)
        assert "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "127.0.0.1:9000", "[::1]:8000"])
def test_own_pages_are_served(sample_client, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert sample_client.get("/v1/stats", headers=headers).json()["patents"] == 14


def test_a_key_guards_every_route_but_health(sample_index):
    with client_of(sample_index, api_key="sesame") as client:
        for path, methods in client.get("/openapi.json").json()["paths"].items():
            for method in methods:
                for headers in ({}, {"Authorization": "Bearer sesam"}, {"X-API-Key": b"\xe9"}):
                    response = client.request(method, path, headers=headers)
                    assert response.status_code == (200 if path == "/v1/health" else 401)
        for headers in ({"Authorization": "Bearer sesame"}, {"X-API-Key": "sesame"}):
            assert client.get("/v1/stats", headers=headers | {"Host": "search.example"}).is_success


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
@pytest.mark.parametrize("key", [None, " "])
def test_refuses_to_bind_beyond_loopback_without_a_key(sample_location, monkeypatch, host, key):
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("It listened."))
    with pytest.raises(InputError, match="CLAIMSCOPE_API_KEY"):
        serve(sample_location, host, 0, key, False)


def test_a_port_in_use_is_explained(sample_location, sample_client):
    with pytest.raises(InputError, match="another --host or --port"):
        serve(sample_location, "127.0.0.1", sample_client.base_url.port, None, False)


def test_a_crash_is_logged_without_the_claim(sample_copy, monkeypatch, caplog):
    monkeypatch.setattr(sample_copy, "search", lambda query: {}[query.text])
    with caplog.at_level(logging.INFO), client_of(sample_copy) as client:
        message = error_of(client.post("/v1/search", json={"text": CLAIM}), 500)
    assert "KeyError" in caplog.text
    assert "serpentine" not in caplog.text + message


def test_the_command_serves_logs_no_claim_text_and_stops_cleanly(sample_location):
    command = [sys.executable, "-m", "claimscope", "serve", "--index", sample_location]
    with subprocess.Popen([*command, "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                assert client.post("/v1/search", json={"text": CLAIM}).json()["hits"]
                client.get("/v1/search?text=serpentine")
                client.get("/v1/patents/serpentine")
        finally:
            server.send_signal(signal.SIGINT)
        log = server.stderr.read()
    assert server.returncode == 0
    assert "POST /v1/search 200" in log
    assert "serpentine" not in log and "Traceback" not in log
