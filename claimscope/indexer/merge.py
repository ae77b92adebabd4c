"""Joins two records of one publication."""

import re
from dataclasses import fields, replace
from typing import Any

from claimscope.analyzers.language import is_english
from claimscope.dates import IN_ORDER
from claimscope.indexer.description_parts import with_both_parts
from claimscope.numbers import split_number, without_kind
from claimscope.records import Citation, Patent

_FIELDS = [field.name for field in fields(Patent)]
# Readers end the text of a truncated document with this.
CUT_MARK = "[…]"
_ELLIPSES = (CUT_MARK, "...", "…")
_CLAIM_NUMBER = re.compile(r"^\s*1\s*[.)]")


def merge(stored: Patent, new: Patent) -> Patent:
    """The fields that `new` has win, except where it only says less than is already known."""
    values: dict[str, Any] = {name: getattr(new, name) or getattr(stored, name) for name in _FIELDS}
    values["description"] = with_both_parts(stored.description, new.description)
    for name in ("description", "claims"):
        known = getattr(stored, name)
        if known and values[name][-1].endswith(CUT_MARK) and len(known) >= len(values[name]):
            values[name] = known
    numbered = (
        p.paragraph_numbers for p in (new, stored) if p.description == values["description"]
    )
    values["paragraph_numbers"] = next(filter(None, numbered), [])
    for name in (f"{field}_date" for field in IN_ORDER):
        if (getattr(stored, name) or "").startswith(values[name] or ""):
            values[name] = getattr(stored, name)
    if _is_thin(new) and not _is_thin(stored):
        values |= _what_a_listing_would_degrade(stored, replace(new, **values))
    values["priority_numbers"] = _union(stored.priority_numbers, new.priority_numbers)
    values["citations"] = _citations(stored, new)
    return Patent(**values)


def _is_thin(patent: Patent) -> bool:
    """Result lists give no description, and the first claim at most."""
    return not patent.description and len(patent.claims) <= 1


def _what_a_listing_would_degrade(stored: Patent, merged: Patent) -> dict[str, Any]:
    kept: dict[str, Any] = {}
    for name in ("title", "abstract"):
        text, whole = getattr(merged, name), getattr(stored, name)
        if _is_excerpt(text, whole) or (whole and is_english([whole]) and not is_english([text])):
            kept[name] = whole
    if stored.claims:
        listed_claim, first = (_CLAIM_NUMBER.sub("", p.claims[0]) for p in (merged, stored))
        if _is_excerpt(listed_claim, first):
            kept["claims"] = stored.claims
    for name in ("ipc", "cpc", "assignees", "inventors"):
        known = [value.casefold() for value in getattr(stored, name)]
        listed = (value.casefold() for value in getattr(merged, name))
        if all(any(fuller.startswith(value) for fuller in known) for value in listed):
            kept[name] = getattr(stored, name)
    return kept


def _is_excerpt(text: str, whole: str) -> bool:
    for ellipsis in _ELLIPSES:
        text = text.removesuffix(ellipsis)
    return "".join(whole.casefold().split()).startswith("".join(text.casefold().split()))


def _citations(stored: Patent, new: Patent) -> list[Citation]:
    """A record restates the list, but a thinner one, or a table of citations, only adds to it."""
    if not new.citations or new.citations == stored.citations:
        return stored.citations
    known = {without_kind(cited.publication_number): cited for cited in stored.citations}
    restated = [_fuller(c, known.get(without_kind(c.publication_number))) for c in new.citations]
    if not _is_thin(new) or (_is_thin(stored) and (new.title or new.abstract)):
        return _union(restated, [])
    by_key = {without_kind(cited.publication_number): cited for cited in restated}
    kept = [_fuller(by_key.get(without_kind(c.publication_number), c), c) for c in stored.citations]
    return _union(kept, restated)


def _fuller(cited: Citation, known: Citation | None) -> Citation:
    if known is None:
        return cited
    has_kind = split_number(cited.publication_number)[2]
    return Citation(
        cited.publication_number if has_kind else known.publication_number,
        known.by_examiner if cited.by_examiner is None else cited.by_examiner,
    )


def _union(first: list[Any], second: list[Any]) -> list[Any]:
    return list(dict.fromkeys(first + second))
