"""A real Elasticsearch for tests, as a pytest plugin.

CLAIMSCOPE_TEST_ES names a running server. Without it, Maven fetches Elastic's build for plugin
testing, in the version that CLAIMSCOPE_TEST_ES_VERSION names, and it runs on loopback.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
import uuid
import zipfile
from pathlib import Path

import pytest

VERSION = os.environ.get("CLAIMSCOPE_TEST_ES_VERSION", "8.19.21")
ARTIFACT = f"org.elasticsearch.distribution.integ-test-zip:elasticsearch:{VERSION}:zip"
NOBODY = 65534
START_SECONDS = 300
# These servers are short-lived and share their cores with the tests.
JAVA_OPTIONS = "-Xms1g -Xmx1g -XX:TieredStopAtLevel=1 -XX:-UseG1GC -XX:+UseSerialGC"
SETTINGS = {
    "discovery.type": "single-node",
    "network.host": "127.0.0.1",
    "xpack.security.enabled": False,
    "cluster.routing.allocation.disk.threshold_enabled": False,
}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def require_tools():
    if shutil.which("mvn") and shutil.which("java"):
        return
    reason = "no Elasticsearch: install Maven and Java 17, or set CLAIMSCOPE_TEST_ES"
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


class Server:
    """One node in its own folder. Change `settings`, `java_options` and `config` before `start`."""

    def __init__(self):
        require_tools()
        # Not under pytest's folder, which the server's user may not enter.
        self.folder = Path(tempfile.mkdtemp(prefix="claimscope-es-"))
        self.home = self.folder / f"elasticsearch-{VERSION}"
        self.config = self.home / "config"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = {**SETTINGS, "http.port": self.port, "transport.port": free_port()}
        self.java_options = JAVA_OPTIONS
        self.process = None

    def __enter__(self):
        fetch = ["mvn", "-q", "-B", "dependency:copy", f"-Dartifact={ARTIFACT}"]
        subprocess.run([*fetch, "-DoutputDirectory=."], cwd=self.folder, check=True)
        with zipfile.ZipFile(self.folder / f"elasticsearch-{VERSION}.zip") as archive:
            archive.extractall(self.folder)
        (self.folder / "tmp").mkdir()
        for script in (self.home / "bin").iterdir():
            script.chmod(0o755)
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)

    def start(self):
        (self.config / "elasticsearch.yml").write_text(json.dumps(self.settings))
        account = {}
        if os.geteuid() == 0:  # Elasticsearch refuses to run as root.
            account = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            for path in (self.folder, *self.folder.rglob("*")):
                os.chown(path, NOBODY, NOBODY)
        environment = {
            "PATH": os.environ["PATH"],
            "ES_JAVA_HOME": str(Path(shutil.which("java")).resolve().parents[1]),
            "ES_JAVA_OPTS": self.java_options,
            "ES_TMPDIR": str(self.folder / "tmp"),
        }
        log = self.folder / "server.log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [self.home / "bin" / "elasticsearch"],
                cwd=self.home,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **account,
            )
        deadline = time.monotonic() + START_SECONDS
        while not all(sign in log.read_text() for sign in ("] started ", "] recovered [")):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"Elasticsearch did not start:\n{log.read_text()[-4000:]}")
            time.sleep(0.2)

    def kill(self):
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


def call(url, method="GET", body=None):
    """A plain REST call, as a user without claimscope would make."""
    data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
    with urllib.request.urlopen(request, timeout=120) as response:
        return json.load(response)


@pytest.fixture(scope="session")
def es_url():
    if url := os.environ.get("CLAIMSCOPE_TEST_ES"):
        yield url.rstrip("/")
        return
    with Server() as server:
        server.start()
        yield server.url


@pytest.fixture(scope="session")
def new_es_location(es_url):
    """Gives a new location on each call. Indices whose names begin so are deleted at the end."""
    prefix = f"test-{uuid.uuid4().hex[:8]}-"
    yield lambda: f"{es_url}/{prefix}{uuid.uuid4().hex[:8]}"
    for index in call(f"{es_url}/{prefix}*/_alias?expand_wildcards=all"):
        call(f"{es_url}/{index}", "DELETE")


@pytest.fixture
def es_location(new_es_location):
    return new_es_location()
