"""The passages that a claim element is compared with."""

import re
from collections.abc import Iterator

import msgspec

from claimscope.analyzers.claim_tree import limitations
from claimscope.records import Analysis, Passage, Patent, Section

# In characters. Sources that break a line at each sentence would triple the vectors if left so.
JOIN_BELOW = 280
SPLIT_ABOVE = 900
_SENTENCE_END = re.compile(r"[.;?!]\s+(?=[A-Z(\[])|\n\s*")
_PRINTED = re.compile(r"\[(0\d{3,4}|\d{4}(?=\] +[A-Z]))\]")
_NEARBY = 8
_SPACE = re.compile(r"\s+")


class Extent(msgspec.Struct, frozen=True):
    """Where a passage lies, as in `Passage`, without its text."""

    section: Section
    item: int
    last_item: int
    start: int
    end: int


def extents(patent: Patent, analysis: Analysis) -> list[Extent]:
    """Title and abstract (always, even if empty), claim elements, then the description."""
    found = [
        Extent("title", 0, 0, 0, len(patent.title)),
        Extent("abstract", 0, 0, 0, len(patent.abstract)),
    ]
    for place, claim in enumerate(analysis.claims):
        spans = [(e.start, e.end) for e in limitations(claim)] or [(0, len(claim.text))]
        found += [Extent("claim", place, place, start, end) for start, end in spans]
    found += _description_extents(patent.description)
    return found


def quote(patent: Patent, analysis: Analysis, extent: Extent) -> Passage:
    section, item, last_item, start, end = msgspec.structs.astuple(extent)
    if section == "claim":
        claim = analysis.claims[item]
        text, place = claim.text[start:end], f"claim {claim.number}"
        return Passage(section, claim.number, claim.number, start, end, place, text)
    if section != "description":
        return Passage(section, 0, 0, start, end, section, getattr(patent, section)[start:end])
    joined = "\n".join(patent.description[item : last_item + 1])
    text = joined[start : len(joined) - len(patent.description[last_item]) + end]
    return Passage(section, item, last_item, start, end, _paragraph_name(patent, item), text)


def single_items(patent: Patent, extent: Extent) -> list[Extent]:
    """A joined passage as its paragraphs, since a quote must have one place."""
    if extent.item == extent.last_item:
        return [extent]
    items = range(extent.item, extent.last_item + 1)
    return [Extent("description", i, i, 0, len(patent.description[i])) for i in items]


def _paragraph_name(patent: Patent, item: int) -> str:
    """Printed numbers stand in brackets. Where there are none, paragraphs are counted from 1."""
    if own := _printed_number(patent, item):
        return f"[{own}]"
    for earlier in range(item - 1, max(item - _NEARBY, -1), -1):
        if number := _printed_number(patent, earlier):
            return f"after [{number}]"
    return f"paragraph {item + 1}"


def _printed_number(patent: Patent, item: int) -> str:
    """Some sources leave it at the start of the paragraph's text."""
    if item < len(patent.paragraph_numbers):
        return patent.paragraph_numbers[item]
    text = patent.description[item]
    return match[1] if text[:1] == "[" and (match := _PRINTED.match(text)) else ""


def _description_extents(description: list[str]) -> Iterator[Extent]:
    item = 0
    while item < len(description):
        last, length = item, len(description[item])
        if length > SPLIT_ABOVE:
            yield from (Extent("description", item, item, *s) for s in _pieces(description[item]))
        else:
            while length < JOIN_BELOW and last + 1 < len(description):
                length += len(description[last + 1])
                if length > SPLIT_ABOVE:
                    break
                last += 1
            yield Extent("description", item, last, 0, len(description[last]))
        item = last + 1


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    """Cut at a sentence end, or failing that between words."""
    start = 0
    while len(text) - start > SPLIT_ABOVE:
        low = start + SPLIT_ABOVE // 2
        high = min(start + SPLIT_ABOVE, len(text) - JOIN_BELOW // 2)
        gap = _SENTENCE_END.search(text, low, high) or _SPACE.search(text, low, high)
        following = gap.end() if gap else high
        yield start, start + len(text[start:following].rstrip())
        start = following
    yield start, len(text)
