"""A query's filters as one condition."""

import re
from collections.abc import Iterator

from claimscope.conditions import And, Condition, Dsl, Keyword, KeywordField, Text
from claimscope.dates import IN_ORDER
from claimscope.errors import InputError, LimitError
from claimscope.records import Filters
from claimscope.search_api import field_values
from claimscope.search_api.boolean import parse_boolean
from claimscope.search_api.limits import MAX_NUMBERS

MAX_NAMES = 100
MAX_DATE_RANGES = 20


def condition_of(filters: Filters) -> Condition:
    """Blank values are ignored; with no others, the result equals `EVERYTHING`."""
    return And(tuple(_conditions(filters)))


def _conditions(filters: Filters) -> Iterator[Condition]:
    listed: list[tuple[KeywordField, list[str]]] = [
        ("ipc", _values(filters.ipc, r"[,;|\n]", MAX_NUMBERS)),
        ("cpc", _values(filters.cpc, r"[,;|\n]", MAX_NUMBERS)),
        ("country", _values(filters.countries, r"[,;|\s]", MAX_NUMBERS)),
        ("kind", _values(filters.kinds, r"[,;|\s]", MAX_NUMBERS)),
    ]
    for field, values in listed:
        if values:
            yield Keyword(field, tuple(field_values.keyword(field, value) for value in values))
    # Names hold commas, and the USPTO writes "Smith; John".
    if names := _values(filters.assignees, r"[|\n]", MAX_NAMES):
        yield Text(("assignee",), field_values.either(list(map(field_values.phrase, names))))
    if names := _values(filters.inventors, r"[|\n]", MAX_NAMES):
        yield Text(("inventor",), field_values.either(list(map(field_values.person, names))))
    if len(filters.dates) > MAX_DATE_RANGES:
        raise LimitError(f"A search may have {MAX_DATE_RANGES} date ranges. Give fewer.")
    for dates in filters.dates:
        if dates.field not in IN_ORDER:
            raise InputError(f'"{dates.field}" is not a date field. Use {", ".join(IN_ORDER)}.')
        yield field_values.date_range(dates.field, dates.start, dates.end)
    if filters.boolean and filters.boolean.strip():
        yield parse_boolean(filters.boolean)
    if filters.dsl:
        yield Dsl(filters.dsl)


def _values(given: list[str] | str, separator: str, limit: int) -> list[str]:
    """A lone string counts as a list of one, not of its letters."""
    texts = [given] if isinstance(given, str) else given
    values = [value for text in texts for value in re.split(separator, text) if value.strip()]
    if len(values) > limit:
        raise LimitError(f"This filter may list {limit:,} values. Give fewer.")
    return values
