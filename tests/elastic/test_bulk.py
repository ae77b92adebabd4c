"""Writes through a proxy that refuses, delays or drops some of them."""

import json
from dataclasses import replace

import pytest

from claimscope.errors import StoreError
from claimscope.records import Patent
from claimscope.stores.elastic import bulk
from tests.plain_models import METADATA, direction, write

PATENTS = [Patent(f"US{n}A", "valve " * 100) for n in range(1, 9)]
WRITES = [write(patent) for patent in PATENTS]
BUSY = {"status": 429, "error": {"type": "es_rejected_execution_exception", "reason": "queue"}}


@pytest.fixture
def store(opened, proxy, es_location):
    store = opened(proxy.before(es_location))
    with store.writing(METADATA):
        yield store


def on_bulk(proxy, answer):
    proxy.answer = lambda path, body, forward: (
        answer(body, forward) if "_bulk" in path else forward(body)
    )


def test_requests_are_sized_by_bytes_and_halved_when_too_large(store, proxy, monkeypatch):
    monkeypatch.setattr(bulk, "REQUEST_BYTES", 20_000)
    sizes = []

    def limited(body, forward):
        sizes.append(len(body))
        return forward(body) if len(body) < 10_000 else (413, b"")

    on_bulk(proxy, limited)
    assert store.put(WRITES) == []
    assert 10_000 < max(sizes) <= 20_000
    assert list(store.scan()) == PATENTS


def test_only_the_items_that_a_busy_cluster_rejected_are_sent_again(store, proxy):
    sent = []

    def takes_three(body, forward):
        lines = body.splitlines(keepends=True)
        sent.append(len(lines) // 2)
        answer = json.loads(forward(b"".join(lines[:6]))[1])
        answer["items"] += [{"create": BUSY}] * (sent[-1] - 3)
        return 200, json.dumps(answer).encode()

    on_bulk(proxy, takes_three)
    assert store.put(WRITES) == []
    assert (sent, list(store.scan())) == ([8, 5, 2], PATENTS)


def test_a_write_whose_answer_was_lost_is_not_made_twice(store, proxy):
    answers = iter([False, True])
    on_bulk(proxy, lambda body, forward: (None, forward(body))[next(answers)])
    assert store.put(WRITES[:1]) == ["US1A"]
    assert store.get(["US1A"])["US1A"].patent == PATENTS[0]


def test_a_cluster_that_stays_busy_is_an_error(opened, proxy, es_location, monkeypatch):
    monkeypatch.setenv("CLAIMSCOPE_ES_PATIENCE", "1")
    on_bulk(proxy, lambda *_: (429, json.dumps(BUSY).encode()))
    store = opened(proxy.before(es_location))
    with pytest.raises(StoreError, match=r"overloaded.*queue"), store.writing(METADATA):
        store.put(WRITES)


def test_a_refused_patent_is_named_and_the_rest_are_kept(store):
    bad = replace(WRITES[2], fitted_vector=direction(1, 3))
    with pytest.raises(StoreError, match=r"dimensions.*US3A"):
        store.put([*WRITES[:2], bad, *WRITES[3:]])
    assert store.count() == 7
