"""Conditions as query DSL."""

from collections import defaultdict
from collections.abc import Iterator

from claimscope.conditions import (
    And,
    AnyOf,
    Condition,
    Dsl,
    Keyword,
    MayBeDated,
    Not,
    Or,
    Positional,
    Text,
    TextField,
)
from claimscope.dates import FIRST_DAY, LAST_DAY
from claimscope.es_mappings.index_bodies import Json
from claimscope.es_mappings.proximity import positional_queries


def filter_query(condition: Condition) -> Json:
    """A query for the patents that meet the condition. Its scores mean nothing."""
    match condition:
        case Text(fields, words):
            return _any([q for name in fields for q in positional_queries(f"words.{name}", words)])
        case Keyword(field, values):
            return {"terms": {f"keywords.{field}": list(values)}}
        case MayBeDated(_, start, end) if start > end:
            return _any([])
        case MayBeDated(field, start, end):
            not_after = {"range": {f"earliest.{field}": {"lte": end}}}
            not_before = {"range": {f"latest.{field}": {"gte": start}}}
            limits = [not_after] * (end < LAST_DAY) + [not_before] * (start > FIRST_DAY)
            return {"bool": {"filter": limits}}
        case Dsl({"query": dict(query), **rest}) if not rest:  # A whole body, as Kibana shows it.
            return query
        case Dsl(query):
            return query
        case Not(part):
            return {"bool": {"must_not": filter_query(part)}}
        case And():
            parts = [filter_query(part) for part in _flattened(condition)]
            return {"bool": {"filter": parts}} if parts else {"match_all": {}}
        case Or():
            return _any([filter_query(part) for part in _texts_joined(condition)])


def _flattened(group: And | Or) -> Iterator[Condition]:
    """Elasticsearch limits how deep a query nests."""
    for part in group.parts:
        if isinstance(part, And | Or) and type(part) is type(group):
            yield from _flattened(part)
        else:
            yield part


def _texts_joined(group: Or) -> Iterator[Condition]:
    """A long list of synonyms becomes one clause for each field."""
    options: dict[tuple[TextField, ...], list[Positional]] = defaultdict(list)
    for part in _flattened(group):
        if isinstance(part, Text):
            options[part.fields].append(part.words)
        else:
            yield part
    yield from (Text(fields, AnyOf(tuple(words))) for fields, words in options.items())


def _any(queries: list[Json]) -> Json:
    if len(queries) == 1:
        return queries[0]
    return {"bool": {"should": queries}} if queries else {"match_none": {}}
