"""A Boolean query as a condition. docs/boolean.md describes the language."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast, get_args

from claimscope.conditions import (
    MAX_DISTANCE,
    MAX_SPAN,
    And,
    AnyOf,
    Condition,
    Keyword,
    KeywordField,
    MayBeDated,
    Near,
    Not,
    Or,
    Positional,
    Text,
    TextField,
    Word,
)
from claimscope.dates import FIRST_DAY, IN_ORDER, LAST_DAY
from claimscope.errors import InputError, LimitError
from claimscope.records import DateField
from claimscope.search_api import field_values
from claimscope.search_api.boolean_slips import refuse_slips
from claimscope.search_api.boolean_syntax import Node, syntax_tree
from claimscope.search_api.boolean_tokens import FIELDS, Token

MAX_CHARACTERS = 20_000
MAX_WORDS = 500
MAX_WORDS_IN_PROXIMITY = 100

_RANGE = re.compile(r"\[\s*(\S+)\s+to\s+(\S+)\s*\]|(.*?)\.\.(.*)", re.IGNORECASE)
_CLASS_SYMBOL = re.compile(r"[a-hy]\d\d[a-z] *\d{1,4}/", re.IGNORECASE)
_TEXT_FIELDS = set(get_args(TextField))


def parse_boolean(query: str) -> Condition:
    if len(query) > MAX_CHARACTERS:
        raise LimitError(f"A Boolean query may have {MAX_CHARACTERS:,} characters. Shorten it.")
    refuse_slips(query)
    condition = _condition(syntax_tree(query), None)
    if _word_count(condition) > MAX_WORDS:
        raise LimitError(f"A Boolean query may have {MAX_WORDS} words. Shorten it.")
    return condition


def _condition(node: Node, field: Token | None) -> Condition:
    if node.kind == "value":
        with _pointing_at(node.token):
            return _value(node.token, field)
    if node.kind == "field":
        _fields(node.token)
        return _condition(node.parts[0], node.token)
    parts = tuple(_condition(part, field) for part in node.parts)
    if node.kind == "near":
        return _near(node.token, *parts)
    if node.kind == "or":
        return _either(parts)
    return And(parts) if node.kind == "and" else Not(parts[0])


def _fields(token: Token | None) -> tuple[str, ...]:
    if token is None:
        return FIELDS["text"]
    codes = re.findall(r"[a-z_]+", token.text.lower())
    if unknown := [code for code in codes if code not in FIELDS]:
        raise token.error(
            f'"{unknown[0]}" is not a field. Use title, abstract, claims, description, assignee, '
            "inventor, ipc, cpc, number, country, kind, published, filed or priority."
        )
    fields = tuple(dict.fromkeys(field for code in codes for field in FIELDS[code]))
    if fields[1:] and not _TEXT_FIELDS.issuperset(fields):
        raise token.error("only text fields can be listed together. Join these with OR.")
    if re.search("[<>]", token.text) and fields[0] not in IN_ORDER:
        raise token.error("only dates can be compared with < or >. Use a colon.")
    return fields


def _value(token: Token, field: Token | None) -> Condition:
    fields = _fields(field)
    text = token.text[1:-1] if token.kind == "phrase" else token.text
    if field and fields[0] in IN_ORDER:
        return _dated(fields[0], re.sub("[^<>=]", "", field.text), text)
    if fields[0] not in _TEXT_FIELDS:
        name = cast(KeywordField, fields[0])
        # A comma lists values, except inside a number such as US 6,836,899.
        values = re.split(r",(?!\d)", text)
        return Keyword(name, tuple(field_values.keyword(name, value) for value in values))
    if token.kind == "word" and _CLASS_SYMBOL.match(text):
        raise InputError("A class needs its field, as in cpc:(A61B 8/06 OR A61B 8/12).")
    words = field_values.person(text) if fields == ("inventor",) else field_values.phrase(text)
    return Text(cast(tuple[TextField, ...], fields), words)


def _dated(field: DateField, comparison: str, text: str) -> MayBeDated:
    if match := _RANGE.fullmatch(text):
        if comparison.strip("="):
            raise InputError("A range takes no < or >. Write it as pd:2001..2005.")
        start, end = (date.strip("*") for date in match.groups() if date is not None)
        return field_values.date_range(field, start, end)
    dated = field_values.date_range(field, text, text)
    if dated.start == FIRST_DAY:
        raise InputError(f'"{text[:40]}" is not a date. Write it as YYYY-MM-DD.')
    # Days are only compared, so a neighbour such as 20010100 need not be in the calendar.
    first, last = {
        "<": (FIRST_DAY, dated.start - 1),
        "<=": (FIRST_DAY, dated.end),
        ">": (dated.end + 1, LAST_DAY),
        ">=": (dated.start, LAST_DAY),
    }.get(comparison, (dated.start, dated.end))
    return MayBeDated(field, first, last)


def _either(parts: tuple[Condition, ...]) -> Condition:
    """Alternatives in one field become one condition, which may then stand beside ADJ or NEAR."""
    texts = [part for part in parts if isinstance(part, Text)]
    if len(texts) == len(parts) and len({text.fields for text in texts}) == 1:
        return Text(texts[0].fields, AnyOf(tuple(text.words for text in texts)))
    keywords = [part for part in parts if isinstance(part, Keyword)]
    if len(keywords) == len(parts) and len({keyword.field for keyword in keywords}) == 1:
        return Keyword(keywords[0].field, tuple(v for part in keywords for v in part.values))
    return Or(parts)


def _near(operator: Token, left: Condition, right: Condition) -> Text:
    name = operator.text.upper()
    if not (isinstance(left, Text) and isinstance(right, Text)):
        raise operator.error(
            f"{name} joins words, phrases and groups of them with OR. "
            "Move AND, NOT, classes and dates outside it."
        )
    if left.fields != right.fields:
        raise operator.error(
            f"the two sides of {name} are in different fields. "
            f"Put one field around both, as in claims:(a {name} b)."
        )
    distance = int(re.sub(r"\D", "", name)[:9] or 1)
    if not 1 <= distance <= MAX_DISTANCE:
        raise operator.error(f"the distance must be from 1 to {MAX_DISTANCE}.")
    near = Near(left.words, right.words, distance, ordered=name.startswith(("ADJ", "PRE")))
    length, span = _longest_match(near)
    if span > MAX_SPAN or length > MAX_WORDS_IN_PROXIMITY:
        raise operator.error(
            f"a proximity may chain {MAX_WORDS_IN_PROXIMITY} words over {MAX_SPAN} positions. "
            "Split it with AND."
        )
    return Text(left.fields, near)


def _longest_match(words: Positional) -> tuple[int, int]:
    """The most query words, and the most positions, that one match can take."""
    if isinstance(words, Word):
        return 1, 1
    if isinstance(words, AnyOf):
        lengths, spans = zip(*map(_longest_match, words.options), strict=True)
        return max(lengths), max(spans)
    left, right = _longest_match(words.left), _longest_match(words.right)
    return left[0] + right[0], left[1] + right[1] + words.distance - 1


def _word_count(part: Condition | Positional) -> int:
    match part:
        case And(parts) | Or(parts):
            return sum(map(_word_count, parts))
        case AnyOf(options):
            return sum(map(_word_count, options))
        case Near(left, right):
            return _word_count(left) + _word_count(right)
        case Not(inner):
            return _word_count(inner)
        case Text(_, words):
            return _word_count(words)
    return 1


@contextmanager
def _pointing_at(token: Token) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise token.error(str(error)) from None
