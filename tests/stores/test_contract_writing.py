"""What both stores promise about keeping patents."""

from dataclasses import replace

import pytest

from claimscope.errors import NotFoundError
from claimscope.records import Citation, Patent
from claimscope.stores.protocol import FITTED_DIMENSIONS, Search
from tests.plain_models import METADATA, direction, enriched, write

FULL = Patent(
    "US6836899B1",
    title="Clip für Gürtel 帯",
    abstract="A clip  (12) for a belt.\n",
    description=["FIELD", "Clips hold H₂O bottles \x00 and \U0001f600.", ""],
    paragraph_numbers=["", "0001", "0002"],
    claims=["1. A clip.", "2. The clip of claim 1."],
    priority_date="1999",
    filing_date="2000-05",
    publication_date="2001-02-03",
    family_id="77",
    application_number="US20000339123",
    priority_numbers=["DE19912345"],
    ipc=["A45F 5/04"],
    cpc=["A45F 5/021", "Y10T 24/1394"],
    assignees=["Acme, Inc."],
    inventors=["Doe; Jane"],
    citations=[Citation("US4399703A", True), Citation("EP1325900", None)],
)
VALVE, PUMP = Patent("US1A", "valve"), Patent("US2A", "pump")


def filled(store, *patents):
    with store.writing(METADATA):
        assert store.put([write(patent) for patent in patents]) == []


def lexical(store, stem):
    return store.find(Search(k=10, stems={stem: 1.0}))


def test_reading_creates_no_index(store):
    for reading in (store.count, lambda: store.get(["US1A"]), lambda: store.find(Search(newest=1))):
        with pytest.raises(NotFoundError, match="claimscope index"):
            reading()
    assert store.state() is None


def test_an_empty_index_keeps_its_first_metadata_and_finds_nothing(store):
    filled(store)
    with store.writing(replace(METADATA, models={"words": "other"})):
        pass
    assert (store.state().metadata, store.state().space_id) == (METADATA, None)
    search = Search(k=5, stems={"valv": 1.0}, vector=direction(1), numbers=["US1A"], newest=5)
    found = store.find(search)
    assert (found.numbers, found.patents, found.frequencies) == ([], 0, {"valv": 0})
    assert (store.count(), list(store.scan()), store.space()) == (0, [], None)


def test_patents_come_back_whole(store, location, opened):
    bare = Patent("EP0050353")
    filled(store, FULL, bare)
    reader = opened(location)
    stored = reader.get(["EP0050353", "US6836899", "US6836899B1"])
    assert {n: s.patent for n, s in stored.items()} == {"US6836899B1": FULL, "EP0050353": bare}
    assert stored["US6836899B1"].analysis == enriched(FULL).analysis
    found = reader.candidates(["US6836899B1", "US9A", "EP0050353"])
    assert [(c.number, c.profile, c.fitted_vector) for c in found] == [
        (p.publication_number, enriched(p).profile, None) for p in (FULL, bare)
    ]
    assert reader.size() > 0
    assert (reader.get([]), reader.candidates([])) == ({}, [])


def test_only_a_write_on_the_current_revision_is_taken(store):
    with store.writing(METADATA):
        store.put([write(VALVE)])
        first = store.get(["US1A"])["US1A"].revision
        assert store.put([write(replace(VALVE, title="gasket")), write(PUMP)]) == ["US1A"]
        assert store.put([write(replace(VALVE, title="nozzle"), first)]) == []
        assert store.put([write(replace(VALVE, title="gasket"), first)]) == ["US1A"]
        second = store.get(["US2A"])["US2A"].revision
        store.delete(["US2A"])
        assert store.put([write(PUMP, second)]) == ["US2A"]
    assert [patent.title for patent in store.scan()] == ["nozzle"]


def test_an_open_reader_sees_updates_and_deletions(store, location, opened):
    filled(store, VALVE, PUMP)
    reader = opened(location)
    assert lexical(reader, "valv").numbers == ["US1A"]
    with store.writing(METADATA):
        store.put([write(replace(VALVE, title="gasket"), store.get(["US1A"])["US1A"].revision)])
        assert store.delete(["US2A", "US9A", "US2A"]) == 1
    assert [lexical(reader, s).numbers for s in ("valv", "pump", "gasket")] == [[], [], ["US1A"]]
    assert reader.find(Search(k=5, vector=enriched(PUMP).vector, newest=5)).numbers == ["US1A"]
    assert reader.count() == 1


def test_statistics_count_live_patents_only(store):
    filled(store, *(Patent(f"US{n}A", "valve pump") for n in range(1, 41)))
    with store.writing(METADATA):
        store.put([write(VALVE, store.get(["US1A"])["US1A"].revision)])
        store.delete(["US2A", "US3A"])
    found = store.find(Search(k=1, stems={"valv": 1.0, "pump": 1.0}))
    assert (found.patents, found.frequencies) == (38, {"valv": 38, "pump": 37})


def test_the_first_space_stays_and_vectors_are_filled_in_once(store):
    one, two = (direction(seed, FITTED_DIMENSIONS) for seed in (1, 2))
    large = bytes(range(256)) * 20_000
    with store.writing(METADATA):
        store.put([write(Patent("US3A")), write(PUMP), write(VALVE), write(FULL, fitted=two)])
        assert store.keep_space(large) == large
        assert store.keep_space(b"later") == large
        assert store.unfitted(2) == ["US1A", "US2A"]
        store.put_fitted({"US1A": one, "US2A": one * 0, "US6836899B1": one, "US9A": one})
        assert store.unfitted(9) == ["US3A"]
    assert store.space() == large
    assert store.state().space_id is not None
    kept = store.candidates(["US1A", "US2A", "US6836899B1"])
    assert [c.fitted_vector.tolist() for c in kept] == [v.tolist() for v in (one, one * 0, two)]
    assert store.find(Search(k=9, fitted_vector=one)).numbers == ["US1A", "US6836899B1"]
    assert lexical(store, "valv").numbers == ["US1A"]
    assert store.count() == 4


def test_a_rebuild_replaces_the_index_at_once(store, location, opened):
    filled(store, VALVE)
    with store.writing(METADATA):
        store.keep_space(b"old")
    reader = opened(location)
    before, other = reader.state(), replace(METADATA, models={"words": "other"})
    with store.rebuilding(other) as fresh:
        assert (fresh.count(), fresh.space()) == (0, None)
        fresh.put([write(PUMP)])
        fresh.keep_space(b"new")
        assert list(store.scan()) == [VALVE]
        assert (reader.state(), lexical(reader, "valv").numbers) == (before, ["US1A"])
    assert reader.state().metadata == other
    assert reader.state().space_id not in (None, before.space_id)
    assert (lexical(reader, "pump").numbers, reader.space()) == (["US2A"], b"new")
    assert list(store.scan()) == [PUMP]


def test_a_failed_rebuild_changes_nothing(store):
    filled(store, VALVE)
    with pytest.raises(ZeroDivisionError), store.rebuilding(METADATA) as fresh:
        fresh.put([write(PUMP)])
        raise ZeroDivisionError
    assert list(store.scan()) == [VALVE]
    filled(store, PUMP)
    assert store.count() == 2


def test_a_rebuild_can_create_the_index(store):
    with store.rebuilding(METADATA) as fresh:
        fresh.put([write(PUMP)])
        assert store.state() is None
    assert list(store.scan()) == [PUMP]
