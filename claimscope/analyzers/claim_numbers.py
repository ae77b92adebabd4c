"""Printed claim numbers: reading them, telling cancelled claims, splitting a run of claims."""

import re
from typing import NamedTuple

ROMAN_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")

_HEADING = (
    r"(?:(?:patent\s+)?claims\s*(?:\(\s*\d+\s*\))?|what\s+(?:is\s+claimed|(?:I|we)\s+claim)(?:\s+is)?"
    r"|(?:I|we)\s+claim|the\s+invention\s+claimed\s+is|it\s+is\s+claimed)\s*[:.]?\s*"
)
_THROUGH = r"(?:[-–—]|to\b|through\b)"
_PREFIX = re.compile(
    rf"""\s*+(?:{_HEADING})?
    (?P<label>(?:[(\[【]\s*+)?(?P<word>(?:claims?|請求項)\s*+)?
      (?P<first>\d{{1,4}}(?!\d)|(?-i:[lI][\dlO]?|\d[lO])(?=\s*+\.\s))
      (?:\s*+(?:\.\s*+)?{_THROUGH}\s*+(?P<last>\d{{1,4}})(?=\s*+[.):]?\s*+[(\[]?\s*+(?:canc|del)))?
      (?P<mark>\s*+(?:[)\]】](?:\s*+\.)?|[.:．、](?!\d)|[-–](?=\s)))?)""",
    re.IGNORECASE | re.VERBOSE,
)
_OPENS_CLAIM = re.compile(r"\s+(?:(?:An?|The)\s|(?:Method|Process|Use|Apparatus|Device|System)\b)")
_STATUS = re.compile(
    r"\s*+[(\[]\s*+(?:(?:currently|previously|once|twice|withdrawn)[\s,-]++){0,2}"
    r"(?:amended|presented|original|new|withdrawn|allowed|added)\s*+[)\]](?:\s*+[.:])?",
    re.IGNORECASE,
)
_CANCELLED = re.compile(
    r"[\W\d_]*+(?:(?:and|to|through|claims?|is|are)\b[\W\d_]*+)*+"
    r"(?:cancell?ed|cancel|deleted|gestrichen|entfällt|supprimée?s?|annulée?s?)"
    r"(?:\s*+[)\]]|(?:\s+without\s+prejudice)?\W*+$)",
    re.IGNORECASE,
)
_NEXT_CLAIM = re.compile(
    r"(?<!\S)(?:Claim\s+)?[(\[]?(?P<number>\d{1,4})(?:\s?\.?\s?[-–]\s?(?P<last>\d{1,4}))?"
    r"\s?(?P<mark>[.):\]])\s*+(?=[A-ZÀ-Þ(\[])"
)
_CITES_A_NUMBER = re.compile(r"\b(?:claims?|figs?|figure|no|step|or|to|and)\W{0,3}$", re.IGNORECASE)
_OCR_DIGITS = str.maketrans("lIiOo", "11100")
# A line may skip this many numbers, as when a user pastes only the independent claims.
_MAX_GAP = 100


class NumberPrefix(NamedTuple):
    """`last` is above `first` for a cancelled range. The claim's wording starts at `body`."""

    first: int
    last: int
    start: int
    end: int
    body: int


def ocr_number(digits: str) -> int:
    """A number in which OCR may have read 1 as l or I, and 0 as O."""
    return int(digits.translate(_OCR_DIGITS))


def number_prefix(text: str) -> NumberPrefix | None:
    """The number that opens a claim: "1.", "1 .", "1)", "Claim 1:", "1-18.", "1 A method"."""
    match = _PREFIX.match(text)
    if not match:
        return None
    end = match.end()
    if not (match["mark"] or _OPENS_CLAIM.match(text, end) or _CANCELLED.match(text, end)):
        return None
    first = ocr_number(match["first"])
    status = _STATUS.match(text, end)
    last = max(first, int(match["last"] or 0))
    return NumberPrefix(first, last, match.start("label"), end, status.end() if status else end)


def is_cancelled(text: str) -> bool:
    """True of "3. (canceled)", "1-18. (Cancelled)", "Claims 2 to 4 deleted" and a bare number."""
    prefix = number_prefix(text)
    body = prefix.body if prefix else 0
    return bool(_CANCELLED.match(text, body)) or not any(map(str.isalnum, text[body:]))


def split_claims(text: str) -> list[str]:
    """Cut a run of numbered claims apart. Text with no such run comes back whole, as one item."""
    prefix = number_prefix(text)
    previous, searched = (prefix.last, prefix.end) if prefix else (1, 1)
    starts = [0]
    for match in _NEXT_CLAIM.finditer(text, searched):
        if _starts_claim(text, match, previous, numbered=prefix is not None):
            starts.append(match.start())
            previous = int(match["last"] or match["number"])
    if len(starts) == 1:
        return [text]
    pieces = (text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))
    return [piece.strip() for piece in pieces if piece.strip()]


def _starts_claim(text: str, match: re.Match[str], previous: int, numbered: bool) -> bool:
    before = text[max(0, match.start() - 24) : match.start()]
    ending = before.rstrip()
    step = int(match["number"]) - previous
    if ending.endswith((":", ";", ",")) or _CITES_A_NUMBER.search(ending):
        return False
    after_stop = ending.endswith((".", "。")) or ending.lower().endswith(("ed)", "ed]"))
    on_new_line = "\n" in before[len(ending) :]
    opens = bool(_OPENS_CLAIM.match(" " + text[match.end() : match.end() + 12]))
    if step == 1 and numbered and (after_stop or (match["mark"] == "." and (opens or on_new_line))):
        return True
    return 0 <= step <= _MAX_GAP and after_stop and (opens or (on_new_line and numbered))
