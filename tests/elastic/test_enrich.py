"""`claimscope enrich` on an index with fields of its own, and searching the result."""

from contextlib import closing

import pytest
from typer.testing import CliRunner

import claimscope
from claimscope.cli.main import build_app
from claimscope.errors import InputError, NotFoundError
from claimscope.indexer import enrich_existing
from claimscope.indexer.enrich_existing import ExistingIndex
from claimscope.records import Citation, Filters, Patent
from tests.es_server import call

FIELDS = {
    "publication_number": "id.country+id.serial+id.kind",
    "title": "biblio.title",
    "claims": "claimset.body",
    "description": "text",
    "publication_date": "published",
    "filing_date": "filed",
    "priority_date": "priorities.date",
    "citations": "refs.number",
}
MAPPINGS = {
    "published": {"type": "date", "format": "dd/MM/yyyy||epoch_millis"},
    "filed": {"type": "date"},
    "priorities": {"type": "nested", "properties": {"date": {"type": "date", "format": "ddMMyy"}}},
    "claimset": {"type": "object", "enabled": False},
}
DOCUMENTS = [
    {
        "id": {"country": "US", "serial": 6836899, "kind": "B1"},
        "biblio.title": "Check valve",
        "claimset": [{"body": "1. A valve comprising a ball."}, {"body": "2. A seat."}],
        "text": "A steel ball.\n\nA conical seat.",
        "published": "03/04/2005",
        "filed": "2003-05-06T23:30:00-05:00",
        "priorities": [{"date": "050602"}, {"date": "070801"}],
        "refs": [{"number": "US 4,399,703"}],
        "assignees": "Acme",
    },
    {
        "id": {"country": "EP", "serial": 1325900, "kind": "A1"},
        "biblio": {"title": "Ball pump"},
        "published": 986256000000,
        "filed": "1999",
    },
    {"biblio": {"title": "No number"}},
]
EXPECTED = [
    Patent("EP1325900A1", "Ball pump", publication_date="2001-04-03", filing_date="1999"),
    Patent(
        "US6836899B1",
        "Check valve",
        description=["A steel ball.", "A conical seat."],
        claims=["1. A valve comprising a ball.", "2. A seat."],
        priority_date="2001-08-07",
        filing_date="2003-05-06",
        publication_date="2005-04-03",
        assignees=["Acme"],
        citations=[Citation("US4399703")],
    ),
]


def enrich(source):
    options = [word for pair in FIELDS.items() for word in ("--map", "=".join(pair))]
    return CliRunner().invoke(build_app(), ["enrich", source, *options], catch_exceptions=False)


@pytest.fixture(scope="module")
def source(new_es_location):
    location = new_es_location()
    call(location, "PUT", {"mappings": {"properties": MAPPINGS}})
    for place, document in enumerate(DOCUMENTS):
        call(f"{location}/_doc/{place}?refresh", "PUT", document)
    return location


@pytest.fixture(scope="module")
def first_run(source):
    return enrich(source)


def test_the_copy_is_written_beside_and_a_rerun_skips_it(source, first_run, opened, monkeypatch):
    assert first_run.exit_code == 1
    assert f"{source}: document 2: " in first_run.stderr
    assert "2 added, 0 updated, 0 unchanged, 1 failed" in first_run.stderr
    assert list(opened(f"{source}-enriched").scan()) == EXPECTED
    monkeypatch.setattr(enrich_existing, "PAGE", 1)
    assert "0 added, 0 updated, 2 unchanged" in enrich(source).stderr
    assert [hit["_source"] for hit in call(f"{source}/_search")["hits"]["hits"]] == DOCUMENTS


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, r"--map publication_number=THEIRS. It has: .*biblio\.title"),
        (FIELDS | {"abstract": "summary"}, 'has no field "summary"'),
        ({"name": "biblio.title"}, 'A record has no field "name"'),
    ],
)
def test_a_wrong_field_is_named_before_anything_is_written(source, fields, message):
    with pytest.raises(InputError, match=message):
        ExistingIndex(source, fields)


def test_a_missing_source_is_named(es_location):
    with pytest.raises(NotFoundError, match="no index at"):
        ExistingIndex(es_location)


def test_a_search_takes_query_dsl_as_a_filter(source, first_run):
    with closing(claimscope.open(f"{source}-enriched")) as index:
        assert len(index.search("a ball")) == 2
        (hit,) = index.search("a ball", filters=Filters(dsl={"match": {"title": "pump"}}))
    assert hit.publication_number == "EP1325900A1"


def test_round_trips_do_not_grow_with_the_elements(source, first_run, proxy):
    trips = []
    with closing(claimscope.open(proxy.before(f"{source}-enriched"))) as index:
        for count in (2, 60):
            parts = "; ".join(f"a ball on a seat of alloy{n}" for n in range(count))
            proxy.requests.clear()
            best = index.search(f"A valve comprising: {parts}.")[0]
            assert (best.publication_number, len(best.evidence)) == ("US6836899B1", count + 1)
            trips.append(len(proxy.requests))
    assert trips[1] <= trips[0] <= 6
