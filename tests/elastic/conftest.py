import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from claimscope.stores.elastic import ElasticStore

SETTINGS = ("API_KEY", "USER", "PASSWORD", "CA_CERT", "CLOUD_ID", "SHARDS", "PATIENCE")


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    monkeypatch.delenv("CLAIMSCOPE_INDEX", raising=False)
    for name in SETTINGS:
        monkeypatch.delenv(f"CLAIMSCOPE_ES_{name}", raising=False)


@pytest.fixture
def opened():
    with ExitStack() as stores:
        yield lambda location: stores.enter_context(closing(ElasticStore(location)))


@pytest.fixture
def store(opened, es_location):
    return opened(es_location)


class Relay(BaseHTTPRequestHandler):
    """Passes requests to the test server, and notes them.

    The server's `answer(path, body, forward)` gives (status, body), or None to hang up.
    """

    def relay(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.requests.append((self.path, self.headers))

        def forward(body):
            headers = {k: v for k, v in self.headers.items() if k.lower() != "content-length"}
            with closing(HTTPConnection(self.server.upstream)) as connection:
                connection.request(self.command, self.path, body or None, headers)
                response = connection.getresponse()
                return response.status, response.read()

        if answer := self.server.answer(self.path, body, forward):
            self.send_response(answer[0])
            self.send_header("content-type", "application/json")
            self.send_header("x-elastic-product", "Elasticsearch")
            self.end_headers()
            self.wfile.write(answer[1])

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(es_url):
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        server.upstream, server.requests = urlsplit(es_url).netloc, []
        server.answer = lambda path, body, forward: forward(body)
        server.before = lambda location: location.replace(
            es_url, f"http://127.0.0.1:{server.server_port}"
        )
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
