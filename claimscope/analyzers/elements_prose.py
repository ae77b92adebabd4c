"""Elements of text that is no claim, such as an abstract or a product description."""

import re

from claimscope.analyzers.claim_text import ClaimText
from claimscope.analyzers.elements import Segment
from claimscope.analyzers.segment_marks import MarkedClaim, possible_cuts

_SENTENCE_END = re.compile(
    r"(?<!\b[A-Za-z])(?<!\b(?:[Ff]ig|FIG|etc|[Ee]qn))(?<!\b(?:[Nn]o|wt|vs|ca))(?<!\bapprox)"
    r"[.!?]\s+(?=[A-Z(\"“])|\n[ \t\r]*+(?:\n|(?=(?:[-*•–]|\d{1,2}[.)])\s))"
    r"|(?<=[a-z]{4})[.!?]\s+(?=[a-z])"
)
_BULLET = re.compile(r"(?:[-*•–]|\d{1,2} [.)]) ")
_CLAUSE = re.compile(
    r"(?:and|or|but|while|where\w*|which|whose|so that|such that|thereby|each|said|the|an?"
    r"|comprising|including|having) "
)
_SHORTEST_CLAUSE = 6
_LONG_CLAUSE = 25


def sentence_starts(text: ClaimText) -> list[int]:
    """The first token of each sentence or list item."""
    ends = iter([match.end() for match in _SENTENCE_END.finditer(text.text)])
    starts, boundary = [], 0
    for token in range(text.body, len(text.words)):
        if text.starts[token] >= boundary:
            starts.append(token)
            boundary = next((end for end in ends if end > text.starts[token]), len(text.text))
    return starts


def prose_segments(marked: MarkedClaim) -> list[Segment]:
    """A sentence's first clause has level 1, and its further clauses level 2."""
    text, words = marked.text, marked.text.words
    possible = set(possible_cuts(marked))
    starts = sentence_starts(text)
    parts = []
    for start, stop in zip(starts, [*starts[1:], len(words)], strict=True):
        if bullet := text.match(_BULLET, start):
            start += bullet[0].count(" ")
        cuts = [start]
        for token in range(start + _SHORTEST_CLAUSE, stop - _SHORTEST_CLAUSE + 1):
            length, before = token - cuts[-1], words[token - 1]
            if token not in possible or length < _SHORTEST_CLAUSE:
                continue
            is_due = before == "," or length > _LONG_CLAUSE or words[token].startswith("where")
            if before in ";:" or (is_due and text.match(_CLAUSE, token)):
                cuts.append(token)
        for first, end in zip(cuts, [*cuts[1:], stop], strict=True):
            while end > first and words[end - 1] in ",.:;!?":
                end -= 1
            if any(map(str.isalnum, words[first:end])):
                parts.append(Segment(first, end, 1 if first == start else 2))
    return parts
