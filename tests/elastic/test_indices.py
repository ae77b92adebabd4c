"""Aliases, other people's indices, several writers, and several shards."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimscope.conditions import Dsl, Near, Text, Word
from claimscope.errors import IncompatibleIndexError, InputError, LimitError, StoreError
from claimscope.indexer import pipeline
from claimscope.records import Patent
from claimscope.stores.elastic import indices
from claimscope.stores.protocol import FITTED_DIMENSIONS, Search
from tests.es_server import call
from tests.plain_models import METADATA, PlainEnricher, direction, write

VALVE, PUMP = Patent("US1A", "valve"), Patent("US2A", "pump")


def fill(store, *patents):
    with store.writing(METADATA):
        assert store.put([write(patent) for patent in patents]) == []


def indices_like(location):
    return call(f"{location}*/_alias?expand_wildcards=all")


def test_an_index_of_someone_else_is_left_alone(store, es_location):
    call(f"{es_location}/_doc/1?refresh", "PUT", {"title": "theirs"})
    before = call(es_location)
    for opening in (store.writing, store.rebuilding):
        with pytest.raises(IncompatibleIndexError, match="claimscope enrich"), opening(METADATA):
            pass
    assert call(f"{es_location}*?expand_wildcards=all") == before


def test_a_rebuild_keeps_aliases_and_shards_and_deletes_only_ours(
    store, opened, es_url, es_location, monkeypatch
):
    monkeypatch.setenv("CLAIMSCOPE_ES_SHARDS", "2")
    with store.writing(METADATA):
        store.keep_space(b"space")
    monkeypatch.delenv("CLAIMSCOPE_ES_SHARDS")
    name = es_location.removeprefix(f"{es_url}/")
    (old,) = call(es_location)
    call(f"{es_url}/{old}/_alias/{name}-kibana", "PUT")
    call(f"{es_location}-v1-theirs", "PUT")
    killed = indices.definition(METADATA)
    left = f"{name}-v1-killed"
    killed["mappings"]["_meta"] |= {"claimscope_created_as": left, "claimscope_created_for": name}
    call(f"{es_url}/{left}", "PUT", killed | {"aliases": {f"{left}-write": {}}})
    call(f"{es_url}/{old}/_block/write", "PUT")

    with store.rebuilding(METADATA) as fresh:
        fresh.put([write(PUMP)])

    ((new, described),) = call(es_location).items()
    assert set(indices_like(es_location)) == {new, f"{name}-v1-theirs"}
    assert described["settings"]["index"]["number_of_shards"] == "2"
    assert list(opened(f"{es_location}-kibana").scan()) == [PUMP]


def test_an_index_that_an_administrator_made_is_used_but_never_deleted(store, es_url, es_location):
    name = es_location.removeprefix(f"{es_url}/")
    call(f"{es_location}-v1", "PUT", indices.definition(METADATA) | {"aliases": {name: {}}})
    fill(store, VALVE)
    with store.rebuilding(METADATA) as fresh:
        fresh.put([write(PUMP)])
    assert list(store.scan()) == [PUMP]
    assert call(f"{es_location}-v1/_count")["count"] == 1
    assert "blocks" not in call(f"{es_location}-v1")[f"{name}-v1"]["settings"]["index"]


def test_no_write_is_lost_to_a_rebuild(store, opened, es_location):
    with store.writing(METADATA):
        with opened(es_location).rebuilding(METADATA):  # noqa: SIM117
            with pytest.raises(StoreError, match="during `claimscope reindex`"):
                store.put([write(VALVE)])
        with pytest.raises(StoreError, match="was replaced"):
            store.put([write(VALVE)])
        with pytest.raises(StoreError, match="was replaced"):
            store.delete(["US1A"])
    assert len(indices_like(es_location)) == 1


def test_machines_that_start_together_share_one_index_and_space(opened, es_location):
    def machine(serial):
        store = opened(es_location)
        with store.writing(METADATA):
            refused = store.put([write(Patent(f"US{serial + 10}A")), write(VALVE)])
            return refused, store.keep_space(b"space %d" % serial)

    with ThreadPoolExecutor(4) as pool:
        refused, spaces = zip(*pool.map(machine, range(4)), strict=True)
    assert sorted(refused) == [[], ["US1A"], ["US1A"], ["US1A"]]
    assert set(spaces) == {opened(es_location).space()}
    assert (opened(es_location).count(), len(indices_like(es_location))) == (5, 2)


def test_two_updates_to_one_patent_both_survive(store, opened, proxy, es_location, monkeypatch):
    monkeypatch.setattr(pipeline, "Enricher", PlainEnricher)
    pipeline.ingest(store, [VALVE])
    rival = [Patent("US1A", abstract="A ball.")]

    def overtaken(path, body, forward):
        if "_bulk" in path and rival:
            pipeline.ingest(store, [rival.pop()])
        return forward(body)

    proxy.answer = overtaken
    pipeline.ingest(opened(proxy.before(es_location)), [Patent("US1A", assignees=["Acme"])])
    assert list(store.scan()) == [Patent("US1A", "valve", "A ball.", assignees=["Acme"])]


def test_a_closed_index_is_an_error_of_the_store(store):
    fill(store, VALVE)
    call(f"{store.location}/_close", "POST")
    with pytest.raises(StoreError, match="closed"):
        store.find(Search(newest=1))


def test_three_shards_find_what_one_does(opened, new_es_location, monkeypatch):
    draw = random.Random(1)
    words = ["valv", "pump", "gear", "cam", "seal", "rotor"]
    patents = [
        Patent(f"US{n}A", " ".join(draw.choices(words, [1, 2, 4, 8, 16, 32], k=n)))
        for n in range(1, 40)
    ]
    search = Search(k=8, stems=dict.fromkeys(words[:4], 1.0), vector=direction(1), newest=3)
    found = []
    for shards in "13":
        monkeypatch.setenv("CLAIMSCOPE_ES_SHARDS", shards)
        store = opened(new_es_location())
        fill(store, *patents)
        assert call(f"{store.location}/_count")["_shards"]["total"] == int(shards)
        found.append(store.find(search))
    assert found[0] == found[1]
    assert found[0].frequencies["pump"] == sum("pump" in patent.title for patent in patents)


def test_a_fitted_vector_is_added_without_loss(store):
    with store.writing(METADATA):
        store.put([write(VALVE), write(PUMP)])
        before = store.candidates(["US1A"])[0].profile
        store.put_fitted({"US1A": direction(1, FITTED_DIMENSIONS)})
    valves = Text(("title",), Word("valve"))
    for search in ({"stems": {"valv": 1}}, {"vector": direction(1)}):
        assert store.find(Search(valves, k=5, **search)).numbers == ["US1A"]
    nearest = {"field": "passages.vector", "query_vector": [1] * 16, "k": 5, "num_candidates": 5}
    assert (
        call(f"{store.location}/_search", "POST", {"knn": nearest})["hits"]["total"]["value"] == 2
    )
    assert store.candidates(["US1A"])[0].profile == before


def test_a_document_that_lost_its_vectors_is_reported(store):
    fill(store, VALVE)
    call(f"{store.location}/_update/US1A?refresh", "POST", {"doc": {"tag": "seen"}})
    with pytest.raises(StoreError, match="claimscope reindex"):
        store.candidates(["US1A"])
    assert list(store.scan()) == [VALVE]


def test_query_dsl_filters_every_list_and_its_faults_are_named(store):
    fill(store, VALVE, PUMP)
    nested = {"nested": {"path": "passages", "query": {"match": {"passages.text": "pump"}}}}
    lists = {"k": 1, "stems": {"valv": 9, "pump": 1}, "vector": write(VALVE).enriched.vector}
    for query in ({"match": {"title": "pump"}}, nested, {"query": nested}):
        search = Search(Dsl(query), numbers=["US1A"], newest=1, **lists)
        assert store.find(search).numbers == ["US2A"]
    with pytest.raises(InputError, match=r"unknown query \[mach\]"):
        store.find(Search(Dsl({"mach": {}}), newest=1))
    with pytest.raises(InputError, match="soon"):
        store.find(Search(Dsl({"term": {"latest.filing": "soon"}}), newest=1))


def test_truncation_in_a_phrase_works_up_to_the_limit_of_the_cluster(store):
    words = [f"a{n}" for n in range(900)] + [f"b{n}" for n in range(70_000)]
    fill(store, Patent("US1A", " ".join([*words, "end"])))

    def followed_by(pattern, word):
        return store.find(
            Search(Text(("title",), Near(Word(pattern), Word(word), 1, True)), newest=1)
        )

    assert followed_by("a*", "b0").numbers == ["US1A"]
    with pytest.raises(LimitError, match="truncate them later"):
        followed_by("b*", "end")
