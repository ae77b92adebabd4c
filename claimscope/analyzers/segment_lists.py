"""Starts of list items that are certain from a claim's layout, whatever its punctuation."""

import re
from itertools import pairwise

from claimscope.analyzers.claim_numbers import ROMAN_NUMERALS
from claimscope.analyzers.claim_text import ClaimText

_FIRST_ITEM = re.compile(r"(?<=[:cC])-?\(?[a01]\)")
_ITEM = re.compile(r"(?<![ptsomTfyW(&|])(?:[&|],?)?-?\(?[a01]\)(?![,;.)&|])")
_SEQUENCES = (
    tuple("abcdefghijklmnopqrstuvwxyz"),
    tuple(map(str, range(1, 100))),
    ROMAN_NUMERALS,
)
SUCCESSIVE_LABELS = frozenset(pair for labels in _SEQUENCES for pair in pairwise(labels))
_LINE_OPENERS = frozenset("ag&|wqm-*")
_NO_LINE_END = frozenset("atspoTfyW&|-")
_LAST_OF_SERIES = re.compile(r"(?<=,)&a[^)]")
_OPENS_SERIES = re.compile(r"c:?a")
_SERIES = re.compile(r"[^cCwkhW;]{1,200},&a[^)]")
_ANY_ITEM = re.compile(r"(?<=,)&?a[^)]")
_SERIES_ITEM = re.compile(r"(?<=,)a[^)]")


def completed_lists(text: ClaimText, shape: str, starts: list[int], end: int) -> list[int]:
    """`starts`, with the items that the lists between its first and token `end` also have."""
    first = starts[0]
    found = {*starts, *_numbered(text, shape, first, end), *_lines(text, shape, first, end)}
    for before, start in pairwise(starts):
        # Where ", and a shade" is an element, so is the ", a bulb" before it.
        if _LAST_OF_SERIES.match(shape, start) and shape[before] not in "wu":
            found.update(item.start() for item in _SERIES_ITEM.finditer(shape, before + 1, start))
    if ";" not in shape and _OPENS_SERIES.match(shape, first):
        # So are both in "comprising a base, a bulb, and a shade", up to the first inner clause.
        series = _SERIES.match(shape, first + 1, end)
        if series:
            found.update(item.start() for item in _ANY_ITEM.finditer(shape, *series.span()))
    if len(found) == len(starts):
        return starts
    ordered = sorted(found)
    return [first, *(token for before, token in pairwise(ordered) if token - before > 1)]


def _numbered(text: ClaimText, shape: str, start: int, end: int) -> list[int]:
    """The items that continue "comprising a)" or ": (1)"."""
    opening = _FIRST_ITEM.search(shape, start, end)
    if not opening:
        return []
    label, items = text.words[opening.end() - 2], []
    for item in _ITEM.finditer(shape, opening.end(), end):
        if (label, text.words[item.end() - 2]) in SUCCESSIVE_LABELS:
            label = text.words[item.end() - 2]
            items.append(item.start())
    return items


def _lines(text: ClaimText, shape: str, start: int, end: int) -> list[int]:
    """A list typed an item a line with no semicolons. Lines that merely wrap do not pass."""
    colon = shape.find(":", start, end)
    if colon < 0 or ";" in shape or "\n" not in text.text:
        return []
    gaps = ((t, text.text[text.ends[t - 1] : text.starts[t]]) for t in range(colon + 1, end))
    lines = [token for token, gap in gaps if "\n" in gap]
    are_items = all(shape[t] in _LINE_OPENERS and shape[t - 1] not in _NO_LINE_END for t in lines)
    return lines[1:] if are_items and lines[:1] == [colon + 1] else []
