"""Tells on stderr what an ingest has committed, how fast it goes and how long it has left."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from claimscope.indexer.readers import ReadProgress
from claimscope.records import IngestSummary

T = TypeVar("T")

QUIET_SECONDS = 2.0


class Reporter:
    """`total` estimates how many records there are in all, or gives None."""

    def __init__(self, total: Callable[[], float | None], verb: str = "Committed") -> None:
        self._total, self._verb = total, verb
        self._started = self._last_line = time.monotonic()
        self._written = self._done = self._failures = 0

    def __call__(self, summary: IngestSummary) -> None:
        for failure in summary.failures[self._failures :]:
            print(f"Failed: {failure}", file=sys.stderr)
        self._failures = len(summary.failures)
        written = summary.added + summary.updated
        done, now = written + summary.unchanged, time.monotonic()
        overdue = done > self._done and now - self._last_line >= QUIET_SECONDS
        if written == self._written and not overdue:
            return
        self._written, self._done, self._last_line = written, done, now
        rate = done / max(now - self._started, 1e-3)
        total = self._total()
        left = f", {_duration(max(total - done, 0) / rate)} left" if total else ""
        print(f"{self._verb} {done} patents ({rate:.1f} a second{left})", file=sys.stderr)


class InputSize:
    """Estimates the number of records in the files from the bytes that the first ones took."""

    def __init__(self) -> None:
        self.bytes = ReadProgress()
        self._records = 0

    def counting(self, records: Iterable[T]) -> Iterator[T]:
        for record in records:
            self._records += 1
            yield record

    def total(self) -> float | None:
        done, total = self.bytes.done, self.bytes.total
        return self._records * total / done if done and total else None


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
