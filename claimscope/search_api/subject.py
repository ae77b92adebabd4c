"""What a query searches for: its elements, from the analyzers that indexed claims go through."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimscope.analyzers.analysis import analyze_text
from claimscope.analyzers.claim_tree import inherited, limitations
from claimscope.analyzers.terms import find_terms
from claimscope.analyzers.words import plain_words, stem, stems
from claimscope.errors import InputError, LimitError, NotFoundError
from claimscope.records import Claim, Element, Novelty, Query, QueryElement
from claimscope.search_api.alternatives import semicolon_lists
from claimscope.search_api.limits import MAX_ELEMENTS
from claimscope.stores.protocol import Stored

_EMPTY_STEMS = frozenset(["", *stems("combination following improvement steps")])
_CLAIM_WORDING = re.compile(r"(?i)\b(?:compris|consist|including|having|characteri[sz]ed|wherein)")


@dataclass(frozen=True, slots=True)
class Subject:
    elements: list[QueryElement]
    terms: list[str]
    novelty: list[Novelty]


def subject_of(query: Query, source: Stored | None = None) -> Subject:
    """`source` is the patent that the query names. With nothing to search for, no elements."""
    claims = _claims(query, source)
    elements = [element for claim in claims for element in elements_of(claim)]
    if claims and claims[0].depends_on and claims[0].elements:
        # Its parent is not at hand, so the preamble is all that names the subject.
        preamble = claims[0].elements[0]
        if preamble not in limitations(claims[0]):
            elements.insert(0, QueryElement(claims[0].text[preamble.start : preamble.end], level=0))
    terms = [term.text for claim in claims for term in claim.terms]
    if query.elements:
        edited = [element for element in query.elements if element.searched]
        analysed = {element.text for element in elements}
        new_texts = [element.text for element in edited if element.text not in analysed]
        terms += [term.text for found in find_terms(new_texts) for term in found]
        elements = edited
    if len(elements) > MAX_ELEMENTS:
        raise LimitError(f"A query may have {MAX_ELEMENTS} elements. Search a part of it.")
    if (claims or query.elements or query.text) and not any(stems(e.text) for e in elements):
        raise InputError(
            "The query has no technical words to search for. To search with a patent's claim, "
            "give its number as the patent (--patent NUMBER)."
        )
    return Subject(elements, terms, [score for claim in claims for score in claim.novelty])


def elements_of(claim: Claim) -> list[QueryElement]:
    parts = [QueryElement(claim.text[e.start : e.end], level=e.level) for e in _joined(claim)]
    # An element of drafting words alone could never be met, and would show as a false gap.
    return [part for part in parts if _says_something(part.text)] or [QueryElement(claim.text)]


def _joined(claim: Claim) -> list[Element]:
    """The members of a list of alternatives make one element, since any of them meets it."""
    lists = [(opening.start(), last) for opening, last in semicolon_lists(claim.text)]
    joined: list[Element] = []
    for element in limitations(claim):
        if joined and any(
            first < joined[-1].end and element.start <= last for first, last in lists
        ):
            joined[-1] = replace(joined[-1], end=element.end, level=max(joined[-1].level, 1))
        else:
            joined.append(element)
    return joined


def _says_something(text: str) -> bool:
    return not _EMPTY_STEMS.issuperset(map(stem, plain_words(text)))


def _claims(query: Query, source: Stored | None) -> Sequence[Claim]:
    """A dependent claim comes with the limitations that it inherits."""
    if source:
        claims = source.analysis.claims
        if not claims and query.claim is None:
            claims = _summary(source)
    else:
        claims = analyze_text(query.text).claims if query.text else []
    if query.claim is not None:
        if not source and all(claim.number != query.claim for claim in claims):
            raise NotFoundError(f"The text has no claim {query.claim}. Paste it with its number.")
        return inherited(claims, query.claim)
    worded = [claim for claim in claims if source or _CLAIM_WORDING.search(claim.text)]
    if any(claim.depends_on for claim in claims) or 0 < len(claims) == len(worded):
        # A preface has no claim wording, and may have been given the first claim's number.
        twice = len(claims) > 1 and claims[0].number == claims[1].number and claims[0] not in worded
        return inherited(claims[twice:], claims[twice].number)
    # Numbered items of a description are not claims: all of them are searched.
    return claims


def _summary(source: Stored) -> list[Claim]:
    patent = source.patent
    text = "\n".join(filter(None, [patent.title, patent.abstract])) or "\n".join(
        patent.description[:5]
    )
    if not text.strip():
        raise InputError(f"{patent.publication_number} has no text. Index its claims first.")
    return analyze_text(text).claims
