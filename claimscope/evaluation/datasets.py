"""The data folder's files and patents, and the project's labels that point into them."""

import lzma
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

import msgspec

from claimscope.errors import InputError
from claimscope.records import Patent

Line = TypeVar("Line")


def bulk_patents(data: Path) -> Iterator[Patent]:
    paths = sorted(data.glob("patents/us-*.jsonl.xz"))
    if not paths:
        raise InputError(f"{data} has no patents/us-*.jsonl.xz. Give the data folder with --data.")
    for path in paths:
        with lzma.open(path) as lines:
            yield from (msgspec.json.decode(line, type=Patent) for line in lines)


def read_labels(name: str, line: type[Line]) -> list[Line]:
    content = (files(__package__) / "labels" / f"{name}.jsonl").read_bytes()
    return msgspec.json.Decoder(line).decode_lines(content)


def patents_numbered(patents: Iterable[Patent], numbers: set[str]) -> dict[str, Patent]:
    found = {p.publication_number: p for p in patents if p.publication_number in numbers}
    if missing := numbers - found.keys():
        raise InputError(
            f"The data folder lacks {len(missing)} labelled patents, such as {min(missing)}. "
            "Give a folder with all of patents/us-*.jsonl.xz."
        )
    return found


def data_file(data: Path, name: str) -> Path:
    if not (data / name).is_file():
        raise InputError(f"{data} has no {name}. Give the data folder with --data.")
    return data / name
