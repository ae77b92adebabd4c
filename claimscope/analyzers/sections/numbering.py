"""Finds claim numbers in noisy text: the best run of rising numbers."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from claimscope.analyzers.claim_numbers import ocr_number
from claimscope.analyzers.sections.headings import section_headed
from claimscope.analyzers.sections.sentences import Sentence, tidy

_NUMBER = re.compile(
    r"(?<![^\s\0])(?:(?:Claim|CLAIM)[ \0]+)?([1-9]\d{0,2}|(?:[lI][\dO]?|\dO)(?=\.))"
    r"(?:\.?[ ]?[-–][ ]?(\d{1,3}))?(?:[ ]?([.):,])(?=[\s\0]|[A-Z][a-z ])|(?=[ \0]+[A-Z]))"
)
_CITES = re.compile(r"(?:claims?|figs?\.?|figure|no\.?)$", re.IGNORECASE)
_GOES_ON = re.compile(r"\b(?:or|and|to|of|formula)$")
_OPENING = re.compile(r"[\s\0]*(?:An?|The|Use|Method|Process|In|\((?i:cancel|original|new))\b")
MAX_SKIP = 4
# Few claims are longer, and a "1." that far back is more often a heading or a list's item.
MAX_LENGTH = 60_000


class ClaimStart(NamedTuple):
    offset: int
    first: int
    last: int
    bracketed: bool
    score: float


def claim_run(text: str, sentences: Sequence[Sentence]) -> list[ClaimStart]:
    """The run under the last heading of claims that has one, else the best in the whole text."""
    headings = [sentence for sentence in sentences if section_headed(sentence.text) == "claims"]
    for heading in reversed(headings[-3:]):
        run = claim_starts(text, heading.end, len(text))
        if run and len(text[heading.end : run[0].offset].split()) < 5:
            return run
    return claim_starts(text, 0, len(text))


def claim_starts(text: str, start: int, end: int) -> list[ClaimStart]:
    """Of two equally good runs the later wins, as claims follow lists of embodiments."""
    candidates = [c for m in _NUMBER.finditer(text, start, end) if (c := _candidate(text, m))]
    totals: list[float] = []
    before: list[int | None] = []
    # Steps "1)" inside a claim "1." make runs of their own.
    best_ending_with: dict[tuple[int, bool], int] = {}
    for place, candidate in enumerate(candidates):
        at_the_start = candidate.offset - start < 200 and not tidy(text[start : candidate.offset])
        opening = 5 if at_the_start else 0 if candidate.first == 1 else -2
        options: list[tuple[float, int | None]] = [(opening, None)]
        for skip, bracketed in product(range(MAX_SKIP), (False, True)):
            earlier = best_ending_with.get((candidate.first - 1 - skip, bracketed))
            if earlier is not None and candidate.offset - candidates[earlier].offset < MAX_LENGTH:
                cost = 1.5 * skip + 6 * (bracketed != candidate.bracketed)
                options.append((totals[earlier] - cost, earlier))
        total, previous = max(options, key=lambda option: option[0])
        totals.append(total + candidate.score)
        before.append(previous)
        rival = best_ending_with.get((candidate.last, candidate.bracketed))
        if rival is None or totals[place] >= totals[rival]:
            best_ending_with[candidate.last, candidate.bracketed] = place
    link = max(reversed(range(len(totals))), key=totals.__getitem__, default=None)
    run: list[ClaimStart] = []
    while link is not None and (run or totals[link] > 0):
        run.append(candidates[link])
        link = before[link]
    return run[::-1]


def _candidate(text: str, number: re.Match[str]) -> ClaimStart | None:
    offset = number.start()
    lead = text[max(0, offset - 200) : offset]
    words = lead.rstrip(" \t\n\f\0")
    line = lead.rpartition("\n")[2]
    # OCR leaves the remains of a margin number, such as ".5", before the claim's own.
    opens_line = len(line.strip(" \t\f\0")) <= 2
    after_stop = not words or words.endswith((".", ":", ":-", ".”", '."', ")"))
    opening = bool(_OPENING.match(text, number.end()))
    capital = text[number.end() : number.end() + 20].lstrip(" \t\n\0")[:1].isupper()
    score = opens_line + after_stop + opening + capital + (number[3] == ".") - 2.5
    score -= 2 * bool(_CITES.search(words[-8:])) + 2 * (number[3] == ",")
    score -= bool(_GOES_ON.search(words[-8:]))
    first = ocr_number(number[1])
    last = int(number[2] or first)
    # A doubtful number is kept, as it may fill a gap in a run.
    if score < -0.5 or last < first:
        return None
    return ClaimStart(offset, first, last, number[3] == ")", score)
