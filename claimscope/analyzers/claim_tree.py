"""Which claims are live, what their numbers are, and which depend on which."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from claimscope.analyzers.claim_numbers import is_cancelled, number_prefix
from claimscope.analyzers.claim_references import Reference, find_references
from claimscope.analyzers.claim_text import ClaimText
from claimscope.errors import NotFoundError
from claimscope.records import Claim, Element

# "A truck fitted with the kettle", "Use of the paint": more than the parent's subject again.
_NEW_SUBJECT = re.compile(r"use\b|the\s+use\b|(?!the\b).+?\bthe\b", re.IGNORECASE | re.DOTALL)


class TreeClaim(NamedTuple):
    number: int
    text: ClaimText
    references: list[Reference]
    depends_on: list[int]


def claim_tree(texts: Iterable[str]) -> list[TreeClaim]:
    """The live claims, in order. Printed numbers are kept, even where two claims share one."""
    claims: list[TreeClaim] = []
    number = 0
    for text in texts:
        if is_cancelled(text):
            prefix = number_prefix(text)
            number = prefix.last if prefix else number + 1
            continue
        claim = ClaimText(text)
        number = claim.prefix.first if claim.prefix else number + 1
        claims.append(TreeClaim(number, claim, find_references(claim), []))
    if len(claims) == 1 and not claims[0].text.prefix and _cites(claims[0], claims[0].number):
        # Pasted alone, "The method of claim 1" cannot be claim 1.
        claims = [claims[0]._replace(number=claims[0].number + 1)]
    live = sorted({claim.number for claim in claims})
    previous = None
    for node in claims:
        node.depends_on.extend(_parents(node, previous, live))
        previous = node.number
    return claims


def _cites(claim: TreeClaim, number: int) -> bool:
    return any(low <= number <= high for ref in claim.references for low, high in ref.ranges)


def _parents(claim: TreeClaim, previous: int | None, live: list[int]) -> list[int]:
    named: set[int] = set()
    ranges: set[tuple[int, int]] = set()
    for reference in claim.references:
        named.update(low for low, high in reference.ranges if low == high)
        ranges.update((low, high) for low, high in reference.ranges if low < high)
        if reference.earlier:
            last = claim.number - 1 if previous is None else previous
            ranges.add((1 if reference.earlier == "all" else last, last))
    for low, high in ranges:
        # "Claims 1 to 20" in claim 8 means those before it; only a whole range points forward.
        top = min(high, claim.number - 1) if low < claim.number and previous else high
        among = live[bisect_left(live, low) : bisect_right(live, top)] if previous else []
        named.update(among or range(low, top + 1))
    if named == {claim.number} and previous is not None:
        # A claim that cites itself has a misprint; the claim before it is the likeliest parent.
        return [previous]
    return sorted(named - {0, claim.number})


def inherited(claims: Sequence[Claim], number: int) -> list[Claim]:
    """The claims whose limitations claim `number` has: root first, ending with itself.

    Of several parents, the lowest-numbered live one is followed, as a rule the broadest.
    """
    by_number = {claim.number: claim for claim in reversed(claims)}
    if number not in by_number:
        listed = f"Choose from {min(by_number)} to {max(by_number)}." if claims else "It has none."
        raise NotFoundError(f"The patent has no live claim {number}. {listed}")
    chain = [by_number.pop(number)]
    while parents := [parent for parent in chain[-1].depends_on if parent in by_number]:
        chain.append(by_number.pop(parents[0]))
    return chain[::-1]


def limitations(claim: Claim) -> list[Element]:
    """The elements that say something of their own: all but "The method" and "of claim 1"."""
    references = {(span.start, span.end) for span in claim.spans if span.label == "CLAIM_REF"}
    own = [element for element in claim.elements if (element.start, element.end) not in references]
    restates_parent = len(own) > 1 and own[1] is not claim.elements[1]
    if restates_parent and _NEW_SUBJECT.match(claim.text, own[0].start, own[0].end):
        return own
    return own[1:] if restates_parent else own


def dependents_of_roots(claims: Sequence[Claim]) -> dict[int, list[int]]:
    """For the place of each independent claim, the places of all the claims under it."""
    roots = [place for place, claim in enumerate(claims) if not claim.depends_on]
    # A bit for each root, so that "any preceding claim" stays cheap.
    masks = dict.fromkeys(range(len(claims)), 0) | {place: 1 << n for n, place in enumerate(roots)}
    by_number: dict[int, int] = {}
    points_forward = any(c.depends_on and c.depends_on[-1] > c.number for c in claims)
    for _ in range(3 if points_forward else 1):
        for place, claim in enumerate(claims):
            for parent in claim.depends_on:
                masks[place] |= by_number.get(parent, 0)
            by_number[claim.number] = masks[place]
    dependents: dict[int, list[int]] = {place: [] for place in roots}
    for place, mask in masks.items():
        while mask and place not in dependents:
            dependents[roots[mask.bit_length() - 1]].append(place)
            mask ^= 1 << (mask.bit_length() - 1)
    return dependents
