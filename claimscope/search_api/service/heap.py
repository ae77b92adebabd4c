"""Keeps a long-running server's memory at what it uses.

Each of glibc's heaps, one a thread, stays as large as the busiest moment that it has seen.
"""

import ctypes
import platform
import threading
import time

TRIM_SECONDS = 3
_M_ARENA_MAX = -8


def keep_heap_small() -> None:
    if platform.libc_ver()[0] != "glibc":
        return
    glibc = ctypes.CDLL(None)
    glibc.mallopt(_M_ARENA_MAX, 1)

    def give_back() -> None:
        while True:
            time.sleep(TRIM_SECONDS)
            glibc.malloc_trim(ctypes.c_size_t(0))

    threading.Thread(target=give_back, name="claimscope-heap", daemon=True).start()
