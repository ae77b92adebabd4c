"""Many reads in one round trip. Searches answer from doc values: loading `_source` is slow."""

from collections.abc import Sequence
from typing import Any

import msgspec

from claimscope.errors import InputError, LimitError
from claimscope.es_mappings.index_bodies import Json
from claimscope.stores.elastic.bulk import json_lines
from claimscope.stores.elastic.connection import Connection
from claimscope.stores.elastic.refusals import RefusalError

_ANSWER_PARTS = "status error hits.total.value hits.hits.fields hits.hits._seq_no "
_ANSWER_PARTS += "hits.hits._primary_term"
_FILTER_PATH = ",".join(["error", *(f"responses.{part}" for part in _ANSWER_PARTS.split())])
_TOO_COMPLEX = ("too_many_clauses", "too_many_nested_clauses", "maxClauseCount", "nested depth")


class DocValues(msgspec.Struct):
    publication_number: tuple[str]
    profile: tuple[bytes] = msgspec.field(name="packed.profile", default=(b"",))
    fitted_vector: tuple[bytes] = msgspec.field(name="packed.fitted_vector", default=(b"",))
    until_fitted: tuple[bytes] = msgspec.field(name="packed.until_fitted", default=(b"",))


class Match(msgspec.Struct):
    fields: DocValues
    seq_no: int = msgspec.field(name="_seq_no", default=0)
    primary_term: int = msgspec.field(name="_primary_term", default=0)

    @property
    def number(self) -> str:
        return self.fields.publication_number[0]


class Matches(msgspec.Struct):
    hits: list[Match] = []
    total: dict[str, int] = {}


class Answer(msgspec.Struct):
    status: int
    hits: Matches = msgspec.field(default_factory=Matches)
    error: Any = None

    @property
    def count(self) -> int:
        return self.hits.total["value"]


class _Answers(msgspec.Struct):
    responses: list[Answer]


class Fetched(msgspec.Struct):
    number: str = msgspec.field(name="_id")
    source: msgspec.Raw = msgspec.field(name="_source", default=msgspec.Raw())
    seq_no: int = msgspec.field(name="_seq_no", default=0)
    primary_term: int = msgspec.field(name="_primary_term", default=0)
    error: Any = None


def fetch(connection: Connection, name: str, numbers: Sequence[str]) -> list[Fetched]:
    """The documents that exist, as last written: this needs no refresh."""

    def attempt() -> list[Fetched]:
        body, shape = {"ids": list(numbers)}, dict[str, list[Fetched]]
        items: list[Fetched] = connection.once("POST", name, "_mget", body=body, shape=shape)[
            "docs"
        ]
        for item in items:
            if item.error:
                raise RefusalError(connection.server, 500, item.error)
        return [item for item in items if item.source]

    return connection.retrying(attempt)


def listing(size: int, *packed: str, **body: Any) -> Json:
    """A search for the number of each match, and the named parts of `packed`."""
    values = ["publication_number", *(f"packed.{name}" for name in packed)]
    shape = {"stored_fields": "_none_", "docvalue_fields": values, "track_total_hits": False}
    return {"size": size, **shape, **body}


def counting(query: Json) -> Json:
    return {"size": 0, "track_total_hits": True, "query": query}


def search_all(connection: Connection, name: str, bodies: Sequence[Json]) -> list[Answer]:
    request = json_lines(*(line for body in bodies for line in (_header(body), body)))

    def attempt() -> list[Answer]:
        answers: list[Answer] = connection.once(
            "POST",
            name,
            "_msearch",
            body=request,
            shape=_Answers,
            filter_path=_FILTER_PATH,
        ).responses
        for answer in answers:
            if answer.error:
                raise RefusalError(connection.server, answer.status, answer.error)
        return answers

    try:
        return connection.retrying(attempt)
    except RefusalError as refusal:
        if any(sign in refusal.kinds or sign in refusal.reason for sign in _TOO_COMPLEX):
            raise LimitError(
                "The filter has more clauses than this cluster allows. Use fewer words, or "
                "truncate them later: in a phrase, each word that a * stands for counts."
            ) from None
        if refusal.status == 400 and "index_closed_exception" not in refusal.kinds:
            raise InputError(f"Elasticsearch cannot run this filter: {refusal.reason}") from None
        raise


def _header(body: Json) -> Json:
    header: Json = {"allow_partial_search_results": False}
    if body["size"] and "sort" not in body:
        # Word statistics of the whole index, so that the number of shards changes no score.
        header["search_type"] = "dfs_query_then_fetch"
    return header
