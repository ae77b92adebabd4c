"""Enrichment on all cores.

Workers are plain subprocesses. Those of `multiprocessing` rerun a script that has no `__main__`
guard, are unsafe to fork from a threaded server, and outlive a killed parent.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from claimscope.errors import ClaimscopeError
from claimscope.indexer.worker import Outcome, decode_outcome, send
from claimscope.records import Patent

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), "1"
)
# A worker may die through no fault of the patent, so the patent gets further tries.
TRIES = 3
_DIED = (EOFError, OSError, pickle.UnpicklingError)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """`make_enricher` is pickled and called in each worker. Workers start when first needed."""

    def __init__(self, make_enricher: Callable[[], object], workers: int) -> None:
        self._make_enricher = make_enricher
        self._threads = ThreadPoolExecutor(workers, "claimscope-worker")
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, patents: Sequence[Patent]) -> Future[list[Outcome]]:
        return self._threads.submit(self._enrich, patents)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for thread in list(self._processes):
            self._reap(thread)

    def _enrich(self, patents: Sequence[Patent]) -> list[Outcome]:
        thread = threading.get_ident()
        outcomes: list[Outcome] = []
        deaths = 0
        while len(outcomes) < len(patents):
            process = self._processes.get(thread) or self._start(thread)
            assert process.stdin and process.stdout
            try:
                send(process.stdin, patents[len(outcomes) :])
                while len(outcomes) < len(patents):
                    outcomes.append(decode_outcome(pickle.load(process.stdout)))
                    deaths = 0
            except _DIED:
                status = self._reap(thread)
                deaths += 1
                if deaths == TRIES:
                    outcomes.append(f"stopped its worker {TRIES} times (exit status {status})")
                    deaths = 0
        return outcomes

    def _start(self, thread: int) -> subprocess.Popen[bytes]:
        environment = os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        for _ in range(TRIES):
            with self._lock:
                if self._closed:
                    raise ClaimscopeError("The ingest was stopped.")
                process = self._processes[thread] = subprocess.Popen(
                    [sys.executable, "-P", "-m", "claimscope.indexer.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=environment,
                    start_new_session=True,  # Ctrl-C is for the parent to handle.
                )
            assert process.stdin and process.stdout
            with suppress(*_DIED):
                send(process.stdin, self._make_enricher)
                pickle.load(process.stdout)
                return process
            status = self._reap(thread)
        raise ClaimscopeError(
            f"A worker process could not start (exit status {status}). "
            "Try fewer with --workers, or none with --workers 0."
        )

    def _reap(self, thread: int) -> int:
        with self._lock:
            process = self._processes.pop(thread)
        process.kill()
        with suppress(OSError), process:
            pass
        return process.wait()
