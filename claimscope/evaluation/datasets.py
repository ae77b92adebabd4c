"""The bulk patent text in a data folder."""

import lzma
from collections.abc import Iterator
from pathlib import Path

import msgspec

from claimscope.errors import InputError
from claimscope.records import Patent


def bulk_patents(data: Path) -> Iterator[Patent]:
    paths = sorted(data.glob("patents/us-*.jsonl.xz"))
    if not paths:
        raise InputError(f"{data} has no patents/us-*.jsonl.xz. Give the data folder with --data.")
    for path in paths:
        with lzma.open(path) as lines:
            yield from (msgspec.json.decode(line, type=Patent) for line in lines)
