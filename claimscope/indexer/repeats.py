"""Records that repeat a number within one run, as tables with a row for each citation do.

Enriching the patent anew for each would take quadratic time, so they are gathered and merged.
"""

from collections import Counter

from claimscope.indexer.merge import merge
from claimscope.records import Patent

MAX_NUMBERS = 200_000
MAX_HELD_BYTES = 200_000_000
RECORD_OVERHEAD_BYTES = 1000


class Repeats:
    def __init__(self) -> None:
        self._written: set[str] = set()
        self._held: dict[str, list[Patent]] = {}
        self._bytes = 0

    def hold_after(self, number: str) -> None:
        """The number is on its way to the store: later records of it wait for `release`."""
        self._written.add(number)

    def firsts(self, records: list[Patent]) -> dict[str, list[Patent]]:
        """Keeps the records that must wait, and gives the others by number."""
        firsts: dict[str, list[Patent]] = {}
        for record in records:
            number = record.publication_number
            if number in self._written:
                self._held.setdefault(number, []).append(record)
                self._bytes += RECORD_OVERHEAD_BYTES + characters_in(record)
            else:
                firsts.setdefault(number, []).append(record)
        return firsts

    def retry(self, records: list[Patent]) -> None:
        """Another writer changed their patent first. They go before any later records of it."""
        self._held.setdefault(records[0].publication_number, [])[:0] = records

    def is_full(self) -> bool:
        return self._bytes >= MAX_HELD_BYTES or len(self._written) >= MAX_NUMBERS

    def release(self) -> dict[str, list[Patent]]:
        """Call it only when every earlier write is committed."""
        held = self._held
        self._written, self._held, self._bytes = set(), {}, 0
        return held


def merge_all(stored: Patent | None, records: list[Patent]) -> tuple[Patent, Counter[str]]:
    """Also counts each record as added, updated or unchanged."""
    counts: Counter[str] = Counter()
    for record in records:
        merged = record if stored is None or stored == record else merge(stored, record)
        counts["added" if stored is None else "unchanged" if merged == stored else "updated"] += 1
        stored = merged
    return merged, counts


def characters_in(patent: Patent) -> int:
    return sum(map(len, (patent.abstract, *patent.description, *patent.claims)))
