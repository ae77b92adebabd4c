import json
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest
from prometheus_client.parser import text_string_to_metric_families

import claimscope
from claimscope.search_api.exports import MEDIA_TYPES
from claimscope.search_api.service.turns import AT_ONCE
from tests.served import BEST_FAMILY, CLAIM, client_of, error_of

KITE = {"publication_number": "XX3000001A1", "claims": ["1. A kite comprising a bamboo spar."]}


def as_json(record):
    return json.loads(json.dumps(asdict(record)))


def numbers(page):
    return [hit["publication_number"] for hit in page["hits"]]


def test_search_answers_as_python_does(sample_client, sample_index):
    query = {"text": CLAIM, "before": "2014-03-12", "k": 5}
    hits = sample_client.post("/v1/search", json=query).json()["hits"]
    assert hits == [as_json(hit) for hit in sample_index.search(**query)]
    assert hits and not BEST_FAMILY & {hit["publication_number"] for hit in hits}


def test_pages_add_up_to_the_whole_list(sample_client):
    def page(**paging):
        return sample_client.post("/v1/search", json={"text": CLAIM, **paging}).json()

    paged, offset = [], 0
    while offset is not None:
        found = page(k=4, offset=offset)
        paged, offset = paged + numbers(found), found["next_offset"]
    assert paged == numbers(page(k=50))
    assert len(paged) > 4


def test_batch_keeps_order_and_names_a_bad_query(sample_client):
    queries = [{"text": "drip emitter diaphragm", "k": 1}, {"text": "parcel on a tether", "k": 1}]
    results = sample_client.post("/v1/search/batch", json={"queries": queries}).json()["results"]
    assert list(map(numbers, results)) == [["XX1000008B1"], ["XX1000012B1"]]
    queries[1]["before"] = "soon"
    response = sample_client.post("/v1/search/batch", json={"queries": queries})
    assert error_of(response, 422).startswith("queries.1")


def test_elements_can_be_edited_and_sent_back(sample_client):
    elements = sample_client.post("/v1/elements", json={"text": CLAIM}).json()["elements"]
    assert len(elements) == 6
    page = sample_client.post("/v1/search", json={"elements": elements[-1:], "k": 1}).json()
    assert numbers(page) == ["XX1000005B1"]


def test_chart_and_its_exports(sample_client):
    body = {"text": CLAIM, "references": ["XX1000001B2", "XX1000005B1"]}
    chart = sample_client.post("/v1/chart", json=body).json()
    assert sorted(chart["pairs"][0]["references"]) == body["references"]
    for format, media_type in MEDIA_TYPES.items():
        response = sample_client.post("/v1/export", json=body | {"format": format})
        assert response.headers["content-type"].startswith(media_type)
        assert f"chart.{format}" in response.headers["content-disposition"]
        if format == "json":
            assert response.json()["references"] == chart["references"]


def test_analyze_rerank_and_freedom_to_operate(sample_client, sample_index):
    analysis = sample_client.post("/v1/analyze", json={"text": CLAIM}).json()
    assert analysis == as_json(claimscope.analyze(CLAIM))
    documents = ["A kite with a tail.", as_json(sample_index.get("XX1000001B2"))]
    reranked = sample_client.post("/v1/rerank", json={"claim": CLAIM, "documents": documents})
    assert numbers(reranked.json())[0] == "XX1000001B2"
    product = " ".join(sample_index.get("XX1000012B1").description)
    risks = sample_client.post("/v1/freedom-to-operate", json={"description": product})
    assert numbers(risks.json())[0] == "XX1000012B1"


def test_every_documented_example_works(sample_copy):
    with client_of(sample_copy) as client:
        document = client.get("/openapi.json").json()
        for path, methods in document["paths"].items():
            if "post" in methods:
                schema = methods["post"]["requestBody"]["content"]["application/json"]["schema"]
                named = schema.get("$ref", "").rpartition("/")[2]
                for example in document["components"]["schemas"].get(named, schema)["examples"]:
                    assert client.post(path, json=example).status_code == 200, path


def test_add_get_and_delete(sample_copy):
    with client_of(sample_copy) as client:
        assert client.post("/v1/patents", json=KITE).json()["added"] == 1
        partly = client.post("/v1/patents", json=[KITE, {"title": "No number"}])
        assert (partly.status_code, partly.json()["unchanged"]) == (207, 1)
        assert "publication_number" in error_of(client.post("/v1/patents", json=[{}]), 422)
        assert client.get("/v1/patents/xx 3,000,001").json()["claims"] == KITE["claims"]
        assert client.get("/v1/patents/XX3000001A1/analysis").json()["claims"][0]["number"] == 1
        assert client.get("/v1/patents/XX300/0001").json()["claims"] == KITE["claims"]
        assert client.get("/v1/patents/XX300%2F0001/analysis").json()["claims"][0]["number"] == 1
        assert client.delete("/v1/patents/XX3000001A1").json() == {"deleted": 1}
        error_of(client.delete("/v1/patents/XX3000001A1"), 404)
        error_of(client.get("/v1/patents/XX3000001A1"), 404)


def test_a_string_is_never_read_as_a_path(sample_copy, tmp_path):
    file = tmp_path / "kite.jsonl"
    file.write_text(json.dumps(KITE))
    with client_of(sample_copy) as client:
        for body in (str(file), [str(file)]):
            error_of(client.post("/v1/patents", json=body), 422)
        assert client.get("/v1/stats").json()["patents"] == 14


def test_sees_an_index_that_another_process_creates(tmp_path):
    location = str(tmp_path / "index")
    with claimscope.open(location) as index, client_of(index) as client:
        assert client.get("/v1/health").json() == {"status": "ok"}
        command = [sys.executable, "-m", "claimscope", "index", "-", "--index", location]
        subprocess.run(command, input=json.dumps(KITE), text=True, check=True)
        page = client.post("/v1/search", json={"text": "bamboo kite"}).json()
        assert numbers(page) == ["XX3000001A1"]


def test_a_store_that_is_down_gives_503():
    # Bound but not listening, so connections are refused.
    with socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        location = f"http://user:secret@127.0.0.1:{down.getsockname()[1]}/patents"
        with claimscope.open(location) as index, client_of(index) as client:
            assert "secret" not in error_of(client.post("/v1/search", json={"text": CLAIM}), 503)
            assert "127.0.0.1" not in error_of(client.get("/v1/health"), 503)


def test_slow_queries_do_not_block_others(sample_copy, monkeypatch):
    search, entered, release = sample_copy.search, threading.Semaphore(0), threading.Event()

    def held_up(query):
        if query.text == "wax":
            entered.release()
            assert release.wait(60)
        return search(query)

    monkeypatch.setattr(sample_copy, "search", held_up)
    count = AT_ONCE + 1
    with client_of(sample_copy) as client, ThreadPoolExecutor(count) as pool:
        slow = [pool.submit(client.post, "/v1/search", json={"text": "wax"}) for _ in range(count)]
        assert all(entered.acquire(timeout=60) for _ in slow)
        assert client.post("/v1/search", json={"text": CLAIM}).json()["hits"]
        assert not any(query.done() for query in slow)
        release.set()
        assert all(query.result().is_success for query in slow)


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"befor": "2001-01-01"}, "befor"),
        ({"filters": {"cpcs": ["H01M"]}}, "filters.cpcs"),
        ({"filters": {"dates": [{"until": "2001"}]}}, "filters.dates.0.until"),
        ({"elements": [{"text": "a lid", "require": True}]}, "elements.0.require"),
        ({"before": "03/04/2001"}, "03/04/2001"),
        ({"k": 1001}, "1000"),
        ({"k": 0}, "k:"),
        ({"elements": [{"text": "a lid"}] * 501}, "500"),
        ({"elements": [{"text": "a lid", "weight": float("nan")}]}, "weight"),
        ({"text": "x" * 200_001}, "200000"),
        ({"exclude": [1] * 200_001}, "200,000 values"),
    ],
)
def test_bad_requests_name_their_fault(sample_client, body, named):
    response = sample_client.post(
        "/v1/search",
        content=json.dumps({"text": CLAIM} | body),
        headers={"Content-Type": "application/json"},
    )
    assert named in error_of(response, 422)
    assert "serpentine" not in response.text


def test_every_error_has_one_shape(sample_client):
    def post(content, kind="application/json", path="/v1/search"):
        return sample_client.post(path, content=content, headers={"Content-Type": kind})

    error_of(sample_client.get("/v1/nothing"), 404)
    error_of(sample_client.get("/v1/search"), 405)
    assert "read-only" in error_of(sample_client.delete("/v1/patents/XX1000001B2"), 403)
    assert "not valid JSON" in error_of(post("{"), 400)
    error_of(post('{"claim": "wax", "documents": [{"id": "\\ud800"}]}', path="/v1/rerank"), 400)
    assert post('\ufeff{"text": "wax"}'.encode()).is_success
    error_of(post("[" * 100_000), 400)
    assert "Content-Type" in error_of(post('{"text": "wax"}', "text/plain"), 422)
    assert "URL" in error_of(post('{"text": "wax"}', path="/v1/search?before=2001-01-01"), 422)
    megabytes = [b" " * 1_000_000] * 21
    assert "20,000,000" in error_of(post(b"".join(megabytes)), 413)
    assert "20,000,000" in error_of(post(iter(megabytes)), 413)


def test_metrics_count_by_route(sample_index):
    with client_of(sample_index) as client:
        for number in ("XX1000001B2", "XX1000003B1"):
            client.get(f"/v1/patents/{number}")
        families = text_string_to_metric_families(client.get("/v1/metrics").text)
    [counted] = [s for f in families for s in f.samples if s.name == "claimscope_requests_total"]
    assert counted.labels == {"method": "GET", "route": "/v1/patents/{number}", "status": "200"}
    assert counted.value == 2
