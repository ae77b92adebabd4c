"""Compares every sample file of the data folder, of any format, with its expected values."""

import json
import os
from pathlib import Path

import pytest

from claimscope.analyzers.claim_tree import claim_tree
from claimscope.indexer.readers import read
from claimscope.numbers import canonical_number, split_number
from claimscope.records import Patent

DATA = Path(os.environ.get("CLAIMSCOPE_DATA", Path(__file__).parents[3] / "shared" / "data"))
LISTING = DATA / "formats" / "expected.jsonl"
LINES = LISTING.read_text("utf-8").splitlines() if LISTING.exists() else []
CASES = [json.loads(line) for line in LINES] or [{"file": "none"}]
CLAIMED_DATES = (
    "earliest_priority_date",
    "earliest_provisional_date",
    "earliest_parent_date",
    "pct_filing_date",
)
# Expectations that the file shows to be wrong or cannot meet: the value to expect, and why.
GARBLED_CLASS = {"first_ipc": (None, 'the text layer has "H02. 7/4" for H02J 7/14')}
CORRECTIONS = {"ocr-text/US8963494B2.txt": GARBLED_CLASS, "pdf/US8963494B2.pdf": GARBLED_CLASS}


def expected_values(case):
    keys = ("n_documents", "kind", "title", "publication_date", "filing_date", "first_ipc")
    values = {key: case[key] for key in (*keys, "n_claims", "independent_claims") if key in case}
    country = case.get("country", "")
    if written := case.get("number") or case.get("number_as_written"):
        values["number"] = split_number(canonical_number(written, country))[:2]
    if "all_numbers" in case:
        numbers = [canonical_number(number, country) for number in case["all_numbers"]]
        values["all_numbers"] = [split_number(number)[:2] for number in numbers]
    if dates := [case[key] for key in CLAIMED_DATES if key in case]:
        values["priority_date"] = min(dates)
    return values | {key: value for key, (value, _) in CORRECTIONS.get(case["file"], {}).items()}


def values_read(patents):
    if not patents:
        return {"n_documents": 0}
    first = patents[0]
    return {
        "n_documents": len(patents),
        "number": split_number(first.publication_number)[:2],
        "kind": split_number(first.publication_number)[2],
        "all_numbers": [split_number(patent.publication_number)[:2] for patent in patents],
        "title": first.title,
        "publication_date": first.publication_date,
        "filing_date": first.filing_date,
        "priority_date": first.priority_date,
        "first_ipc": first.ipc[0] if first.ipc else None,
        "n_claims": len(first.claims),
        "independent_claims": [c.number for c in claim_tree(first.claims) if not c.depends_on],
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_sample_agrees_with_expected_values(data, case):
    if case.get("has_text_layer") is False:
        pytest.skip("image-only PDFs are covered by the OCR tests")
    results = list(read(data / "formats" / case["file"]))
    assert [str(result) for result in results if not isinstance(result, Patent)] == []
    expected, found = expected_values(case), values_read(results)
    assert {key: found.get(key) for key in expected} == expected
