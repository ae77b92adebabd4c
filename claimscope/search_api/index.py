"""The Python API: an index on either store."""

import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from types import TracebackType
from typing import Any, Self

import claimscope
from claimscope.analyzers.encoders import Encoder, load_encoder
from claimscope.analyzers.space import Space
from claimscope.dates import DateOrder
from claimscope.errors import InputError, LimitError
from claimscope.models import weights
from claimscope.numbers import canonical_number, split_number
from claimscope.records import (
    Analysis,
    Chart,
    ClaimHit,
    Hit,
    IngestSummary,
    Patent,
    Query,
    QueryElement,
    ReadFailure,
    SearchLog,
    Stats,
)
from claimscope.runtime import undisturbed
from claimscope.search_api.clearance import claims_met
from claimscope.search_api.combinations import best_combinations
from claimscope.search_api.limits import MAX_REFERENCES
from claimscope.search_api.lookup import look_up_patent, publications
from claimscope.search_api.queries import as_query
from claimscope.search_api.searcher import Searcher
from claimscope.search_api.subject import subject_of
from claimscope.stores import open_store
from claimscope.stores.compatibility import require_compatible, require_format, require_index
from claimscope.stores.protocol import Stored

Source = str | os.PathLike[str] | Patent | Mapping[str, Any]


class Index:
    """Safe to share between threads. It sees what other processes add without reopening.

    Methods that take a query take its text or a `Query`, and any `Query` field as a keyword.
    """

    def __init__(self, location: str | os.PathLike[str], encoder: str | None = None) -> None:
        self.store = open_store(location)
        self._new_encoder = encoder
        self._space: tuple[str | None, Space | None] = (None, None)
        self._write_lock = threading.Lock()

    def add(
        self,
        source: Source | Iterable[Source],
        column_map: Mapping[str, str] | None = None,
        date_order: DateOrder | None = None,
        workers: int | None = None,
    ) -> IngestSummary:
        """Indexes files, folders or records. Those that cannot be read are listed in `failures`."""
        from claimscope.indexer.pipeline import ingest
        from claimscope.indexer.readers import ReadOptions, as_patent, read

        def items(sources: Iterable[Source]) -> Iterator[Patent | ReadFailure]:
            for place, item in enumerate(sources, 1):
                if isinstance(item, str | os.PathLike):
                    yield from read([item], ReadOptions(dict(column_map or {}), date_order))
                    continue
                try:
                    yield as_patent(item, date_order)
                except InputError as error:
                    yield ReadFailure("", f"record {place}", str(error))

        sources = [source] if isinstance(source, str | os.PathLike | Patent | Mapping) else source
        with self._write_lock:
            return ingest(self.store, items(sources), self._new_encoder, workers)

    @undisturbed()
    def search(self, query: str | Query | None = None, **settings: Any) -> list[Hit]:
        """The best references, each with its best passage for every element."""
        return self.searcher(as_query(query, settings)).search()

    def elements(self, query: str | Query | None = None, **settings: Any) -> list[QueryElement]:
        """The rows that a search would use. Edit them and pass them back as `elements`."""
        checked = as_query(query, settings)
        return subject_of(
            checked, self._stored(checked.patent) if checked.patent else None
        ).elements

    @undisturbed()
    def chart(
        self, query: str | Query | None = None, references: Sequence[str] = (), **settings: Any
    ) -> Chart:
        """Elements against the given references, or against the top hits."""
        checked = replace(as_query(query, settings), evidence=True)
        named = [references] if isinstance(references, str) else references
        if (len(named) or checked.k) > MAX_REFERENCES:
            raise LimitError(f"A chart may have {MAX_REFERENCES} references. Choose fewer.")
        searcher = self.searcher(checked)
        if not searcher.subject.elements:
            raise InputError("Give a claim, a text or a patent number to chart.")
        hits = searcher.compare(list(map(canonical_number, named))) if named else searcher.search()
        ranking = {
            name: weights.fingerprint(weights.folder(name)) for name in ("ranker", "strength")
        }
        log = SearchLog(
            checked,
            searcher.cutoff.date,
            datetime.now(UTC).isoformat(timespec="seconds"),
            self.store.location,
            self.store.count(),
            require_index(self.store).metadata.models | ranking,
            claimscope.__version__,
        )
        singles, pairs, triples = (best_combinations(hits, size) for size in (1, 2, 3))
        return Chart(searcher.subject.elements, hits, singles, pairs, triples, log)

    @undisturbed()
    def freedom_to_operate(self, description: str | Query, **settings: Any) -> list[ClaimHit]:
        """Independent claims, those whose every element the product description meets first."""
        query = as_query(description, settings)
        if not query.text:
            raise InputError("Describe the product in a few sentences or more.")
        return claims_met(self.searcher(replace(query, mode="element")), self.store)

    def get(self, number: str) -> Patent:
        """The kind code is optional."""
        return self._stored(number).patent

    def analysis(self, number: str) -> Analysis:
        return self._stored(number).analysis

    def delete(self, numbers: str | Iterable[str]) -> int:
        """How many were removed. A number without its kind code must name one publication."""
        metadata = require_index(self.store).metadata
        require_format(self.store.location, metadata)
        named = [numbers] if isinstance(numbers, str) else numbers
        exact = [found for number in named for found in self._meant(canonical_number(number))]
        with self._write_lock, self.store.writing(metadata):
            return self.store.delete(list(dict.fromkeys(exact)))

    def stats(self) -> Stats:
        state = require_index(self.store)
        return Stats(
            self.store.location,
            self.store.count(),
            self.store.size(),
            state.metadata.format_version,
            state.metadata.models,
            state.space_id is not None,
        )

    def searcher(self, query: Query) -> Searcher:
        """For a query that `as_query` has checked."""
        return Searcher(self.store, *self._vector_models(), query)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def _vector_models(self) -> tuple[Encoder, Space | None]:
        state = require_index(self.store)
        encoder = load_encoder(state.metadata.encoder)
        # Stored analyses stay good under newer taggers; only the vectors must be comparable.
        models = state.metadata.models | {"encoder": encoder.fingerprint}
        require_compatible(self.store.location, state.metadata, models)
        if self._space[0] != state.space_id:
            packed = self.store.space()
            self._space = (state.space_id, Space.from_bytes(packed) if packed else None)
        return encoder, self._space[1]

    def _stored(self, number: str) -> Stored:
        require_format(self.store.location, require_index(self.store).metadata)
        return look_up_patent(self.store, number)

    def _meant(self, number: str) -> list[str]:
        if split_number(number)[2]:
            return [number]
        stored = publications(self.store, number)
        if number in stored:
            return [number]
        if len(stored) > 1:
            raise InputError(f"{number} can mean {' or '.join(stored)}. Give the kind code.")
        return stored
