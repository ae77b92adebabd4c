"""Ingest: merge each record into the stored one, enrich what changed, commit in batches."""

import os
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice

from claimscope.analyzers.enrich import Enricher
from claimscope.analyzers.enriched import EnrichedPatent
from claimscope.errors import IncompatibleIndexError, InputError
from claimscope.indexer import fitting
from claimscope.indexer.outcomes import Outcome, enriching_pool, outcome_of
from claimscope.indexer.pool import Pool
from claimscope.indexer.repeats import Repeats, characters_in, merge_all
from claimscope.records import IngestSummary, Patent, ReadFailure
from claimscope.runtime import usable_cores
from claimscope.stores.compatibility import require_compatible, require_format
from claimscope.stores.protocol import MAX_NUMBER_LENGTH, Metadata, Store, Write

# Called with what is safely in the index so far, after each commit and now and then between.
Progress = Callable[[IngestSummary], None]

# A batch is committed at the first of these bounds. Workers run about one batch ahead.
BATCH_PATENTS = 256
BATCH_CHARACTERS = 24_000_000
BATCH_SECONDS = 5.0
# Records that are looked up in the store together.
WINDOW_PATENTS = 64
WINDOW_CHARACTERS = 4_000_000
JOB_PATENTS = 4
# Starting workers costs more than enriching this few.
HANDFUL = 24
# With the shipped encoder, this many outrun the process that writes; more would only take memory.
USEFUL_WORKERS = 12


def ingest(
    store: Store,
    items: Iterable[Patent | ReadFailure],
    encoder: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> IngestSummary:
    """`encoder` defaults to the index's own. `workers` defaults to a process a core; 0 is none."""
    if state := store.state():
        require_format(store.location, state.metadata)
        if _lasting_name(encoder) not in (None, state.metadata.encoder):
            raise IncompatibleIndexError(
                f"The index at {store.location} was not built with the encoder {encoder}. "
                f"Leave --encoder out, or switch with `claimscope reindex --encoder {encoder}`."
            )
        encoder = state.metadata.encoder
    with closing(Ingest(encoder, workers, progress)) as run, store.writing(run.metadata):
        # Checked under the lock: another writer may just have created or rebuilt the index.
        if state := store.state():
            require_compatible(store.location, state.metadata, run.metadata.models)
        run.write(store, items)
    return run.summary()


def metadata_of(encoder: str | None, enricher: Enricher) -> Metadata:
    dimensions = enricher.dimensions, enricher.passage_dimensions
    return Metadata(_lasting_name(encoder), *dimensions, enricher.models)


def _lasting_name(encoder: str | None) -> str | None:
    """Later commands must find an encoder's folder from any working directory."""
    return os.path.abspath(encoder) if encoder and os.path.isdir(encoder) else encoder


@dataclass(frozen=True, slots=True)
class _Change:
    """The records of one number, merged into its stored revision."""

    records: list[Patent]
    merged: Patent
    replaces: str | None
    counts: Counter[str]
    characters: int


class Ingest:
    """Commits in the input's order, so what a killed run leaves is a start of the full run."""

    def __init__(self, encoder: str | None, workers: int | None, progress: Progress | None) -> None:
        if workers is not None and workers < 0:
            raise InputError("The number of workers cannot be negative.")
        self._enricher = Enricher(encoder)
        self.metadata = metadata_of(encoder, self._enricher)
        self._workers = _default_workers(encoder) if workers is None else workers
        self._pool: Pool[Patent, Outcome] | None = None
        self._progress = progress
        self._counts: Counter[str] = Counter()
        self._failures: list[ReadFailure] = []
        self._jobs: deque[tuple[list[_Change], Future[list[Outcome]]]] = deque()
        self._batch: list[tuple[_Change, EnrichedPatent]] = []
        self._last_commit = time.monotonic()
        self._repeats = Repeats()
        self._submitted = 0

    def summary(self) -> IngestSummary:
        return IngestSummary(**self._counts, failures=self._failures)

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def write(self, store: Store, items: Iterable[Patent | ReadFailure]) -> None:
        """The store must be open for writing."""
        self._store, self._fitting = store, fitting.Fitting(store)
        # The space is fitted when the index holds exactly a sample's worth, so that it does not
        # depend on where batches end or on where a run was killed.
        self._until_fit = fitting.SAMPLE_SIZE - (0 if self._fitting.has_space else store.count())
        remaining = iter(items)
        while window := self._next_window(remaining):
            self._admit(self._repeats.firsts(window))
            if self._repeats.is_full():
                self._drain()
        self._drain()
        self._fitting.complete()

    def _next_window(self, items: Iterator[Patent | ReadFailure]) -> list[Patent]:
        if self._until_fit <= 0 and not self._fitting.has_space:
            self._drain()
            if self._until_fit <= 0:  # Patents that failed have given their places back.
                self._fitting.complete()
        size = WINDOW_PATENTS
        if not self._fitting.has_space and self._until_fit > 0:
            size = min(size, self._until_fit)
        window: list[Patent] = []
        characters = 0
        for item in items:
            if isinstance(item, ReadFailure):
                self._failures.append(item)
                self._report()
            elif len(item.publication_number) > MAX_NUMBER_LENGTH:
                cause = "is too long for a publication number. Correct the record."
                self._failures.append(ReadFailure("", item.publication_number, cause))
            else:
                window.append(item)
                characters += characters_in(item)
            if len(window) == size or characters >= WINDOW_CHARACTERS:
                break
        return window

    def _admit(self, by_number: dict[str, list[Patent]]) -> None:
        stored = self._store.get(list(by_number), terms=False) if by_number else {}
        changes = []
        for number, repeats in by_number.items():
            old = stored.get(number)
            merged, counts = merge_all(old.patent if old else None, repeats)
            if old and merged == old.patent:
                self._counts["unchanged"] += len(repeats)
                continue
            self._repeats.hold_after(number)
            self._until_fit -= old is None
            revision = old.revision if old else None
            changes.append(_Change(repeats, merged, revision, counts, characters_in(merged)))
        self._submit(changes)
        while self._jobs and (self._jobs[0][1].done() or self._far_ahead()):
            self._collect()
        self._report()

    def _submit(self, changes: list[_Change]) -> None:
        self._submitted += len(changes)
        if self._pool is None and self._workers and self._submitted > HANDFUL:
            self._pool = enriching_pool(partial(Enricher, self.metadata.encoder), self._workers)
        for start in range(0, len(changes), JOB_PATENTS):
            job = changes[start : start + JOB_PATENTS]
            patents = [change.merged for change in job]
            if self._pool:
                future = self._pool.submit(patents)
            else:
                future = Future()
                future.set_result([outcome_of(self._enricher, p) for p in patents])
            self._jobs.append((job, future))

    def _far_ahead(self) -> bool:
        return _fills_batch([change for job, _ in self._jobs for change in job])

    def _collect(self) -> None:
        job, future = self._jobs.popleft()
        for change, outcome in zip(job, future.result(), strict=True):
            if isinstance(outcome, str):
                number = change.merged.publication_number
                self._failures.append(ReadFailure("", number, outcome))
                self._until_fit += change.replaces is None
            else:
                self._batch.append((change, outcome))
        overdue = time.monotonic() - self._last_commit >= BATCH_SECONDS
        if overdue or _fills_batch([change for change, _ in self._batch]):
            self._commit()

    def _commit(self) -> None:
        batch, self._batch = self._batch, []
        vectors = self._fitting.vectors([enriched.profile for _, enriched in batch])
        writes = [
            Write(enriched, vector, change.replaces)
            for (change, enriched), vector in zip(batch, vectors, strict=True)
        ]
        outdated = set(self._store.put(writes)) if writes else set()
        for change, enriched in batch:
            if change.merged.publication_number in outdated:
                self._repeats.retry(change.records)
            else:
                self._counts += change.counts
                if not enriched.analysis.english:
                    self._counts["not_english"] += change.counts["added"] + change.counts["updated"]
        self._last_commit = time.monotonic()
        self._report()

    def _drain(self) -> None:
        self._fitting.prepare(self._submitted)
        while True:
            while self._jobs:
                self._collect()
            self._commit()
            held = self._repeats.release()
            if not held:
                return
            remaining = iter(held.items())
            while window := dict(islice(remaining, WINDOW_PATENTS)):
                self._admit(window)

    def _report(self) -> None:
        if self._progress:
            self._progress(self.summary())


def _default_workers(encoder: str | None) -> int:
    return usable_cores() if encoder else min(usable_cores(), USEFUL_WORKERS)


def _fills_batch(changes: list[_Change]) -> bool:
    characters = sum(change.characters for change in changes)
    return len(changes) >= BATCH_PATENTS or characters >= BATCH_CHARACTERS
