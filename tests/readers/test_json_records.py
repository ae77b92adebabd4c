import datetime
import json
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscope.errors import InputError
from claimscope.indexer.readers import as_patent, source
from claimscope.records import Citation, Patent

RECORDS = [
    {"publication_number": f"US{n}B1", "abstract": " Spaced  ü\n", "claims": ["1 . A  latch {"]}
    for n in (1, 2, 3)
]
PATENTS = [Patent(**record) for record in RECORDS]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]
FORMS = {
    "lines": "\n".join(LINES),
    "windows": "\ufeff" + "\r\n\r\n".join(LINES) + "\r\n",
    "bare CR": "\r".join(LINES),
    "utf-16": "\n".join(LINES).encode("utf-16"),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "indented objects": "\n".join(json.dumps(record, indent=4) for record in RECORDS),
    "trailing commas": ",\n".join(LINES),
    "extra keys": "\n".join(json.dumps(r | {"shelf": float("nan")}) for r in RECORDS),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_layout_gives_the_same_verbatim_records(read_bytes, form):
    assert read_bytes(FORMS[form]) == (PATENTS, [])


def test_long_array_is_read_piece_by_piece(read_bytes):
    patents, failures = read_bytes(json.dumps(RECORDS * 2000, indent=1))
    assert (patents, failures) == (PATENTS * 2000, [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"publication_number": "US9', "not valid JSON"),
        (b'{"title": "Latch"}', 'no "publication_number"'),
        (b'{"publication_number": "latch"}', "not a publication number"),
        (b'{"publication_number": "US9", "filing_date": "soon"}', "filing_date"),
        (b'{"publication_number": "US9", "title": {"a": 1}}', '"title" must hold text'),
        (b'{"publication_number": "US9", "title": "\xe9"}', "not UTF-8"),
        (b'{"a":' * 5000, "nests too deeply"),
        (b"17", "must be an object"),
        (b"[1, 2]", "must be an object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("place", [0, 1])
def test_bad_line_is_named_and_the_rest_are_read(read_bytes, line, cause, place):
    lines = [text.encode() for text in LINES]
    lines.insert(place, line)
    patents, (failure,) = read_bytes(b"\n".join(lines))
    assert patents == PATENTS
    assert failure.startswith(f"download: line {place + 1}: ")
    assert cause in failure


def test_broken_or_cut_array_keeps_the_other_records(read_bytes):
    text = json.dumps(RECORDS, indent=2)
    patents, failures = read_bytes(text.replace('"US2B1"', "US2B1"))
    assert (patents, len(failures)) == ([PATENTS[0], PATENTS[2]], 1)
    patents, failures = read_bytes(text[:-30])
    assert (patents, len(failures)) == (PATENTS[:2], 1)


def test_over_size_line_is_refused(read_bytes, monkeypatch):
    monkeypatch.setattr(source, "MAX_RECORD_BYTES", 1000)
    patents, (failure,) = read_bytes("\n".join([LINES[0], f'{{"a": "{"x" * 5000}"}}', LINES[1]]))
    assert patents == PATENTS[:2]
    assert "line 2: The record is over the limit" in failure


def test_date_order_is_decided_by_later_records_or_asked_for(read_bytes):
    lines = [
        json.dumps({"publication_number": "US1", "filing_date": date})
        for date in ("4/2/2015", "9/24/2014")
    ]
    assert read_bytes("\n".join(lines))[0][0].filing_date == "2015-04-02"
    assert "--date-order" in read_bytes(lines[0])[1][0]
    assert read_bytes(lines[0], date_order="dmy")[0][0].filing_date == "2015-02-04"


def test_loose_values_become_canonical():
    record = {
        "publication_number": "us 6,836,899 b1",
        "title": None,
        "description": "One.\n\nTwo\nlines.",
        "claims": "1. A latch. 2. The latch of claim 1.",
        "filing_date": 20030109,
        "publication_date": datetime.date(2005, 1, 4),
        "family_id": 123.0,
        "application_number": "10/339,123",
        "ipc": "A45F5/04; A41B13/10",
        "assignees": "Example, Inc.",
        "citations": ["US-456230", {"publication_number": "EP 45249", "by_examiner": "true"}],
    }
    assert as_patent(record) == Patent(
        "US6836899B1",
        description=["One.", "Two\nlines."],
        claims=["1. A latch.", "2. The latch of claim 1."],
        filing_date="2003-01-09",
        publication_date="2005-01-04",
        family_id="123",
        application_number="US20030339123",
        ipc=["A45F 5/04", "A41B 13/10"],
        assignees=["Example, Inc."],
        citations=[Citation("US456230"), Citation("EP0045249", True)],
    )


def test_output_of_analyze_is_read_back(read_one):
    claims = [{"number": 1, "text": "A latch."}, {"number": 3, "text": "A bolt."}]
    patent = read_one(
        json.dumps({"publication_number": "US1", "claims": claims, "abstract_terms": []})
    )
    assert patent.claims == ["A latch.", "3. A bolt."]


def test_output_of_read_is_read_back_unchanged(read_one, grant):
    patent = read_one(grant())
    assert read_one(json.dumps(asdict(patent))) == as_patent(patent) == patent


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("text"), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(list(asdict(PATENTS[0]))[1:]), JSON, max_size=3))
def test_any_values_give_a_stable_record_or_a_message(values):
    try:
        patent = as_patent(values | {"publication_number": "US1"})
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert as_patent(patent) == patent
