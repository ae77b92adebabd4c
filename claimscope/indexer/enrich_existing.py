"""Reads patents from someone else's Elasticsearch index, which is never written to."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from claimscope.dates import DateOrder, parse_date
from claimscope.errors import InputError, NotFoundError, StoreError
from claimscope.es_mappings.index_bodies import Json
from claimscope.indexer.readers.record import DATE_FIELDS, FIELDS, as_patent
from claimscope.records import Patent, ReadFailure
from claimscope.stores.elastic.address import parse_address
from claimscope.stores.elastic.connection import Connection
from claimscope.stores.elastic.refusals import RefusalError

PAGE = 50
KEEP_ALIVE = "30m"
PASSES = 4
_ISO_DATE = re.compile(r"\d{4}(-\d\d){0,2}(?=$|[T ]\d\d:)")


class ExistingIndex:
    """`field_map` gives their field for a record's field; the rest are read under our names.

    Their field is a dotted path or `_id`, or several joined by `+`.
    """

    def __init__(
        self,
        location: str,
        field_map: Mapping[str, str] | None = None,
        date_order: DateOrder | None = None,
    ) -> None:
        named = dict(field_map or {})
        if unknown := sorted(named.keys() - FIELDS):
            raise InputError(
                f'A record has no field "{unknown[0]}". Write OURS=THEIRS, where OURS is one of: '
                f"{', '.join(sorted(FIELDS))}."
            )
        self._address = parse_address(location)
        self._connection = Connection(self._address)
        self._date_order = date_order
        self._paths = {
            field: [path.strip() for path in named.get(field, field).split("+")] for field in FIELDS
        }
        self._types = self._field_types()
        for field in {"publication_number", *named}:
            self._require(field)

    @property
    def location(self) -> str:
        return str(self._address)

    def count(self) -> int:
        return int(self._connection.request("GET", self._address.name, "_count")["count"])

    def __iter__(self) -> Iterator[Patent | ReadFailure]:
        """Starts over if a restart ends its view of the index: ingest skips what it has done."""
        with self._connection.patiently():
            for passes_left in reversed(range(PASSES)):
                try:
                    yield from map(self._patent, self._hits())
                    return
                except RefusalError as refusal:
                    if "search_context_missing_exception" not in refusal.kinds or not passes_left:
                        raise

    def close(self) -> None:
        self._connection.close()

    def _field_types(self) -> Json:
        try:
            answer = self._connection.request("GET", self._address.name, "_field_caps", fields="*")
        except RefusalError as refusal:
            if refusal.is_missing_index:
                raise NotFoundError(f"There is no index at {self._address}.") from None
            raise
        return dict(answer["fields"])

    def _require(self, field: str) -> None:
        for path in self._paths[field]:
            # A field can be in `_source` without being mapped.
            if path not in self._types and not self._in_sample(path):
                theirs = ", ".join(sorted(n for n in self._types if not n.startswith("_"))[:60])
                raise InputError(
                    f'{self._address} has no field "{path}". Name the one that holds the {field} '
                    f"with --map {field}=THEIRS. It has: {theirs}."
                )

    def _in_sample(self, path: str) -> bool:
        body = {"size": 200, "_source": [path]}
        answer = self._connection.request("POST", self._address.name, "_search", body=body)
        return any(values_at(hit.get("_source"), path) for hit in answer["hits"]["hits"])

    def _hits(self) -> Iterator[Json]:
        request = self._connection.request
        view = request("POST", self._address.name, "_pit", keep_alive=KEEP_ALIVE)["id"]
        dates = (path for field in DATE_FIELDS for path in self._paths[field])
        body: Json = {
            "size": PAGE,
            "sort": ["_shard_doc"],
            "track_total_hits": False,
            "_source": [path for paths in self._paths.values() for path in paths],
            # Only the mapping knows what 03/04/2001 or 986256000000 means.
            "fields": [
                {"field": path, "format": "strict_date"}
                for path in dates
                if set(self._types.get(path, ["none"])) <= {"date", "date_nanos"}
            ],
        }
        try:
            while True:
                body["pit"] = {"id": view, "keep_alive": KEEP_ALIVE}
                page = request("POST", "_search", body=body, allow_partial_search_results=False)
                view, hits = page["pit_id"], page["hits"]["hits"]
                if not hits:
                    return
                yield from hits
                body["search_after"] = hits[-1]["sort"]
        finally:
            with suppress(StoreError):
                self._connection.once("DELETE", "_pit", body={"id": view})

    def _patent(self, hit: Json) -> Patent | ReadFailure:
        try:
            return as_patent({field: self._value(hit, field) for field in FIELDS}, self._date_order)
        except InputError as error:
            return ReadFailure(str(self._address), f"document {hit['_id']}", str(error))

    def _value(self, hit: Json, field: str) -> Any:
        source = hit.get("_source", {}) | {"_id": hit["_id"]}
        if field in DATE_FIELDS:
            dates = (date for path in self._paths[field] for date in self._dates(hit, path))
            return min(filter(None, dates), default=None)
        values = [value for path in self._paths[field] for value in values_at(source, path)]
        if field in ("publication_number", "application_number") and self._paths[field][1:]:
            return "".join(map(str, values))
        return values[0] if len(values) == 1 else values or None

    def _dates(self, hit: Json, path: str) -> list[str | None]:
        written = [str(value) for value in values_at(hit.get("_source"), path)]
        # As written where possible: Elasticsearch fills in a partial date, and shifts it to UTC.
        iso = [found[0] for found in map(_ISO_DATE.match, written) if found]
        written = iso if len(iso) == len(written) else values_at(hit.get("fields"), path) or written
        return [parse_date(date, self._date_order) for date in written]


def values_at(holder: Any, path: str) -> list[Any]:
    """Everything under a dotted path, through lists, objects and keys that have dots."""
    if isinstance(holder, list):
        return [value for item in holder for value in values_at(item, path)]
    if not path:
        return [] if holder is None else [holder]
    if not isinstance(holder, dict):
        return []
    keys = (key for key in holder if f"{path}.".startswith(f"{key}."))
    return [value for key in keys for value in values_at(holder[key], path[len(key) + 1 :])]
