"""Checks a query as it was given, and puts its dates and numbers in canonical form."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from datetime import date
from typing import Any

import msgspec

from claimscope.dates import parse_date
from claimscope.errors import InputError, LimitError
from claimscope.numbers import canonical_number
from claimscope.records import DateRange, Filters, Query, QueryElement
from claimscope.search_api import limits

_LONE_NUMBER = re.compile(
    r"(?i)(?:US|EP|WO|JP|CN|KR|DE|GB|FR|CA|XX)[ -]?[A-Z]{0,2}\d[\d,/ -]{5,}(?:[A-Z]\d?)?"
)
_NUMBER_LISTS = ("exclude", "relevant", "not_relevant")


def as_query(query: "str | Query | None", settings: Mapping[str, Any]) -> Query:
    """`settings` override the query's fields; lists and dicts may stand for records in them."""
    base = query if isinstance(query, Query) else Query(text=query)
    given = _plain(Query, {f.name: getattr(base, f.name) for f in fields(Query)} | dict(settings))
    elements = given["elements"]
    given["elements"] = [
        _plain(QueryElement, {"text": element} if isinstance(element, str) else element)
        for element in ([elements] if isinstance(elements, str) else elements or [])
    ]
    filters = given["filters"] = _plain(Filters, given["filters"] or {})
    for name, value in filters.items():
        if isinstance(value, str) and name not in ("boolean", "dsl"):
            filters[name] = [value]
    ranges = filters.get("dates") or []
    filters["dates"] = [
        _plain(DateRange, r) for r in (ranges if isinstance(ranges, list | tuple) else [ranges])
    ]
    for name in _NUMBER_LISTS:
        given[name] = [given[name]] if isinstance(given[name], str) else given[name] or []
    try:
        return _canonical(msgspec.convert(given, Query))
    except msgspec.ValidationError as error:
        raise InputError(f"The query is not valid: {error}.") from None


def check_length(text: str) -> None:
    if len(text) > limits.MAX_QUERY_CHARACTERS:
        raise LimitError(
            f"A query may have {limits.MAX_QUERY_CHARACTERS:,} characters. Search a part of it."
        )


def _plain(record_type: type, value: Any) -> dict[str, Any]:
    """A misspelt name is refused: ignoring `befor` would silently drop a cut-off."""
    names = [field.name for field in fields(record_type)]
    if isinstance(value, record_type):
        value = {name: getattr(value, name) for name in names}
    if not isinstance(value, Mapping):
        raise InputError(f"Give a {record_type.__name__} or a dict, not {type(value).__name__}.")
    if unknown := [name for name in value if name not in names]:
        raise InputError(f'There is no setting "{unknown[0]}". Choose from {", ".join(names)}.')
    return {name: str(item) if isinstance(item, date) else item for name, item in value.items()}


def _canonical(query: Query) -> Query:
    # Text copied on a Mac may have its accents as characters of their own.
    text = unicodedata.normalize("NFC", query.text) if query.text and query.text.strip() else None
    if text and _LONE_NUMBER.fullmatch(text.strip()):
        raise InputError(f"To search with that patent's claim, give it as --patent {text.strip()}.")
    if text and query.patent:
        raise InputError("Give either a text or a patent number to search for, not both.")
    check_length("".join([text or "", *(element.text for element in query.elements)]))
    if query.k < 1 or query.offset < 0:
        raise InputError("k must be 1 or more, and offset 0 or more.")
    if query.k + query.offset > limits.MAX_K:
        raise LimitError(f"A search reaches {limits.MAX_K:,} hits. Lower k, or add filters.")
    if not all(
        math.isfinite(e.weight) and 0 <= e.weight <= limits.MAX_WEIGHT for e in query.elements
    ):
        raise InputError(f"An element's weight must be from 0 to {limits.MAX_WEIGHT:g}.")
    numbers: dict[str, Any] = {name: listed_numbers(getattr(query, name)) for name in _NUMBER_LISTS}
    if both := set(numbers["relevant"]) & set(numbers["not_relevant"]):
        raise InputError(f"{min(both)} is marked both relevant and not relevant. Choose one.")
    return replace(
        query,
        text=text,
        patent=canonical_number(query.patent) if query.patent else None,
        before=_cutoff(query.before),
        **numbers,
    )


def _cutoff(before: str | None) -> str | None:
    if before is None or not before.strip():
        return None
    if (day := parse_date(before)) is None:
        raise InputError(f'"{before}" is not a date. Write the cut-off as YYYY-MM-DD.')
    return day


def listed_numbers(texts: Iterable[str]) -> list[str]:
    """A text may list several. A comma before a digit is part of a number, as in 6,836,899."""
    numbers = [number for text in texts for number in re.split(r"[;\n]|,(?!\d)", text)]
    if len(numbers) > limits.MAX_NUMBERS:
        raise LimitError(f"A list may hold {limits.MAX_NUMBERS:,} numbers. Give fewer.")
    return list(dict.fromkeys(canonical_number(number) for number in numbers if number.strip()))
