"""Turns the values that people type into those that the stores index."""

import re
import unicodedata
from collections.abc import Sequence
from functools import reduce
from itertools import product

from claimscope.classes import canonical_class
from claimscope.conditions import AnyOf, KeywordField, MayBeDated, Near, Positional, Word
from claimscope.dates import days, parse_date
from claimscope.errors import InputError, LimitError
from claimscope.numbers import canonical_number, split_number, without_kind
from claimscope.records import DateField

MAX_PHRASE_WORDS = 60
MAX_WILDCARDS = 10
# "John Smith" also finds "John A. B. Smith".
NAME_DISTANCE = 3
MAX_NAME_WORDS = 6

_PATTERN = re.compile(r"(?:\$[1-9](?!\d)|[^\W_]|[*?$])+")
_UP_TO = re.compile(r"\$([1-9])(?!\d)")
_WHOLE_BRANCH = re.compile(r"(?:/00)?/low$|/?[*$]$", re.IGNORECASE)
_USUAL_CODES = {"UK": "GB", "PCT": "WO"}


def phrase(text: str, distance: int = 1) -> Positional:
    return _in_order(_words(text), distance)


def person(text: str) -> Positional:
    """Offices write given names first or last, and with or without initials."""
    words = _words(text)
    turns = range(len(words) if len(words) <= MAX_NAME_WORDS else 1)
    return either([_in_order(words[at:] + words[:at], NAME_DISTANCE) for at in turns])


def either(options: Sequence[Positional]) -> Positional:
    return AnyOf(tuple(options)) if options[1:] else options[0]


def keyword(field: KeywordField, text: str) -> str:
    text = text.strip()
    if field == "number":
        number = canonical_number(text)
        return number if split_number(number)[2] else without_kind(number)
    if field in ("ipc", "cpc"):
        return _class(field, text)
    code = text.upper()
    if field == "kind":
        if not re.fullmatch(r"[A-Z][0-9]?", code):
            raise InputError(f'"{text[:40]}" is not a kind code. Write one such as B2, or B.')
        return code
    code = _USUAL_CODES.get(code, code)
    if not re.fullmatch(r"[A-Z]{2}", code):
        raise InputError(f'"{text[:40]}" is not a country code. Write one such as US, EP or WO.')
    return code


def date_range(field: DateField, start: str | None, end: str | None) -> MayBeDated:
    for given in filter(None, (start, end)):
        # In a file these stand for a missing date; here they would lift the limit.
        if any(map(str.isalpha, given)) and not parse_date(given):
            raise InputError(f'"{given[:40]}" is not a date. Write it as YYYY-MM-DD.')
    first, last = days(parse_date(start or ""))[0], days(parse_date(end or ""))[1]
    if first > last:
        raise InputError(f"The range from {start} to {end} ends before it starts. Swap the dates.")
    return MayBeDated(field, first, last)


def _class(field: KeywordField, text: str) -> str:
    branch = _WHOLE_BRANCH.sub("", text)
    code = canonical_class(branch)
    is_truncated = branch != text or re.search(r"[*?$]", branch)
    if code and "/" in code and is_truncated:
        raise InputError(
            f"A subgroup cannot be truncated. List the subgroups, or write "
            f"{code.partition('/')[0]} for the whole main group."
        )
    if code is None:
        raise InputError(
            f'"{text[:40]}" is not a symbol of the {field.upper()}. '
            "Write one such as A61B, A61B 8 or A61B 8/06."
        )
    return code


def _words(text: str) -> list[Positional]:
    patterns = _PATTERN.findall(unicodedata.normalize("NFC", text).lower())
    if not patterns:
        raise InputError(f'"{text[:40]}" has no letter or digit to search for. Remove it.')
    if len(patterns) > MAX_PHRASE_WORDS:
        raise LimitError(f"A phrase may have {MAX_PHRASE_WORDS} words at most. Shorten it.")
    return [_word(pattern) for pattern in patterns]


def _word(pattern: str) -> Positional:
    """`$` is `*`, and `$2` stands for up to two characters."""
    pieces = _UP_TO.split(pattern)
    if not re.search(r"[^*?$]", "".join(pieces[::2])):
        raise InputError("A wildcard needs a letter or digit beside it, as in connect*.")
    if len(re.findall(r"[*?$]", pattern)) > MAX_WILDCARDS or len(pieces) > 3:
        raise LimitError(
            f"A word may have {MAX_WILDCARDS} wildcards and one $n at most. Spell more of it out."
        )
    choices = [
        ["?" * n for n in range(int(piece) + 1)] if at % 2 else [piece]
        for at, piece in enumerate(pieces)
    ]
    return either([Word(re.sub(r"[*$]+", "*", "".join(parts))) for parts in product(*choices)])


def _in_order(words: list[Positional], distance: int) -> Positional:
    return reduce(lambda left, right: Near(left, right, distance, ordered=True), words)
