"""Searches take turns, since each holds tens of megabytes and more threads finish no sooner."""

import asyncio
from collections.abc import AsyncIterator
from functools import cache

AT_ONCE = 3
TURN_SECONDS = 1.0


class Turns:
    """A request that outlasts its turn runs on, and lets the next one start beside it."""

    def __init__(self) -> None:
        self._free = asyncio.Semaphore(AT_ONCE)

    async def take(self) -> AsyncIterator[None]:
        await self._free.acquire()
        release_once = cache(self._free.release)
        timer = asyncio.get_running_loop().call_later(TURN_SECONDS, release_once)
        try:
            yield
        finally:
            timer.cancel()
            release_once()
