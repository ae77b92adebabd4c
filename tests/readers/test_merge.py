from dataclasses import replace

import pytest

from claimscope.indexer.merge import merge
from claimscope.records import Citation, Patent

FULL = Patent(
    "US1B1",
    title="Gate latch",
    abstract="A latch holds a gate shut.",
    description=["Field", "Latches hold gates."],
    paragraph_numbers=["", "0001"],
    claims=["1. A latch.", "2. The latch of claim 1."],
    filing_date="2001-05-17",
    priority_numbers=["DE1234567"],
    ipc=["E05C 3/12", "E05B 65/00"],
    inventors=["Ada Example", "Bo Example"],
    citations=[Citation("US2A", True), Citation("US3A", False)],
)


@pytest.mark.parametrize(
    "thin",
    [
        {},
        {"title": "GATE LATCH", "abstract": "A latch holds…"},
        {"title": "Riegel für ein Tor und Verfahren zu seiner Herstellung"},
        {"claims": ["A latch."]},
        {"filing_date": "2001"},
        {"ipc": ["E05C"], "inventors": ["ADA EXAMPLE"]},
        {"citations": [Citation("US3")]},
        {"description": FULL.description},
        {"description": ["Field", "Latches […]"]},
        {"claims": ["1. A latch.", "2. The […]"]},
    ],
)
def test_thin_record_degrades_nothing(thin):
    assert merge(FULL, Patent("US1B1", **thin)) == FULL


@pytest.mark.parametrize(
    "change",
    [
        {"title": "Door latch"},
        {"description": FULL.description, "paragraph_numbers": ["", "0002"]},
        {"claims": ["1. A bolt."]},
        {"filing_date": "2002"},
        {"ipc": ["A01B 1/00"]},
        {"description": ["New text."], "paragraph_numbers": []},
    ],
)
def test_new_values_win(change):
    assert merge(FULL, Patent("US1B1", **change)) == replace(FULL, **change)


def test_thin_record_adds_citations_and_a_full_one_restates_them():
    added = merge(FULL, Patent("US1B1", citations=[Citation("US4A")]))
    assert added.citations == [*FULL.citations, Citation("US4A")]
    assert merge(added, FULL) == FULL


def test_parts_join_in_either_order():
    claims = Patent("US1B1", claims=FULL.claims)
    rest = replace(FULL, claims=[])
    assert merge(claims, rest) == merge(rest, claims) == merge(FULL, FULL) == FULL
