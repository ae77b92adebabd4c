"""Novelty scores from the structure of a claim and its dependents (the novelty paper, 3.2 and 3.3).

The words that matter most lie deep in the chain of elements that build on one another, and are
those that the dependent claims come back to.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from claimscope.analyzers.novelty_keywords import Unit, claim_keywords, keywords_in
from claimscope.records import Claim, Novelty


class Structure(NamedTuple):
    """In the paper's notation, `first` is e(w), `depths` d(e), `children` the inverse of ET."""

    units: list[Unit]
    first: dict[str, int]
    depths: list[int]
    locality: dict[str, float]
    children: dict[str, list[int]]
    dependent_claims: Counter[str]


def linear_support(dependent_claims: int) -> float:
    """Equation 2, which gives S1."""
    return dependent_claims + 1


def log_support(dependent_claims: int) -> float:
    """Equation 3, which gives S2."""
    return math.log(dependent_claims + 1) + 1


def structure_of(units: list[Unit], dependents: Sequence[Sequence[str]]) -> Structure:
    """Steps 1 and 2: tie each element, then each dependent claim, to its deepest shared keyword."""
    counts = Counter(keyword for unit in units for keyword in unit.keywords)
    locality = {keyword: len(units) / count for keyword, count in counts.items()}
    found = Structure(units, {}, [], locality, {}, Counter())
    # The paper leaves ties open. A term is a surer tie than a word, and a rare word than a common.
    strength: dict[str, tuple[int, bool, float]] = {}

    def overlap(keywords: Sequence[str]) -> str | None:
        return max(filter(strength.__contains__, keywords), key=strength.__getitem__, default=None)

    for place, unit in enumerate(units):
        depth = 0
        if unit.alternative_of is not None:
            depth = found.depths[unit.alternative_of] + 1
        elif shared := overlap(unit.keywords):
            depth = strength[shared][0] + 1
            found.children.setdefault(shared, []).append(place)
        found.depths.append(depth)
        for keyword in unit.keywords:
            if found.first.setdefault(keyword, place) == place:
                strength[keyword] = (depth, " " in keyword, locality[keyword])
    found.dependent_claims.update(filter(None, map(overlap, dependents)))
    return found


def keyword_scores(
    structure: Structure, support: Callable[[int], float] = log_support, root_depth: int = 0
) -> dict[str, float]:
    """Steps 3 and 4, equation 4. A keyword that is left out scores 0."""
    best = [0.0] * len(structure.units)
    for shared in structure.children.keys() | structure.dependent_claims.keys():
        origin = structure.first[shared]
        depth = structure.depths[origin] + root_depth
        score = depth * support(structure.dependent_claims[shared])
        for place in (origin, *structure.children.get(shared, ())):
            best[place] = max(best[place], score)
    scores: dict[str, float] = {}
    for place in sorted(range(len(best)), key=best.__getitem__, reverse=True):
        for keyword in structure.units[place].keywords if best[place] else ():
            scores.setdefault(keyword, structure.locality[keyword] * best[place])
    return scores


def shipped_scores(structure: Structure) -> dict[str, float]:
    """S2; for a claim so flat that S2 is 0 throughout, S2 with depths from 1, else locality."""
    return (
        keyword_scores(structure) or keyword_scores(structure, root_depth=1) or structure.locality
    )


def novelty(claim: Claim, dependents: Sequence[Sequence[str]]) -> list[Novelty]:
    """Words and terms of an independent claim, best first. `dependents` holds their keywords."""
    keywords = claim_keywords(claim)
    scores = shipped_scores(structure_of(keywords.units, dependents))
    ranked = sorted(scores, key=lambda keyword: (-scores[keyword], " " not in keyword))
    return [Novelty(keywords.written[keyword], round(scores[keyword], 3)) for keyword in ranked]


def dependent_keywords(claim: Claim) -> list[str]:
    """What a dependent claim says after its reference."""
    references = (span.end for span in claim.spans if span.label == "CLAIM_REF")
    start = next(references, 0)
    if len(claim.elements) < 2 or claim.elements[1].end != start:
        start = 0
    return list(keywords_in(claim.text[start:], [t.text for t in claim.terms if t.start >= start]))
