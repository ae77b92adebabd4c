"""Rebuilds an index from its own records: for new models, a new fit, or the other store."""

import hashlib
import heapq
from contextlib import closing

from claimscope.errors import ClaimscopeError, InputError
from claimscope.indexer import fitting
from claimscope.indexer.pipeline import Ingest, Progress
from claimscope.records import IngestSummary
from claimscope.stores.compatibility import require_index
from claimscope.stores.protocol import Store


def reindex(
    source: Store,
    target: Store | None = None,
    encoder: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> IngestSummary:
    """All or nothing. `encoder` defaults to the index's own; "" means none."""
    own_encoder = require_index(source).metadata.encoder
    if target is None or target.location == source.location:
        target = source
    run = Ingest(own_encoder if encoder is None else encoder or None, workers, progress)
    _require_unused(source, target)
    with closing(run), target.rebuilding(run.metadata) as fresh:
        _require_unused(source, target)  # Again, now that no other writer can be at work.
        # The sample goes first, so that the space is fitted to it and the rest is written once.
        numbers = (patent.publication_number for patent in source.scan())
        sample = set(heapq.nsmallest(fitting.SAMPLE_SIZE, numbers, key=_lot))
        for sampled in (True, False):
            run.write(
                fresh, (p for p in source.scan() if (p.publication_number in sample) == sampled)
            )
            if failures := run.summary().failures:
                raise ClaimscopeError(
                    f"Nothing was changed, because {len(failures)} patent(s) failed, the first "
                    f"being {failures[0]}. Delete or correct them, then reindex again."
                )
    return run.summary()


def _require_unused(source: Store, target: Store) -> None:
    if target is not source and target.state() and target.count():
        raise InputError(f"{target.location} already holds patents. Give a new location.")


def _lot(number: str) -> bytes:
    """Draws evenly from all offices and years, and the same in both stores."""
    return hashlib.sha256(number.encode()).digest()
