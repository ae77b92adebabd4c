"""The inputs of the benchmarks, made once in a work folder, and the timing of commands."""

import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import psutil

from claimscope.evaluation.datasets import bulk_patents
from claimscope.records import Citation, Patent

BASE = 5_000
HELD_OUT = 300
QUERIES = 200


class Row(NamedTuple):
    """A line of the figures page. `gain` is how many times faster than the peer we are."""

    work: str
    ours: str
    peer: str = ""
    target: str = ""
    met: bool | None = None
    gain: float | None = None


class Usage(NamedTuple):
    seconds: float
    peak_bytes: int


@dataclass
class Workspace:
    data: Path
    folder: Path
    large: int
    elasticsearch: str | None
    spacy_python: str | None

    @cached_property
    def _grants(self) -> list[Patent]:
        grants = list(islice(bulk_patents(self.data), BASE + HELD_OUT))
        random.Random(0).shuffle(grants)
        return grants

    @property
    def grants(self) -> list[Patent]:
        return self._grants[:BASE]

    @property
    def claims(self) -> list[str]:
        """Claim 1 of grants that no index here holds."""
        return [patent.claims[0] for patent in self._grants[BASE:] if patent.claims][:QUERIES]

    def patents(self, count: int) -> Iterator[Patent]:
        """The real grants, then varied copies of them."""
        yield from self.grants[:count]
        yield from (self._varied(place) for place in range(BASE, count))

    def dump(self, count: int) -> Path:
        path = self.folder / f"{count}.jsonl"
        if not path.exists():
            write_lines(path.with_suffix(".part"), self.patents(count)).rename(path)
        return path

    def index(self, count: int) -> str:
        return str(self.folder / f"index-{count}")

    def _varied(self, place: int) -> Patent:
        """A fifth of the paragraphs are another grant's; dates, family and citations are new."""
        chance = random.Random(place)
        own, other = self.grants[place % BASE], chance.choice(self.grants)
        kept = [text for text in own.description if chance.random() < 0.8]
        year = chance.randrange(1980, 2020)
        return replace(
            own,
            publication_number=f"XX{place}B1",
            description=kept + other.description[: len(own.description) - len(kept)],
            priority_date=f"{year}-01-15",
            filing_date=f"{year + 1}-01-10",
            publication_date=f"{year + 2}-{chance.randrange(1, 13):02}-01",
            family_id=None,
            citations=[
                Citation(f"XX{chance.randrange(BASE, place + 1)}") for _ in own.citations[:4]
            ]
            + own.citations[4:],
        )


def write_lines(path: Path, records: Iterable[object]) -> Path:
    with path.open("wb") as file:
        file.writelines(msgspec.json.encode(record) + b"\n" for record in records)
    return path


def text_bytes(patents: Iterable[Patent]) -> int:
    texts = (text for p in patents for text in (p.title, p.abstract, *p.claims, *p.description))
    return sum(len(text.encode()) for text in texts)


def claimscope_command(*arguments: object, cores: int | None = None) -> Usage:
    """The whole process and its workers. Memory is the peak of their summed resident sizes."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    command = [sys.executable, "-m", "claimscope", *map(str, arguments)]
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(
        ["taskset", "-c", ",".join(map(str, allowed)), *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        watched = psutil.Process(process.pid)
        while process.returncode is None:
            try:
                family = [watched, *watched.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                process.wait(0.5)
            except (psutil.Error, subprocess.TimeoutExpired):
                process.poll()
    seconds = time.perf_counter() - start
    if process.returncode:
        raise RuntimeError(f"Failed: {' '.join(command)[:300]}")
    return Usage(seconds, peak)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def latencies(search: Callable[[str], object], claims: Sequence[str]) -> tuple[float, float]:
    """The median and 99th percentile in milliseconds. The first 50 claims only warm up."""
    times = [seconds_of(lambda claim=claim: search(claim)) for claim in claims][50:]  # type: ignore[misc]
    median, tail = np.percentile(times, [50, 99]) * 1000
    return float(median), float(tail)
