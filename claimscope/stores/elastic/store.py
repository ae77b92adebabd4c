"""`protocol.Store` on Elasticsearch."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import msgspec
import numpy as np

from claimscope.analyzers.enriched import Int8s
from claimscope.errors import StoreError
from claimscope.es_mappings.index_bodies import Json
from claimscope.records import Patent
from claimscope.stores.analyses import decode_analysis
from claimscope.stores.compatibility import no_index_at
from claimscope.stores.elastic import bulk, indices, spaces
from claimscope.stores.elastic.address import parse_address
from claimscope.stores.elastic.connection import Connection
from claimscope.stores.elastic.documents import document, fitted_document
from claimscope.stores.elastic.finding import find
from claimscope.stores.elastic.refusals import RefusalError
from claimscope.stores.elastic.searches import Answer, Fetched, counting, fetch, listing, search_all
from claimscope.stores.protocol import Candidate, Found, Metadata, Search, State, Stored, Write

PAGE = 100


class _Analysed(msgspec.Struct):
    analysis: msgspec.Raw


class ElasticStore:
    def __init__(self, location: str) -> None:
        address = parse_address(location)
        self._location = str(address)
        self._name = address.name
        self._connection = Connection(address)
        self._written: indices.Version | None = None
        self._changes = self._refreshed_changes = 0

    @property
    def location(self) -> str:
        return self._location

    def state(self) -> State | None:
        version = indices.current(self._connection, self._name)
        return State(version.metadata, version.space_id) if version else None

    def find(self, search: Search) -> Found:
        return find(search, self._search)

    def candidates(self, numbers: Sequence[str]) -> list[Candidate]:
        (answer,) = self._search([_by_number(numbers, "profile", "fitted_vector")])
        found = {}
        for match in answer.hits.hits:
            (profile,), (fitted,) = match.fields.profile, match.fields.fitted_vector
            if not profile:
                raise StoreError(
                    f"{match.number} in {self.location} was rewritten by another program, and "
                    "lost its vectors. Restore them with `claimscope reindex`."
                )
            vector = np.frombuffer(fitted, np.int8) if fitted else None
            found[match.number] = Candidate(match.number, profile, vector)
        return [found[number] for number in numbers if number in found]

    def get(self, numbers: Sequence[str], terms: bool = True) -> dict[str, Stored]:
        return {
            item.number: Stored(
                msgspec.json.decode(item.source, type=Patent),
                decode_analysis(msgspec.json.decode(item.source, type=_Analysed).analysis, terms),
                f"{item.primary_term}:{item.seq_no}",
            )
            for item in self._fetch(numbers)
        }

    def scan(self) -> Iterator[Patent]:
        # By number and not by point in time, which a restart of the cluster would end.
        position: Json = {}
        while True:
            with self._connection.patiently():
                (page,) = self._search([listing(PAGE, sort=["publication_number"], **position)])
                numbers = [match.number for match in page.hits.hits]
                fetched = self._fetch(numbers)
            if not numbers:
                return
            yield from (msgspec.json.decode(item.source, type=Patent) for item in fetched)
            position = {"search_after": numbers[-1:]}

    def count(self) -> int:
        return self._search([counting({"match_all": {}})])[0].count

    def size(self) -> int:
        with self._existing():
            self._refresh()
            stats = self._connection.request("GET", self._name, "_stats", "store")
        return int(stats["_all"]["primaries"]["store"]["size_in_bytes"])

    def space(self) -> bytes | None:
        version = indices.current(self._connection, self._name)
        if version is None:
            raise no_index_at(self.location)
        return spaces.read_space(self._connection, version) if version.space_id else None

    @contextmanager
    def writing(self, metadata: Metadata) -> Iterator[None]:
        with self._connection.patiently():
            self._written = indices.open_for_writing(self._connection, self._name, metadata)
            yield
            self._refresh()

    def put(self, writes: Sequence[Write]) -> list[str]:
        results = self._send(map(_write_lines, writes))
        return [result["_id"] for result in results if result["status"] == bulk.CONFLICT]

    def delete(self, numbers: Sequence[str]) -> int:
        results = self._send(bulk.json_lines({"delete": {"_id": number}}) for number in numbers)
        return sum(result.get("result") == "deleted" for result in results)

    def keep_space(self, space: bytes) -> bytes:
        version = indices.current(self._connection, self._write_alias())
        if version is None:
            raise self._replaced()
        return spaces.keep_space(self._connection, version, space)

    def unfitted(self, limit: int) -> list[str]:
        self._changes += 1  # Other machines may have written too.
        unfitted = listing(limit, query={"term": {"fitted": False}}, sort=["publication_number"])
        return [match.number for match in self._search([unfitted])[0].hits.hits]

    def put_fitted(self, vectors: Mapping[str, Int8s]) -> None:
        numbers = list(vectors)
        self._refresh()  # Once: the pages do not overlap.
        for at in range(0, len(numbers), PAGE):
            page = _by_number(numbers[at : at + PAGE], "profile", "until_fitted")
            page["seq_no_primary_term"] = True
            (answer,) = search_all(self._connection, self._name, [page])
            # A conflict needs nothing: the newer document is fitted, or is listed as unfitted.
            self._send(
                bulk.json_lines(
                    _replace_action(match.number, match.primary_term, match.seq_no),
                    fitted_document(kept, match.fields.profile[0], vectors[match.number]),
                )
                for match in answer.hits.hits
                if (kept := match.fields.until_fitted[0])
            )

    @contextmanager
    def rebuilding(self, metadata: Metadata) -> Iterator["ElasticStore"]:
        connection = self._connection
        with connection.patiently(), indices.replacing(connection, self._name, metadata) as version:
            fresh = copy.copy(self)
            fresh._name = version.write_alias
            with fresh.writing(metadata):
                yield fresh

    def close(self) -> None:
        self._connection.close()

    def _search(self, bodies: Sequence[Json]) -> list[Answer]:
        with self._existing():
            self._refresh()
            return search_all(self._connection, self._name, bodies)

    def _fetch(self, numbers: Sequence[str]) -> list[Fetched]:
        with self._existing():
            return fetch(self._connection, self._name, numbers) if numbers else []

    def _send(self, actions: Iterable[bytes]) -> list[Json]:
        try:
            return bulk.send(self._connection, self._write_alias(), actions)
        except RefusalError as refusal:
            if refusal.is_missing_index:
                raise self._replaced() from None
            raise
        finally:
            self._changes += 1

    def _refresh(self) -> None:
        """Searches see a write only after a refresh, which is too costly to make for each."""
        if (changes := self._changes) != self._refreshed_changes:
            self._connection.request("POST", self._name, "_refresh")
            self._refreshed_changes = changes

    def _write_alias(self) -> str:
        if self._written is None:
            raise StoreError("Write to a store inside its `writing` block.")
        return self._written.write_alias

    def _replaced(self) -> StoreError:
        return StoreError(f"{self.location} was replaced or deleted meanwhile. Run this again.")

    @contextmanager
    def _existing(self) -> Iterator[None]:
        try:
            yield
        except RefusalError as refusal:
            if refusal.is_missing_index:
                raise no_index_at(self.location) from None
            raise


def _by_number(numbers: Sequence[str], *packed: str) -> Json:
    query = {"terms": {"publication_number": list(numbers)}}
    return listing(len(numbers), *packed, query=query, sort=["_doc"])


def _write_lines(write: Write) -> bytes:
    number = write.enriched.patent.publication_number
    action = {"create": {"_id": number}}
    if write.replaces:
        action = _replace_action(number, *map(int, write.replaces.split(":")))
    return bulk.json_lines(action, document(write.enriched, write.fitted_vector))


def _replace_action(number: str, primary_term: int, seq_no: int) -> Json:
    return {"index": {"_id": number, "if_primary_term": primary_term, "if_seq_no": seq_no}}
