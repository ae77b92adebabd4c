"""Turns a row into a Patent."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from claimscope.applications import application_number
from claimscope.dates import AmbiguousDateError, DateOrder, parse_date
from claimscope.errors import InputError
from claimscope.indexer.description_parts import SUMMARY_END, SUMMARY_START
from claimscope.indexer.readers.record import DATE_FIELDS, LIST_SEPARATOR, as_patent
from claimscope.indexer.readers.references import Reference
from claimscope.indexer.readers.tables import lists
from claimscope.indexer.readers.tables.columns import Layout
from claimscope.indexer.readers.tables.values import cell_text, items, texts
from claimscope.numbers import canonical_number, split_number
from claimscope.records import Citation, Patent

_DATE_SUFFIX = re.compile(r"(?<=[A-Z]\d)[- ]\d{8}$|(?<=\d [A-Z]) \d{8}$")
_KIND = re.compile(r"[A-Z]\d?")
_EXPONENT = re.compile(r"(\d)[.,](\d+)[eE]\+(\d\d?)")
_ZERO_DECIMALS = re.compile(r"[.,]00?$")
_DIGIT_GROUPING = re.compile(r"(?<=\d)[,.\s](?=\d{3}\b)")
# HUPD marks its headings so. A line that starts in lower case goes on with the paragraph.
_PARAGRAPH_BREAK = re.compile(r"<[SE]OH>|\n(?![ \t]*[a-z])")
_SPREADSHEET_DAY_ZERO = datetime.date(1899, 12, 30)
_UNIX_DAY_ZERO = datetime.date(1970, 1, 1)
_MILLISECONDS = re.compile(r"-?[1-9]\d{4,7}00000")
_CITATION_ROLES = {"examiner_citations": True, "applicant_citations": False, "citations": None}


def written_dates(cells: Mapping[str, Any], layout: Layout) -> dict[str, list[str]]:
    return {
        field: [text for part in LIST_SEPARATOR.split(cell) if (text := part.strip())]
        for field in DATE_FIELDS
        for column in layout.columns.get(field, ())
        if (cell := cell_text(cells[column]))
    }


def written_priorities(cells: Mapping[str, Any], layout: Layout) -> list[Reference]:
    columns = layout.columns.get("priorities", ())
    return [claimed for column in columns for claimed in lists.priorities(cells[column])]


def patent_of(
    cells: Mapping[str, Any], layout: Layout, orders: Mapping[str, DateOrder | None]
) -> Patent:
    row = {role: [cells[name] for name in names] for role, names in layout.columns.items()}
    one = {role: values[0] for role, values in row.items()}
    record: dict[str, Any] = {"publication_number": _number(one, layout)}
    priorities = [_priority(p, orders["priority_date"]) for p in written_priorities(cells, layout)]
    record["priority_numbers"] = [number for number, _ in priorities if number]
    for field, written in written_dates(cells, layout).items():
        dates = [_date(text, field, orders.get(field)) for text in written]
        record[field] = min(filter(None, dates), default=None)
    claimed = [record.get("priority_date"), *(date for _, date in priorities)]
    record["priority_date"] = min(filter(None, claimed), default=None)
    for field in one.keys() & {"family_id", "application_number"}:
        record[field] = _identifier(LIST_SEPARATOR.split(cell_text(one[field]))[0]) or ""
    if family := record.get("family_id"):
        record["family_id"] = _DIGIT_GROUPING.sub("", unicodedata.normalize("NFKC", family))
    for field in row.keys() & {"ipc", "cpc"}:
        record[field] = [symbol for cell in row[field] for symbol in lists.classes(cell)]
    for field in one.keys() & {"assignees", "inventors"}:
        record[field] = lists.names(one[field], layout.commas_part_names)
    if "claims" in one:
        record["claims"] = lists.claims(one["claims"])
    return as_patent(record | _prose(one) | {"citations": _citations(row)})


def _number(one: Mapping[str, Any], layout: Layout) -> str:
    """Espacenet lists all of an application's publications in one cell, the earliest first."""
    written = LIST_SEPARATOR.split(cell_text(one.get("publication_number")))[0].strip()
    if not written:
        column = layout.columns["publication_number"][0]
        raise InputError(f'The row has nothing under "{column}". Add its publication number.')
    if not (exact := _identifier(written)):
        raise InputError(
            f'A spreadsheet has rounded the number to "{written}". Export the table again.'
        )
    country = layout.country or cell_text(one.get("country"))
    number = canonical_number(_DATE_SUFFIX.sub("", exact), country if len(country) == 2 else "")
    kind = cell_text(one.get("kind")).upper()
    if _KIND.fullmatch(kind) and not split_number(number)[2]:
        with suppress(InputError):
            return canonical_number(number + kind)
    return number


def _identifier(text: str) -> str | None:
    """Undoes a spreadsheet's formatting of digits. None if it has rounded some away."""
    if exponent := _EXPONENT.fullmatch(text):
        whole, fraction, power = exponent.groups()
        return whole + fraction if len(fraction) == int(power) else None
    return _ZERO_DECIMALS.sub("", text)


def _date(text: str, field: str, order: DateOrder | None) -> str | None:
    # A spreadsheet's cell that has lost its date format shows a count of days.
    if len(text) == 5 and text.isdecimal() and int(text) < 60_000:
        return (_SPREADSHEET_DAY_ZERO + datetime.timedelta(int(text))).isoformat()
    # pandas writes a date into JSON as the milliseconds since 1970.
    if _MILLISECONDS.fullmatch(text):
        return (_UNIX_DAY_ZERO + datetime.timedelta(milliseconds=int(text))).isoformat()
    try:
        return parse_date(text, order)
    except InputError as error:
        raise type(error)(f"{field}: {error}") from None


def _priority(claimed: Reference, order: DateOrder | None) -> tuple[str | None, str | None]:
    """Its number and date. Offices' data holds impossible dates, which are left out."""
    try:
        date = _date(claimed.date, "priority_date", order)
    except AmbiguousDateError:
        raise
    except InputError:
        date = None
    return application_number(claimed.number + claimed.kind, claimed.country, date), date


def _prose(one: Mapping[str, Any]) -> dict[str, Any]:
    title, abstract = (texts(one[f]) if f in one else [] for f in ("title", "abstract"))
    description = _paragraphs(one.get("description"))
    if "summary" in one and not one.keys() & {"abstract", "description"}:
        abstract = texts(one["summary"])
    elif one.keys() & {"background", "summary"}:
        # HUPD's full description may or may not repeat these.
        known = "".join("".join(description).split())
        opening = [*_paragraphs(one.get("background")), *_paragraphs(one.get("summary"))]
        description = [p for p in opening if "".join(p.split()) not in known] + description
    if summary := _paragraphs(one.get("summary_part")):
        description = [SUMMARY_START, *summary, SUMMARY_END, *description]
    return {
        "title": title[0] if title else "",
        "abstract": "\n".join(abstract),
        "description": description,
        "paragraph_numbers": items(one.get("paragraph_numbers")),
    }


def _paragraphs(cell: Any) -> list[str]:
    if cell is None:
        return []
    found = texts(cell)
    if len(found) != 1:
        return found
    return list(filter(None, map(str.strip, _PARAGRAPH_BREAK.split(found[0]))))


def _citations(row: Mapping[str, list[Any]]) -> list[Citation]:
    """A document that the examiner and the applicant both cite counts as the examiner's."""
    found: dict[str, Citation] = {}
    for role, by_examiner in _CITATION_ROLES.items():
        for cited in (c for cell in row.get(role, ()) for c in lists.citations(cell, by_examiner)):
            if cited.by_examiner or cited.publication_number not in found:
                found[cited.publication_number] = cited
    return list(found.values())
