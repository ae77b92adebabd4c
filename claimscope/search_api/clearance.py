"""Freedom to operate: the independent claims that a product description meets."""

from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from claimscope.analyzers.claim_text import ClaimText
from claimscope.analyzers.elements_prose import sentence_starts
from claimscope.analyzers.encoders import shipped_encoder
from claimscope.analyzers.stream import Stream, look_up
from claimscope.records import ClaimHit, Passage, Patent, QueryElement
from claimscope.search_api.evidence import Quotes, Wanted
from claimscope.search_api.limits import DISCLOSED
from claimscope.search_api.quoting import Shortlist, evidence_of
from claimscope.search_api.ranking.scoring import score
from claimscope.search_api.searcher import Searcher
from claimscope.search_api.subject import elements_of
from claimscope.stores.protocol import Store, Stored

# A claim that is missed costs more here than a slower answer.
_DEPTH = 300
_FEWEST_READ_CLOSELY = 100
_WEAKEST_SHARE = 0.7
_CLOSEST = 3
_CLOSE_COVERAGE = 0.4


class _Right(NamedTuple):
    patent: Patent
    number: int
    elements: list[QueryElement]


def claims_met(searcher: Searcher, store: Store) -> list[ClaimHit]:
    """Families are not collapsed: each member is a right of its own."""
    query = searcher.query
    stop = query.offset + query.k
    pool, context = searcher.gathered(max(_DEPTH, stop))
    if not len(pool):
        return []
    scores = score(pool, context)
    found = store.get([candidate.number for candidate in pool.candidates], terms=False)
    best = np.argsort(-scores, kind="stable")[:_CLOSEST]
    closest = [pool.candidates[i].number for i in best if scores[i] >= _CLOSE_COVERAGE]
    rights = [
        _Right(stored.patent, claim.number, elements_of(claim))
        for stored in found.values()
        for claim in stored.analysis.claims
        if claim.elements and not claim.depends_on
    ]
    passages = list(_sentence_windows(query.text or ""))
    quotes = Quotes([passage.text for passage in passages])
    shares = _word_shares(rights, quotes)
    promising = np.argsort([-min(own) - 2 * fmean(own) for own in shares], kind="stable")
    closely = promising[: max(_FEWEST_READ_CLOSELY, 2 * stop)]
    hits: list[ClaimHit] = []
    for place in closely:
        to_beat = hits[stop - 1] if len(hits) >= stop else None
        if hit := _judged(rights[place], shares[place], passages, quotes, to_beat):
            insort(hits, hit, key=_order)
    met = sum(hit.all_elements_met for hit in hits)
    hits[met:met] = _unread(found[number] for number in closest if number in found)
    return [replace(hit, rank=rank) for rank, hit in enumerate(hits, 1)][query.offset : stop]


def _unread(closest: Iterable[Stored]) -> Iterator[ClaimHit]:
    note = "Its claims are not in English or not in the index. Read them yourself."
    for stored in closest:
        if not any(claim.elements for claim in stored.analysis.claims):
            patent = stored.patent
            yield ClaimHit(
                patent.publication_number,
                0,
                0,
                0.0,
                False,
                patent.title,
                patent.assignees,
                [],
                note,
            )


def _sentence_windows(text: str) -> Iterator[Passage]:
    """Each sentence, and each two in a row: product sheets spread one feature over two."""
    tokens = ClaimText(text)
    firsts = [*sentence_starts(tokens), len(tokens.words)]
    spans = [(tokens.starts[first], tokens.ends[stop - 1]) for first, stop in pairwise(firsts)]
    for extra in (0, 1):
        for place, ((start, _), (_, end)) in enumerate(zip(spans, spans[extra:], strict=False), 1):
            name = f"sentences {place}-{place + 1}" if extra else f"sentence {place}"
            yield Passage("description", 0, 0, start, end, name, text[start:end])


def _word_shares(rights: Sequence[_Right], product: Quotes) -> list[list[float]]:
    """A quick guess at each element's score, from the rare words that the product's text shares."""
    stream = Stream.of(element.text for right in rights for element in right.elements)
    idf = shipped_encoder().idf(stream.keys)
    shared = idf * (look_up(product.stream.keys, stream.keys) >= 0)
    owners = np.repeat(np.arange(len(stream)), np.diff(stream.offsets))
    met, total = (np.bincount(owners, each[stream.ids], len(stream)) for each in (shared, idf))
    shares = iter((met / np.maximum(total, 1e-9)).tolist())
    return [[next(shares) for _ in right.elements] for right in rights]


def _judged(
    right: _Right,
    guesses: list[float],
    passages: list[Passage],
    quotes: Quotes,
    to_beat: ClaimHit | None,
) -> ClaimHit | None:
    """None once it cannot come before `to_beat`, so the likeliest gaps are read first."""
    scores, evidence = [1.0] * len(guesses), {}
    for place in sorted(range(len(guesses)), key=guesses.__getitem__):
        wanted = Wanted(right.elements[place].text)
        features = wanted.features(quotes, range(len(passages)))
        evidence[place] = evidence_of(wanted, Shortlist(passages, features))
        scores[place] = evidence[place].score
        at_best = _hit(right, scores)
        if to_beat and _order(at_best) > _order(to_beat):
            return None
    return replace(at_best, evidence=[evidence[place] for place in sorted(evidence)])


def _hit(right: _Right, scores: list[float]) -> ClaimHit:
    # A preamble seldom limits a claim, and a product is not described as "an apparatus".
    body = [s for s, element in zip(scores, right.elements, strict=True) if element.level]
    weakest = min(body or scores)
    overall = round(_WEAKEST_SHARE * weakest + (1 - _WEAKEST_SHARE) * sum(scores) / len(scores), 4)
    patent, met = right.patent, weakest >= DISCLOSED
    return ClaimHit(
        patent.publication_number, right.number, 0, overall, met, patent.title, patent.assignees, []
    )


def _order(hit: ClaimHit) -> tuple[bool, float, str, int]:
    return not hit.all_elements_met, -hit.score, hit.publication_number, hit.claim
