"""A claim's keywords, element by element, as the novelty scores need them."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from claimscope.analyzers.words import plain_words, stem, stems
from claimscope.records import Claim

_DRAFTING_WORDS = frozenset(stems((files(__package__) / "drafting_words.txt").read_text("utf-8")))
_MARKUSH = re.compile(
    r"\b(?:selected|chosen)\s+from(?:\s+(?:the|a)\s+group\s+(?:consisting\s+of|comprising|of))?",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(r"(?<![\d\s])\s*+[,;]|[,;](?!\s*+\d)|\b(?:and|or)\b")


class Unit(NamedTuple):
    """An element; or one alternative of a Markush group, with the place of the unit it narrows."""

    keywords: list[str]
    alternative_of: int | None = None


class ClaimKeywords(NamedTuple):
    """Keywords are stems, joined by spaces for a term; `written` has their spellings."""

    units: list[Unit]
    written: dict[str, str]


def keywords_in(text: str, terms: Iterable[str] = ()) -> dict[str, str]:
    """Each keyword with its first spelling."""
    found: dict[str, str] = {}
    for term in terms:
        if " " in (keyword := " ".join(stems(term))):
            found.setdefault(keyword, term.lower())
    for word in plain_words(text):
        keyword = stem(word)
        if keyword and keyword not in found and keyword not in _DRAFTING_WORDS:
            found[keyword] = word
    return found


def claim_keywords(claim: Claim, markush: bool = True) -> ClaimKeywords:
    """Words of the subject matter are left out, unless the claim has no others."""
    term_starts = [term.start for term in claim.terms]

    def between(start: int, end: int) -> dict[str, str]:
        inside = claim.terms[bisect_left(term_starts, start) : bisect_left(term_starts, end)]
        return keywords_in(claim.text[start:end], (term.text for term in inside))

    preambles = [element for element in claim.elements if element.level == 0]
    subject = {keyword for e in preambles for keyword in between(e.start, e.end)}
    found = ClaimKeywords([], {})
    for element in claim.elements[len(preambles) :]:
        head = len(found.units)
        pieces = _pieces(claim.text, element.start, element.end)
        for start, end in pieces if markush else [(element.start, element.end)]:
            own = {k: w for k, w in between(start, end).items() if k not in subject}
            is_head = len(found.units) == head
            if own or is_head:
                found.units.append(Unit(list(own), None if is_head else head))
            for keyword, written in own.items():
                found.written.setdefault(keyword, written)
    if not found.written and claim.elements:
        whole = between(claim.elements[0].start, claim.elements[-1].end)
        return ClaimKeywords([Unit(list(whole))], whole)
    return found


def has_markush_group(text: str) -> bool:
    return bool(_MARKUSH.search(text))


def _pieces(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """An element whole, or its lead-in and then each alternative of its Markush group."""
    group = _MARKUSH.search(text, start, end)
    if not group:
        return [(start, end)]
    breaks = [match.end() for match in _ALTERNATIVE.finditer(text, group.end(), end)]
    edges = [start, group.end(), *breaks, end]
    return list(pairwise(edges))
