"""Request and response bodies: the records, with limits and examples added."""

from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, with_config

from claimscope.records import ClaimHit, Filters, Hit, Patent, Query, QueryElement
from claimscope.search_api import limits
from claimscope.search_api.exports import Format
from claimscope.search_api.service.errors import MAX_BODY_BYTES

MAX_BATCH = 100
MAX_BATCH_HITS = 10_000
MAX_PATENTS = 1_000
CLAIM = (
    "A battery pack comprising: a plurality of cylindrical cells; a cooling plate having a "
    "serpentine channel; and a phase change material between the cells."
)

K = Annotated[int, Field(ge=1, le=limits.MAX_K)]
Text = Annotated[str, Field(max_length=limits.MAX_QUERY_CHARACTERS)]
# Shown as a Patent, but checked by the reader that checks files, so that both accept the same.
Record = Annotated[
    dict[str, Any], BeforeValidator(lambda record: record, json_schema_input_type=Patent)
]
Records = Annotated[
    list[Record],
    Field(max_length=MAX_PATENTS),
    BeforeValidator(lambda body: [body] if isinstance(body, dict) else body),
]


def _request(*examples: Any) -> ConfigDict:
    """Nested records inherit this. A misspelt field is an error, as it may be a cut-off."""
    return ConfigDict(
        extra="forbid", allow_inf_nan=False, json_schema_extra={"examples": list(examples)}
    )


@with_config(
    _request(
        {"text": CLAIM, "before": "2016-01-01", "k": 5},
        {"patent": "XX1000001B2", "claim": 1, "filters": {"cpc": ["H01M 10"]}},
    )
)
@dataclass(frozen=True)
class SearchRequest(Query):
    """Give `text`, `patent` or `elements`; or `filters.boolean` alone. `before` is strict."""

    text: Text | None = None
    elements: Annotated[list[QueryElement], Field(max_length=limits.MAX_ELEMENTS)] = field(
        default_factory=list
    )
    k: K = Query().k
    offset: Annotated[int, Field(ge=0)] = 0

    def query(self) -> Query:
        return Query(**{part.name: getattr(self, part.name) for part in fields(Query)})


@with_config(_request({"text": CLAIM, "references": ["XX1000001B2", "XX1000005B1"]}))
@dataclass(frozen=True)
class ChartRequest(SearchRequest):
    """Without `references`, the top `k` hits are charted."""

    references: Annotated[list[str], Field(max_length=limits.MAX_REFERENCES)] = field(
        default_factory=list
    )


@with_config(_request({"text": CLAIM, "k": 5, "format": "xlsx"}))
@dataclass(frozen=True)
class ExportRequest(ChartRequest):
    format: Format = "xlsx"


@with_config(_request({"queries": [{"text": CLAIM, "k": 3}, {"text": "drip emitter", "k": 3}]}))
@dataclass(frozen=True)
class BatchRequest:
    queries: Annotated[list[SearchRequest], Field(max_length=MAX_BATCH)]


@with_config(_request({"text": CLAIM}))
@dataclass(frozen=True)
class AnalyzeRequest:
    text: Text


@with_config(_request({"claim": CLAIM, "documents": ["A drip line.", "Wax between the cells."]}))
@dataclass(frozen=True)
class RerankRequest:
    """A document is a text, a patent record, or an object with `id` and `text`."""

    claim: Text
    documents: Annotated[list[str | dict[str, Any]], Field(max_length=limits.MAX_RERANK_DOCUMENTS)]
    k: K | None = None


@with_config(_request({"description": "Our drone lowers parcels on a tether.", "k": 5}))
@dataclass(frozen=True)
class FreedomRequest:
    description: Text
    k: K = Query().k
    filters: Filters = field(default_factory=Filters)


@dataclass(frozen=True)
class Hits:
    hits: list[Hit]


@dataclass(frozen=True)
class Page(Hits):
    """Send `next_offset` as `offset` for the next page. It is null once a page comes short."""

    next_offset: int | None


@dataclass(frozen=True)
class Pages:
    results: list[Page]


@dataclass(frozen=True)
class Elements:
    elements: list[QueryElement]


@dataclass(frozen=True)
class ClaimHits:
    hits: list[ClaimHit]


@dataclass(frozen=True)
class Deleted:
    deleted: int


@dataclass(frozen=True)
class Health:
    status: Literal["ok"] = "ok"


@dataclass(frozen=True)
class Limits:
    """Evidence that scores below `disclosed` is a gap."""

    body_bytes: int = MAX_BODY_BYTES
    query_characters: int = limits.MAX_QUERY_CHARACTERS
    k: int = limits.MAX_K
    elements: int = limits.MAX_ELEMENTS
    weight: float = limits.MAX_WEIGHT
    references: int = limits.MAX_REFERENCES
    rerank_documents: int = limits.MAX_RERANK_DOCUMENTS
    batch_queries: int = MAX_BATCH
    batch_hits: int = MAX_BATCH_HITS
    patents_added: int = MAX_PATENTS
    disclosed: float = limits.DISCLOSED
