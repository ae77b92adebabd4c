"""Process-wide settings that would slow our work, changed only while it runs."""

import gc
import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache

import numpy  # noqa: F401  Loads the BLAS, which must come before the look for it.
from threadpoolctl import ThreadpoolController

_holder = threading.Lock()


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """Our matrices are small. Further threads gain nothing, and spin on every core afterwards."""
    return _libraries().limit(limits=1, user_api="blas")


@contextmanager
def undisturbed() -> Iterator[None]:
    """For a short job: one BLAS thread, and no cycle collector.

    A search makes thousands of objects that are freed when it returns, and each collection that
    they set off walks the whole heap of the program that embeds us. Of overlapping jobs only the
    first changes the settings, and it restores them, so the collector cannot stay off.
    """
    with ExitStack() as restoring:
        if _holder.acquire(blocking=False):
            restoring.callback(_holder.release)
            restoring.enter_context(one_blas_thread())
            if gc.isenabled():
                restoring.callback(gc.enable)
                gc.disable()
        yield
