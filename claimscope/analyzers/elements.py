"""From the places where a claim's requirements start to its spans and elements."""

from typing import NamedTuple

from claimscope.analyzers.segment_marks import MarkedClaim
from claimscope.records import Element, Span


class Cut(NamedTuple):
    """A requirement starts at this token."""

    token: int
    level: int


class Segment(NamedTuple):
    start: int
    end: int
    level: int


def segments(claim: MarkedClaim, cuts: list[Cut]) -> list[Segment]:
    """The preamble and each requirement, in tokens. A closing semicolon stays; a comma does not."""
    words = claim.text.words
    opening = [Cut(claim.opening.start, 1)] if claim.opening else []
    starts = [Cut(claim.text.body, 0), *opening, *cuts]
    ends = [*(cut.token for cut in starts[1:]), len(words)]
    found = []
    for (start, level), end in zip(starts, ends, strict=True):
        is_head = level == 0 or (claim.opening and level == 1)
        dropped = ",.:;" if is_head or end == len(words) else ",."
        while end > start and words[end - 1] in dropped:
            end -= 1
        if end > start:
            found.append(Segment(start, end, level))
    return found


def elements_of(claim: MarkedClaim, parts: list[Segment]) -> list[Element]:
    """An element's parent is the nearest one before it of a lower level."""
    elements: list[Element] = []
    above: list[int] = []
    for start, end, level in parts:
        while above and elements[above[-1]].level >= level:
            above.pop()
        parent = above[-1] if above else None
        above.append(len(elements))
        elements.append(Element(claim.text.starts[start], claim.text.ends[end - 1], level, parent))
    return elements


def spans_of(claim: MarkedClaim, parts: list[Segment]) -> list[Span]:
    """The structural view, in text order, an outer span before those inside it."""
    text = claim.text
    spans = [Span(text.prefix.start, text.prefix.end, "CLAIM_NUM")] if text.prefix else []
    for start, end, level in parts:
        spans.append(text.span(start, end, f"REQT[{level}]" if level else "INVENTION"))
    for reference in claim.references:
        spans.append(text.span(reference.start, reference.end, "CLAIM_REF"))
        spans.append(text.span(reference.numbers_start, reference.end, "CLAIM_REF_NUM"))
    spans.extend(text.span(start, end, "FIGURE_REF") for start, end in claim.figures)
    return sorted(spans, key=lambda span: (span.start, -span.end))
