"""What a user's own loader and client can do with `mappings`, bulk lines and the query bodies."""

import json
import random
from importlib.resources import files

import pytest
from typer.testing import CliRunner

from claimscope.analyzers.enrich import Enricher
from claimscope.cli.main import build_app
from claimscope.errors import InputError
from claimscope.es_mappings import element_query, filter_query, knn_query, tdv_query
from claimscope.es_mappings.queries import tdv_features
from claimscope.indexer.readers import read
from claimscope.records import Filters, Patent
from claimscope.search_api.filters import condition_of
from claimscope.stores.elastic import bulk_lines
from claimscope.stores.protocol import Search, Write
from tests.es_server import call

SAMPLE = list(read([str(files("claimscope.cli") / "demo_patents.jsonl")]))
VALVE = Patent(
    "US1B1",
    "Check valve",
    description=["Background of plumbing. " * 20, "A steel ball is pressed onto a conical seat."],
    paragraph_numbers=["0001", "0002"],
    claims=[
        "1. A check valve comprising: a conical seat; and a steel ball pressed by a coil spring.",
        "2. The check valve of claim 1, wherein the coil spring is made of bronze.",
    ],
    publication_date="2001-05",
    cpc=["F16K 15/04"],
    assignees=["Acme Valves, Inc."],
)
GERMAN = Patent(
    "DE2A1", claims=["1. Ventil, dadurch gekennzeichnet, dass die Kugel aus Stahl ist."]
)
CLAIM = "A valve comprising: a seat of conical shape; and a ball of steel loaded by a spring."
NOT_VALVE = filter_query(condition_of(Filters(boolean="NOT title:valve")))


def printed_mappings(*options):
    result = CliRunner().invoke(build_app(), ["mappings", *options], catch_exceptions=False)
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def loaded(new_es_location):
    location = new_es_location()
    call(f"{location}-v1", "PUT", printed_mappings("--alias", location.rpartition("/")[2]))
    lines = b"".join(bulk_lines(Enricher().enrich(p)) for p in [*SAMPLE, VALVE, GERMAN])
    assert not call(f"{location}/_bulk?refresh", "POST", lines)["errors"]
    return location


def hits(location, body):
    return call(f"{location}/_search", "POST", body)["hits"]["hits"]


def best_inner(hit, name):
    return hit["inner_hits"][name]["hits"]["hits"][0]["_source"]


def test_a_template_makes_an_index_that_the_store_opens(es_url, es_location, store):
    name = es_location.rpartition("/")[2]
    template = f"{es_url}/_index_template/{name}"
    call(template, "PUT", printed_mappings("--template", name, "--shards", "2"))
    try:
        call(f"{es_location}/_bulk?refresh", "POST", bulk_lines(Enricher().enrich(VALVE)))
    finally:
        call(template, "DELETE")
    assert (store.state().metadata.models, list(store.scan())) == (Enricher().models, [VALVE])


@pytest.mark.parametrize(
    "query",
    [
        'description:"conical seat" AND claims:bronze',
        "assignees:acme AND publication_date:[2001-01-01 TO 2001-12-31]",
        "keywords.cpc:F16K AND keywords.country:US",
        "plumbing",
    ],
)
def test_query_strings_find_by_text_and_bibliography(loaded, query):
    assert [hit["_id"] for hit in hits(loaded, {"query": {"query_string": {"query": query}}})] == [
        "US1B1"
    ]


def test_elements_carry_their_analysis(loaded):
    elements = call(f"{loaded}/_source/US1B1")["elements"]
    assert [(e["claim"], e["role"], e["independent"]) for e in elements] == [
        (1, "preamble", True),
        (1, "limitation", True),
        (1, "limitation", True),
        (2, "limitation", False),
    ]
    assert "steel ball" in elements[2]["text"]
    assert "coil spring" in elements[2]["terms"]
    assert elements[2]["novelty"] > 0
    assert [e["role"] for e in call(f"{loaded}/_source/DE2A1")["elements"]] == ["claim"]


@pytest.mark.parametrize("build", [element_query, knn_query, tdv_query])
def test_bodies_find_the_match_and_filter_before_the_top_k(loaded, build):
    assert hits(loaded, json.loads(json.dumps(build(CLAIM))))[0]["_id"] == "US1B1"
    others = [hit["_id"] for hit in hits(loaded, build(CLAIM, k=3, filter=NOT_VALVE))]
    assert len(others) == 3
    assert "US1B1" not in others
    with pytest.raises(InputError, match="no word to search for"):
        build("the of 12")


def test_inner_hits_show_the_best_match_for_each_element(loaded):
    best = hits(loaded, element_query(CLAIM))[0]
    assert "conical seat" in best_inner(best, "words_2")["text"]
    assert "steel ball" in best_inner(best, "vector_3")["text"]
    best = hits(loaded, element_query(CLAIM, within="passages"))[0]
    assert best_inner(best, "vector_3")["place"] == best_inner(best, "words_3")["place"] == "[0002]"


@pytest.mark.parametrize("within", ["elements", "passages"])
def test_a_filter_on_nested_fields_keeps_the_vector_matches(loaded, within):
    bronze = {"nested": {"path": "elements", "query": {"match": {"elements.text": "bronze"}}}}
    body = element_query(CLAIM, filter=bronze, within=within)
    del body["query"]
    assert [hit["_id"] for hit in hits(loaded, body)] == ["US1B1"]


def test_tdv_keys_keep_the_sign_and_have_no_dots():
    tdv = {"a.b": 0.5, "a%2Eb": -0.25, "tiny": 1e-40}
    assert tdv_features(tdv) == {"+a%2Eb": 0.5, "-a%252Eb": 0.25}


def clauses(body):
    if isinstance(body, list):
        return sum(map(clauses, body))
    if not isinstance(body, dict):
        return 0
    own = len(next(iter(body["match"].values()))["query"].split()) if "match" in body else 0
    return own + ("term" in body) + ("nested" in body) + clauses(list(body.values()))


@pytest.mark.parametrize("build", [element_query, tdv_query])
def test_a_claim_of_2000_words_stays_within_1024_clauses(loaded, build):
    draw = random.Random(1)
    words = sorted(
        {word for p in SAMPLE for word in " ".join(p.description).split() if word.isalpha()}
    )
    parts = ("a " + " ".join(draw.sample(words, 24)) for _ in range(80))
    body = build(f"A device comprising: {'; '.join(parts)}.")
    assert 100 < clauses(body) < 1024
    assert hits(loaded, body)


def test_500_claims_and_5_mb_of_description_fit_one_document(opened, loaded, es_location):
    claims = [f"{n}. A valve comprising: a seat; a ball; and a spring s{n}." for n in range(1, 501)]
    description = [f"The ball rests on its seat. Part p{n}. " * 8 for n in range(17_000)]
    large = Patent("US9B1", claims=claims, description=[*description, "A zirconia tip."])
    enriched = Enricher().enrich(large)
    assert len(enriched.passages) > 10_000
    store = opened(es_location)
    with store.writing(opened(loaded).state().metadata):
        assert store.put([Write(enriched, None, None)]) == []
    assert store.get(["US9B1"])["US9B1"].patent == large
    assert store.candidates(["US9B1"])[0].profile == enriched.profile
    assert store.find(Search(k=1, stems={"zirconia": 1})).numbers == ["US9B1"]
    for path, word in (("passages", "zirconia"), ("elements", "s500")):
        nested = {"nested": {"path": path, "query": {"match": {f"{path}.text": word}}}}
        assert call(f"{es_location}/_count", "POST", {"query": nested})["count"] == 1
