"""A cache for functions that are called on every word or tag: a look-up is a plain dict's."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")
_LONGEST_KEY = 199


class Memo(dict[str, Value]):
    """Works out what it lacks, and starts afresh once it holds `limit` values."""

    def __init__(self, work_out: Callable[[str], Value], limit: int) -> None:
        self._work_out, self._limit = work_out, limit

    def __missing__(self, key: str) -> Value:
        if len(self) >= self._limit:
            self.clear()
        value = self._work_out(key)
        if len(key) <= _LONGEST_KEY:
            self[key] = value
        return value
