"""Work on all cores.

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
from typing import Any, Generic, TypeVar

from claimscope.errors import ClaimscopeError
from claimscope.indexer.worker import send

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), "1"
)
# A worker may die through no fault of the item, so the item gets further tries.
TRIES = 3
_DIED = (EOFError, OSError, pickle.UnpicklingError)

Item = TypeVar("Item")
Result = TypeVar("Result")


class Pool(Generic[Item, Result]):
    """`make_work` is pickled and called in each worker, and gives the function to apply to items.

    `decode` is applied here to what that returns. Workers start when first needed.
    """

    def __init__(
        self,
        make_work: Callable[[], Callable[[Item], Any]],
        workers: int,
        decode: Callable[[Any], Result],
    ) -> None:
        self._make_work, self._decode = make_work, decode
        self._threads = ThreadPoolExecutor(workers, "claimscope-worker")
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, items: Sequence[Item]) -> Future[list[Result | str]]:
        """An item that keeps stopping its worker gets a message in place of a result."""
        return self._threads.submit(self._run, items)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for thread in list(self._processes):
            self._reap(thread)

    def _run(self, items: Sequence[Item]) -> list[Result | str]:
        thread = threading.get_ident()
        outcomes: list[Result | str] = []
        deaths = 0
        while len(outcomes) < len(items):
            process = self._processes.get(thread) or self._start(thread)
            assert process.stdin and process.stdout
            try:
                send(process.stdin, items[len(outcomes) :])
                while len(outcomes) < len(items):
                    outcomes.append(self._decode(pickle.load(process.stdout)))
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
                    raise ClaimscopeError("The work was stopped.")
                process = self._processes[thread] = subprocess.Popen(
                    [sys.executable, "-P", "-m", "claimscope.indexer.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=environment,
                    start_new_session=True,  # Ctrl-C is for the parent to handle.
                )
            assert process.stdin and process.stdout
            with suppress(*_DIED):
                send(process.stdin, self._make_work)
                pickle.load(process.stdout)
                return process
            status = self._reap(thread)
        raise ClaimscopeError(
            f"A worker process could not start (exit status {status}). "
            "Free some memory or, when indexing, use no workers with --workers 0."
        )

    def _reap(self, thread: int) -> int:
        with self._lock:
            process = self._processes.pop(thread)
        process.kill()
        with suppress(OSError), process:
            pass
        return process.wait()
