"""Locations, credentials, and what is said when a server cannot be used."""

import base64
import subprocess
import sys
import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscope.errors import InputError, StoreError
from claimscope.stores.elastic import ElasticStore
from claimscope.stores.elastic.address import parse_address
from tests.es_server import free_port


@pytest.mark.parametrize(
    ("location", "host", "name"),
    [
        ("http://127.0.0.1:9200/patents", "http://127.0.0.1:9200", "patents"),
        ("HTTPS://localhost/patents/", "https://localhost:443", "patents"),
        ("http://me:secret@[::1]/es/us.grants-1", "http://[::1]:80/es", "us.grants-1"),
    ],
)
def test_a_location_is_a_server_and_a_name(location, host, name):
    address = parse_address(location)
    assert (address.client_options()["hosts"], address.name) == (host, name)
    assert "secret" not in f"{address} {address!r}"


@pytest.mark.parametrize("path", ["", "/", "/*", "/a,b", "/_all", "/Patents", "/.tasks", "/a%20b"])
def test_a_name_is_that_of_one_index(path):
    with pytest.raises(InputError, match="name of one index"):
        ElasticStore(f"http://127.0.0.1:9200{path}")


@given(st.text("/?#@:[]%1a ", max_size=3), st.text("/?#@:[]%1a ", max_size=3))
def test_no_part_of_a_password_is_ever_shown(first, second):
    try:
        shown = str(parse_address(f"http://me:{first}hunter{second}two@127.0.0.1:9200/patents"))
    except InputError as error:
        shown = str(error) + str(error.__context__ or "")
    assert "hunter" not in shown
    assert "two" not in shown


def test_the_host_cloud_stands_for_the_cloud_id(monkeypatch):
    with pytest.raises(InputError, match="Set CLAIMSCOPE_ES_CLOUD_ID"):
        ElasticStore("https://cloud/patents")
    monkeypatch.setenv("CLAIMSCOPE_ES_CLOUD_ID", "nonsense")
    with pytest.raises(InputError, match="CLAIMSCOPE_ES_CLOUD_ID"):
        ElasticStore("https://cloud/patents")
    cloud_id = "name:" + base64.b64encode(b"localhost$search$kibana").decode()
    monkeypatch.setenv("CLAIMSCOPE_ES_CLOUD_ID", cloud_id)
    assert parse_address("https://cloud/patents").client_options() == {"cloud_id": cloud_id}
    assert ElasticStore("https://cloud/patents").location == "https://cloud/patents"
    assert "cloud_id" not in parse_address("http://127.0.0.1:9200/patents").client_options()


def test_an_api_key_is_sent_with_the_headers_that_9_accepts(proxy, es_location, monkeypatch):
    monkeypatch.setenv("CLAIMSCOPE_ES_API_KEY", "a2V5OnNlY3JldA==\n")
    assert ElasticStore(proxy.before(es_location)).state() is None
    ((_, headers),) = proxy.requests
    assert headers["authorization"] == "ApiKey a2V5OnNlY3JldA=="
    assert headers["accept"] == "application/vnd.elasticsearch+json; compatible-with=8"


def test_a_server_that_is_down_is_reported_without_the_password():
    store = ElasticStore(f"http://me:{'hunter' + '2'}@127.0.0.1:{free_port()}/patents")
    with pytest.raises(StoreError, match="Check that it is running") as raised:
        store.state()
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    ("status", "message"),
    [(200, "does not answer as Elasticsearch"), (404, "HTTP status 404"), (401, "credentials")],
)
def test_a_page_from_another_server_is_an_error(proxy, es_location, status, message):
    proxy.answer = lambda *_: (status, b"<html>Hello</html>")
    with pytest.raises(StoreError, match=message):
        ElasticStore(proxy.before(es_location)).state()


def test_the_client_is_imported_only_to_connect():
    code = "import sys, claimscope.stores.elastic; sys.exit('elasticsearch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
