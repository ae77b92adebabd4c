"""A server of its own, with TLS and an account limited to its indices, which is restarted."""

import base64
import hashlib
import logging
import subprocess
import threading

import pytest

from claimscope.errors import StoreError
from claimscope.indexer import fitting, pipeline
from claimscope.indexer.enrich_existing import ExistingIndex
from claimscope.records import Patent
from claimscope.stores.protocol import Search
from tests.es_server import Server
from tests.plain_models import METADATA, PlainEnricher, PlainSpace, write

PASSWORD = "correct horse/battery"
ROLES = """
own:
  indices: [{names: ["patents*"], privileges: [read, write, manage]}]
reader:
  indices: [{names: ["patents*"], privileges: [read, view_index_metadata]}]
"""


def password_hash():
    salt, rounds = b"s" * 32, 1000
    key = hashlib.pbkdf2_hmac("sha512", PASSWORD.encode(), salt, rounds, 32)
    return f"{{PBKDF2}}{rounds}${base64.b64encode(salt).decode()}${base64.b64encode(key).decode()}"


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -days 2"
        names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        command = f"{certify} {names}".split()
        subprocess.run(command, cwd=server.config, check=True, capture_output=True)
        (server.config / "roles.yml").write_text(ROLES)
        (server.config / "users").write_text(f"ada:{password_hash()}\nbob:{password_hash()}\n")
        (server.config / "users_roles").write_text("own:ada\nreader:bob\n")
        server.settings |= {
            "xpack.security.enabled": True,
            "xpack.security.http.ssl": {"enabled": True, "key": "key.pem", "certificate": "ca.pem"},
        }
        server.url = server.url.replace("http:", "https:")
        server.start()
        yield server


@pytest.fixture(autouse=True)
def signed_in(no_settings, server, monkeypatch):
    monkeypatch.setenv("CLAIMSCOPE_ES_CA_CERT", str(server.config / "ca.pem"))
    monkeypatch.setenv("CLAIMSCOPE_ES_USER", "ada")
    monkeypatch.setenv("CLAIMSCOPE_ES_PASSWORD", PASSWORD)


def test_rights_on_its_own_indices_are_enough(server, opened, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    store = opened(f"{server.url}/patents")
    with store.writing(METADATA):
        store.put([write(Patent("US1A", "valve")), write(Patent("US2A", "pump"))])
        assert (store.delete(["US2A"]), store.keep_space(b"old")) == (1, b"old")
    with store.rebuilding(METADATA) as fresh:
        fresh.put([write(patent) for patent in store.scan()])
        fresh.keep_space(b"new")
    assert list(ExistingIndex(store.location)) == [Patent("US1A", "valve")]

    monkeypatch.setenv("CLAIMSCOPE_ES_USER", "bob")
    reader = opened(store.location)
    assert reader.find(Search(k=1, stems={"valv": 1})).numbers == ["US1A"]
    assert (reader.state().metadata, reader.space()) == (METADATA, b"new")
    assert len(reader.candidates(["US1A"])) == len(reader.get(["US1A"])) == 1
    with pytest.raises(StoreError, match="needs the privileges"), reader.writing(METADATA):
        reader.delete(["US1A"])
    assert store.size() > 0
    assert PASSWORD not in caplog.text
    assert base64.b64encode(f"ada:{PASSWORD}".encode()).decode() not in caplog.text


@pytest.mark.parametrize(
    ("setting", "value", "advice"),
    [("PASSWORD", "hunter2", "did not accept"), ("CA_CERT", "", "set CLAIMSCOPE_ES_CA_CERT")],
)
def test_a_wrong_setting_is_named(server, opened, monkeypatch, setting, value, advice):
    monkeypatch.setenv(f"CLAIMSCOPE_ES_{setting}", value)
    with pytest.raises(StoreError, match=advice) as raised:
        opened(f"{server.url}/patents").state()
    assert "hunter2" not in str(raised.value)


def test_a_wrong_scheme_or_index_is_named(server, opened):
    with pytest.raises(StoreError, match="http or https"):
        opened(f"{server.url.replace('https:', 'http:')}/patents").state()
    with pytest.raises(StoreError, match="needs the privileges"):
        opened(f"{server.url}/payroll").state()


def test_a_restart_in_mid_run_loses_nothing(server, opened, monkeypatch):
    monkeypatch.setattr(pipeline, "Enricher", PlainEnricher)
    monkeypatch.setattr(pipeline, "BATCH_PATENTS", 20)
    monkeypatch.setattr(fitting, "Space", PlainSpace)
    patents = [Patent(f"US{n}A", f"valve {n}") for n in range(1000, 1400)]
    source, target = opened(f"{server.url}/patents-from"), opened(f"{server.url}/patents-to")
    with source.writing(METADATA):
        source.put([write(patent) for patent in patents])
    restart = threading.Thread(target=server.start)

    def kill_once(summary):
        if summary.added >= 60 and restart.ident is None:
            server.kill()
            restart.start()

    summary = pipeline.ingest(target, ExistingIndex(source.location), workers=0, progress=kill_once)
    restart.join()
    assert (summary.added, summary.failures) == (400, [])
    assert (list(target.scan()), target.unfitted(1)) == (patents, [])
