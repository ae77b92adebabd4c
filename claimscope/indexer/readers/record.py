"""Turns a record as people write it into a canonical Patent."""

import datetime
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import fields
from typing import Any

from claimscope.analyzers.claim_numbers import split_claims
from claimscope.applications import application_number
from claimscope.classes import canonical_class, classes_in
from claimscope.dates import IN_ORDER, DateOrder, parse_date
from claimscope.errors import InputError
from claimscope.indexer.readers.claim_sets import live_claims
from claimscope.numbers import canonical_number
from claimscope.records import Citation, Patent

FIELDS = frozenset(field.name for field in fields(Patent))
DATE_FIELDS = [f"{field}_date" for field in IN_ORDER]
LIST_SEPARATOR = re.compile(r"[;|\n]")
NOT_AN_OBJECT = 'A record must be an object such as {"publication_number": "US123A"}.'
_NUMBER_SEPARATOR = re.compile(r"[;|\n]|,\s{0,3}(?=[A-Za-z]{2})|(?<=\w) (?=[A-Z]{2}-?\d{4})")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_NORMAL_APPLICATION = re.compile(r"[A-Z]{2}\d{7,12}[PFU]?|PCT/[A-Z]{2}\d{4}/\d{6}")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def as_patent(record: Patent | Mapping[str, Any], date_order: DateOrder | None = None) -> Patent:
    """Numbers, dates and classes become canonical; all text stays verbatim."""
    if isinstance(record, Patent):
        record = {name: getattr(record, name) for name in FIELDS}
    if not isinstance(record, Mapping):
        raise InputError(NOT_AN_OBJECT)
    get = record.get
    written = _text(get("publication_number"), "publication_number")
    if not written.strip():
        raise InputError('The record has no "publication_number". Add one, such as US6836899B1.')
    number = canonical_number(written)
    priority, filing, publication = (_date(get(name), name, date_order) for name in DATE_FIELDS)
    description = _description(get("description"))
    paragraph_numbers = _texts(get("paragraph_numbers"), "paragraph_numbers")
    applications = _names(get("priority_numbers"), "priority_numbers")
    application = _text(get("application_number"), "application_number")
    return Patent(
        publication_number=number,
        title=_text(get("title"), "title"),
        abstract=_text(get("abstract"), "abstract"),
        description=description,
        paragraph_numbers=paragraph_numbers if len(paragraph_numbers) == len(description) else [],
        claims=_claims(get("claims")),
        priority_date=priority,
        filing_date=filing,
        publication_date=publication,
        family_id=family_id(get("family_id")),
        application_number=_application(application, number[:2], filing),
        priority_numbers=distinct(_application(text, "", None) for text in applications),
        ipc=_classes(get("ipc"), "ipc"),
        cpc=_classes(get("cpc"), "cpc"),
        assignees=_names(get("assignees"), "assignees"),
        inventors=_names(get("inventors"), "inventors"),
        citations=cited_documents(get("citations")),
    )


def distinct(values: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, values)))


def _is_missing(value: Any) -> bool:
    # pandas writes NaN and NaT, which differ from themselves.
    return value is None or (isinstance(value, float | datetime.date) and value != value)


def _text(value: Any, field: str) -> str:
    if isinstance(value, str):
        # Half of a surrogate pair cannot be stored.
        whole = value if value.isascii() else value.encode(errors="replace").decode()
        return "" if value.isspace() else whole
    if _is_missing(value):
        return ""
    if isinstance(value, int | float | datetime.date) and not isinstance(value, bool):
        return str(value).removesuffix(".0")
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return _text("\n".join(value), field)
    raise InputError(f'"{field}" must hold text, not {type(value).__name__}. Correct the record.')


def _items(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | set):
        return list(value)
    # A data frame's cell holds an array.
    return _items(value.tolist()) if hasattr(value, "tolist") else [value]


def _texts(value: Any, field: str) -> list[str]:
    """An object stands for its text or name, as a claim does in the output of `analyze`."""
    if _is_missing(value):
        return []
    texts = _items(value)
    try:
        "".join(texts).encode()
    except (TypeError, UnicodeEncodeError):
        unwrapped = (v.get("text", v.get("name", v)) if isinstance(v, dict) else v for v in texts)
        texts = [_text(item, field) for item in unwrapped]
    return texts if any(map(str.strip, texts)) else []


def _names(value: Any, field: str) -> list[str]:
    names = _texts(LIST_SEPARATOR.split(value) if isinstance(value, str) else value, field)
    return distinct(map(str.strip, names))


def _description(value: Any) -> list[str]:
    if isinstance(value, str):
        parts = _BLANK_LINE.split(value.strip())
        value = list(filter(None, map(str.strip, parts if parts[1:] else value.splitlines())))
    return _texts(value, "description")


def _claims(value: Any) -> list[str]:
    claims = _texts(split_claims(value) if isinstance(value, str) else value, "claims")
    if claims and all(isinstance(claim, dict) for claim in _items(value)):
        # `analyze` gives live claims only, so their places no longer tell their numbers.
        return live_claims(zip((str(c.get("number")) for c in _items(value)), claims, strict=True))
    return claims


def _date(value: Any, field: str, order: DateOrder | None) -> str | None:
    text = _text(value, field)
    try:
        return parse_date(text, order)
    except InputError as error:
        raise type(error)(f"{field}: {error}") from None


def family_id(value: Any) -> str | None:
    """DOCDB pads the id that others give bare, and -1 or 0 stands for none."""
    family = _text(value, "family_id").strip()
    family = family.lstrip("0") if family.isdigit() else family
    return None if family in ("", "-1") else family


def _application(text: str, country: str, date: str | None) -> str | None:
    if _NORMAL_APPLICATION.fullmatch(text):
        return text
    return application_number(text, country, date) if text else None


def _classes(value: Any, field: str) -> list[str]:
    symbols: list[str] = []
    for text in _texts(value, field):
        symbol = canonical_class(text)
        symbols += [text] if symbol == text else classes_in(text)
    return distinct(symbols)


def cited_documents(value: Any) -> list[Citation]:
    """What is not a patent's number, such as a journal article, is left out."""
    citations = []
    for cited in _items(_NUMBER_SEPARATOR.split(value) if isinstance(value, str) else value):
        flag: Any = None
        if isinstance(cited, dict):
            flag = cited.get("by_examiner")
            cited = cited.get("publication_number")
        elif isinstance(cited, Citation):
            flag = cited.by_examiner
            cited = cited.publication_number
        if flag is not None and not isinstance(flag, bool):
            flag = _FLAGS.get(_text(flag, "by_examiner").lower())
        if isinstance(cited, str):
            with suppress(InputError):
                citations.append(Citation(canonical_number(cited), flag))
    return citations
