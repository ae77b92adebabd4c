"""Page furniture: running headers, page numbers and margin line numbers.

Furniture is blanked, not cut, so that offsets still count characters of the original text.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

BLANK = "\0"
MAX_HEADER_LENGTH = 100
LINES_A_NUMBER = 5

_LINE = re.compile(r"[^\n\f]+")
_PROSE = re.compile(r"^[a-z]+[ ,;.]|(?: [a-z]+,?){4}|[;,]$")
_DIGITS = re.compile(r"\d+")
_ALWAYS_FURNITURE = re.compile(
    r"""[-–—(\[]? \s? \d{1,4} (?:\s\d{1,3})? \s? [-–—)\]]?
    | (?:page|sheet) \s \d+ (?:\s?(?:of|/)\s?\d+)? | \d{1,3}\s?/\s?\d{1,3}
    | (?:substitute|amended|rectified) \s sheet .{0,30}
    | (?:(?:attorney|atty\.?)\s)? docket \s no\b .{0,30}
    | (?:[*k]\s){3,5}[*k]""",
    re.IGNORECASE | re.VERBOSE,
)
_PRINTED_NUMBERS = re.compile(
    r"""(?:\(\d+\)\s)? (?:U\.S\.\sPatent\s.{0,40}|Patent\sApplication\sPublication\s.{0,40})?
    (?:\s?(?:(?:US|EP|WO|JP|CN|KR|DE|GB|FR|CA|AU)\s?\d[\d\s,/-]{5,16}(?:[ABCU][\dlI]?)?
            |PCT/[A-Z]{2}\d{2,4}/\d{5,6})){1,2}
    (?:\s[A-Z][a-z]{2}\.?\s\d\d?,\s?\d{4}|\s\d{4}\.\d\d?\.\d\d?)?""",
    re.VERBOSE,
)
_LEADING_NUMBER = re.compile(r"\s*(\d{1,4})(?=\s)")
_TRAILING_NUMBER = re.compile(r"(?<=\s)(\d{1,4})\s{0,20}$")
_RUN_IN_NUMBER = re.compile(
    r"(?<!\S)(?<!claim )(?<!FIG\. )([1-6]?[05])(?= (?!wt|%|to \d|[mcnµμ]m\b|°))"
)

Place = tuple[int, int]


def blank_furniture(text: str) -> str:
    lines = list(_LINE.finditer(text))
    places = [*_headers(text, lines), *_margin_numbers(lines)]
    if len(text) > 200 * len(lines):
        places += _run_in_numbers(text)
    pieces, done = [], 0
    for start, end in sorted(places):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], BLANK * (end - start)]
            done = end
    return "".join([*pieces, text[done:]])


def _headers(text: str, lines: list[re.Match[str]]) -> Iterator[Place]:
    """Short lines that are furniture by their form, or that come back page after page."""
    filled = [line for line in lines if not line[0].isspace()]
    repeats = defaultdict(list)
    for place, line in enumerate(filled):
        words = " ".join(line[0].split())
        if len(words) > MAX_HEADER_LENGTH:
            continue
        if _ALWAYS_FURNITURE.fullmatch(words) or _PRINTED_NUMBERS.fullmatch(words):
            yield line.span()
        elif not _PROSE.search(words):
            repeats[_DIGITS.sub("0", words)].append(place)
    pages = text.count("\f") + 1
    edges = _page_edges(text, filled)
    for places in repeats.values():
        at_edges = [place for place in places if place in edges]
        if len(at_edges) >= max(3, pages / 4) or len(at_edges) == pages == 2:
            yield from (filled[place].span() for place in at_edges)
        elif _once_a_page(places, len(filled)):
            yield from (filled[place].span() for place in places)


def _page_edges(text: str, lines: list[re.Match[str]]) -> set[int]:
    edges = {0, 1, len(lines) - 1} if "\f" in text else set()
    for place, (line, following) in enumerate(pairwise(lines)):
        if "\f" in text[line.end() : following.start()]:
            edges.update(range(place - 1, place + 4))
    return edges


def _once_a_page(places: list[int], lines: int) -> bool:
    if len(places) < 3:
        return False
    gaps = [after - before for before, after in pairwise(places)]
    page = median(gaps)
    even = sum(abs(gap - page) <= page / 4 for gap in gaps)
    return 15 <= page <= 150 and even >= 0.7 * len(gaps) and (len(places) + 2) * page >= 0.8 * lines


def _margin_numbers(lines: list[re.Match[str]]) -> Iterator[Place]:
    """Numbers at one end of the lines that grow as the lines go by."""
    filled = [line for line in lines if not line[0].isspace()]
    for leading, find in ((True, _LEADING_NUMBER.match), (False, _TRAILING_NUMBER.search)):
        found = {place: number for place, line in enumerate(filled) if (number := find(line[0]))}
        values = {place: int(number[1]) for place, number in found.items()}
        # A number that only happens to open a line stands further in than the margin's.
        indents = {place: number.start(1) * leading for place, number in found.items()}
        pairs = [(a, b) for a, b in _counting_pairs(values) if abs(indents[a] - indents[b]) <= 2]
        counting = {place for pair in pairs for place in pair}
        # Tables count too, but only here and there.
        if len(counting) >= max(2, len(filled) / (5 * LINES_A_NUMBER)):
            alone = {p for p, number in found.items() if _is_lone_line_number(number, p, counting)}
            for place in counting | alone:
                offset = filled[place].start()
                yield offset + found[place].start(1), offset + found[place].end(1)


def _counting_pairs(values: dict[int, int]) -> Iterator[Place]:
    every_line = [p for p, value in values.items() if values.get(p + 1) == value + 1]
    if len(every_line) > max(10, max(values, default=0) / 2):
        yield from ((place, place + 1) for place in every_line)
    for place, value in values.items():
        if value % LINES_A_NUMBER == 0:
            # Blank lines may be counted, and headings may not.
            for distance in (5, 4, 6, 3, 7, 2, 8):
                if values.get(place + distance) == value + LINES_A_NUMBER:
                    yield place, place + distance
                    break


def _is_lone_line_number(number: re.Match[str], place: int, counting: set[int]) -> bool:
    """One whose neighbours OCR has lost. It stands further out than a number in the text."""
    crowded = any(near in counting for near in range(place - 3, place + 4))
    set_apart = number.string.startswith("  ", number.end(1)) or number.start(1) == 0
    return int(number[1]) in range(5, 70, LINES_A_NUMBER) and set_apart and not crowded


def _run_in_numbers(text: str) -> list[Place]:
    """Line numbers left inside text whose lines were joined: 5, 10, 15... at even distances.

    Reference numerals count in fives too, so these must run through most of the text.
    """
    runs: list[list[re.Match[str]]] = []
    open_runs: dict[int, list[re.Match[str]]] = {}
    for number in _RUN_IN_NUMBER.finditer(text):
        value = int(number[1])
        earlier = open_runs.get(value - LINES_A_NUMBER)
        if value == LINES_A_NUMBER:
            waiting = open_runs.get(value)
            if not waiting or number.start() - waiting[0].start() > 120:
                open_runs[value] = [number]
                runs.append(open_runs[value])
        elif earlier and 120 <= number.start() - earlier[-1].start() <= 520:
            earlier.append(number)
            open_runs[value] = open_runs.pop(value - LINES_A_NUMBER)
    runs = [run for run in runs if len(run) >= 4]
    if sum(run[-1].start() - run[0].start() for run in runs) < len(text) / 2:
        return []
    return [number.span() for run in runs for number in run]
