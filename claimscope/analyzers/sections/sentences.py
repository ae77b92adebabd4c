"""Sentences and headings, the units that the segmenter labels."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import islice, pairwise
from typing import NamedTuple

from claimscope.analyzers.sections.furniture import BLANK
from claimscope.analyzers.sections.headings import CLAIM_STATEMENT, section_headed
from claimscope.errors import LimitError

PARAGRAPH_NUMBER = re.compile(
    r"(?:[\[【]|\((?=0))\s?([\dOo]{4,5}|(?<=\[)\d{1,3})\s?[\]】)]\.?|(0\d{3})\.? "
)
_LINE = re.compile(r"[^\n\f]*[\n\f]?")
MAX_SENTENCES = 100_000
MAX_SENTENCE_LENGTH = 10_000
_NOT_SPACE = re.compile(r"[^\s\0]")
_ENDED = re.compile(r"[.:!?。][\"'”’)\]]?$")
_ITEM = re.compile(r"(?:Claim )?\d{1,3} ?[.)](?: |[A-Z])|【")
_ABBREVIATION = re.compile(
    r"(?:\b(?:figs?|nos?|pat|ser|appl?|pub|al|vs|vol|pp?|inc|corp|co|ltd|eq|ref|approx|ca|cf"
    r"|st|dr|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|e\.g|i\.e|u\.s|u\.s\.c)"
    r"|^(?:claim )?\d{1,3}(?:-\d{1,3})? ?)\.$",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?][\"”’)\]]?(?=[\s\0]+[A-Z\d\[(“\"])|:(?=[\s\0]+1 ?\. )")
# A heading that runs into the text after it, or the text before it.
_RUN_IN_HEADING = re.compile(
    rf"(?:(?i:{CLAIM_STATEMENT}):-?|(?:TITLE(?: OF(?: THE)? INVENTION)?:?|Title:)"
    r"|ABSTRACT(?: OF THE (?:DISCLOSURE|INVENTION))?:?|CLAIMS:?|DESCRIPTION:?(?! OF)"
    r"|Claims \(\d+\)|(?:Abstract|Claims|Description)(?::|(?= [A-Z\d\[]))"
    r"|[A-Z][A-Z\d,/()&-]+(?: (?!ABSTRACT)[A-Z\d,/()&-]+){1,30}?"
    r"(?= (?:A [a-z]|[A-Z][a-z]|\[0|1\. ))"
    r"|(?:BACKGROUND|SUMMARY|FIELD)(?= (?:A [a-z]|[A-Z][a-z]|\[0)))(?= \S)"
)
_TITLE_END = re.compile(
    r"(?<=[\w)]) (?=ABSTRACT|Abstract|BACKGROUND|DESCRIPTION|Description"
    r"|(?:An?|The|This|Disclosed|Provided|In) [a-z])"
)


class Gap(IntEnum):
    """What comes between a sentence and the one before."""

    SPACE = 0
    FULL_LINE = 1
    ROOM_LEFT = 2
    SHORT_LINE = 3
    BLANK_LINE = 4


class Sentence(NamedTuple):
    start: int
    end: int
    text: str
    gap: Gap


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    blank_before: bool
    indent: int


def split_sentences(text: str) -> list[Sentence]:
    """`text` has had its furniture blanked."""
    found = list(islice(_sentences(text), MAX_SENTENCES + 1))
    if len(found) > MAX_SENTENCES:
        raise LimitError(f"A patent may have {MAX_SENTENCES:,} sentences. Give one to a file.")
    return found


def _sentences(text: str) -> Iterator[Sentence]:
    lines = list(_lines(text))
    gaps = _gaps(lines)
    first = 0
    for place in range(1, len(lines) + 1):
        if place == len(lines) or _breaks(lines[place - 1], lines[place], gaps[place]):
            yield from _split(text, lines[first].start, lines[place - 1].end, gaps[first])
            first = place


def tidy(text: str) -> str:
    return " ".join(text.replace(BLANK, "").split())


def is_prose(text: str) -> bool:
    return sum(word.isalpha() and word.islower() for word in text.split()) >= 8


def _lines(text: str) -> Iterator[_Line]:
    blank = page_turned = False
    for line in _LINE.finditer(text):
        words = tidy(line[0])
        if words:
            indent = len(line[0]) - len(line[0].lstrip(" \t" + BLANK))
            yield _Line(line.start() + indent, line.end(), words, blank and not page_turned, indent)
            blank, page_turned = False, line[0].endswith("\f")
        else:
            blank = True
            page_turned |= BLANK in line[0] or "\f" in line[0]


def _gaps(lines: list[_Line]) -> list[Gap]:
    """The gap before each line."""
    open_lines = sorted(
        len(line.text)
        for line, following in pairwise(lines)
        if following.text[0].islower() and line.text[-1] not in ".;:,"
    )
    if len(open_lines) <= len(lines) / 10:
        return [Gap.BLANK_LINE if line.blank_before else Gap.SHORT_LINE for line in lines]
    width = open_lines[len(open_lines) * 9 // 10]
    double_spaced = sum(line.blank_before for line in lines) > 0.8 * len(lines)
    gaps = [Gap.SHORT_LINE]
    for line, following in pairwise(lines):
        if following.blank_before and not double_spaced:
            gaps.append(Gap.BLANK_LINE)
        elif len(line.text) < 0.7 * width or following.indent > line.indent + 3:
            gaps.append(Gap.SHORT_LINE)
        elif len(line.text) + len(following.text.partition(" ")[0]) < width:
            gaps.append(Gap.ROOM_LEFT)
        else:
            gaps.append(Gap.FULL_LINE)
    return gaps


def _breaks(line: _Line, following: _Line, gap: Gap) -> bool:
    """Whether a line's end is a sentence's or a heading's too."""
    if section_headed(line.text) or section_headed(following.text):
        return True
    if following.text[0].islower():
        return False
    if _ENDED.search(line.text[-2:]):
        return not _is_abbreviated(line.text)
    if gap >= Gap.SHORT_LINE or (following.text[0] in "[【" and _numbered(following.text)):
        return True
    heading_edge = line.text.isupper() != following.text.isupper()
    return heading_edge and (gap is Gap.ROOM_LEFT or line.text.isupper())


def _numbered(text: str) -> bool:
    return bool(PARAGRAPH_NUMBER.match(text) or _ITEM.match(text))


def _is_abbreviated(text: str) -> bool:
    return bool(_ABBREVIATION.search(text if len(text) < 12 else "_" + text[-11:]))


def _split(text: str, start: int, end: int, gap: Gap) -> Iterator[Sentence]:
    opens_text = start < 100 and not tidy(text[:start])
    while start < end:
        stop = _sentence_end(text, start, end)
        stop = _heading_end(text, start, stop, opens_text) or stop
        if words := tidy(text[start:stop]):
            yield Sentence(start, stop, words, gap)
        following = _NOT_SPACE.search(text, stop, end)
        start, gap, opens_text = following.start() if following else end, Gap.SPACE, False


def _sentence_end(text: str, start: int, end: int) -> int:
    """Text without any full stop is cut at a space, so that no sentence grows without limit."""
    limit = min(end, start + MAX_SENTENCE_LENGTH)
    for stop in _SENTENCE_END.finditer(text, start, limit):
        if not _is_abbreviated(text[max(start, stop.end() - 12) : stop.end()]):
            return stop.end()
    return limit if limit == end else max(text.rfind(" ", start + 1, limit), 0) or limit


def _heading_end(text: str, start: int, end: int, opens_text: bool) -> int | None:
    near = min(end, start + 250)
    heading = _RUN_IN_HEADING.match(text, start, near)
    if heading and not (heading[0].startswith("FIG") or section_headed(tidy(text[start:near]))):
        return heading.end()
    title = opens_text and _TITLE_END.search(text, start, near)
    return title.start() if title else None
