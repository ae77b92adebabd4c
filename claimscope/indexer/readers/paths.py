"""Reads files, folders and standard input."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from claimscope.indexer.readers.recognition import read_file
from claimscope.indexer.readers.source import ReadOptions, ReadProgress, Result
from claimscope.indexer.readers.unpacking import Budget, Feed, Unpacker, is_hidden
from claimscope.records import ReadFailure

PathName = str | os.PathLike[str]
STDIN = "-"


def read(
    paths: PathName | Iterable[PathName],
    options: ReadOptions | None = None,
    progress: ReadProgress | None = None,
) -> Iterator[Result]:
    """Every patent in the paths, in order, with a failure in place of what cannot be read."""
    options, progress = options or ReadOptions(), progress or ReadProgress()
    given = [os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    found = [(path, list(_files_under(path)) if os.path.isdir(path) else [path]) for path in given]
    sizes = {file: _size(file) for _, files in found for file in files}
    if None not in sizes.values():
        progress.total = sum(sizes[file] or 0 for _, files in found for file in files)
    for path, files in found:
        if not files:
            yield ReadFailure(path, "", "The folder is empty. Give a folder of patent files.")
        for file in files:
            end = progress.done + (sizes[file] or 0)
            yield from _read_path(file, file == path, options, progress)
            progress.done = max(progress.done, end) if sizes[file] is None else end


def _files_under(folder: str) -> Iterator[str]:
    seen = set()
    unreadable: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable.append, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        files = (os.path.join(parent, name) for name in sorted(names) if not is_hidden(name))
        # Opening a pipe or socket could wait for ever; a broken link is worth a message.
        yield from (file for file in files if os.path.isfile(file) or not os.path.exists(file))
    yield from (error.filename for error in unreadable)


def _size(path: str) -> int | None:
    if path != STDIN and os.path.isfile(path):
        return os.path.getsize(path)
    return None if path == STDIN or os.path.exists(path) else 0


class _CountedFile(io.FileIO):
    """Counts how far into the file reading has come, whatever seeks a zip reader makes."""

    def __init__(self, path: str, budget: Budget, progress: ReadProgress) -> None:
        super().__init__(Path(path))
        self.budget, self.progress, self.before = budget, progress, progress.done

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self.budget.packed += len(data)
        position = self.tell() if self.seekable() else self.budget.packed
        self.progress.done = self.before + min(position, self.budget.packed)
        return data


def _read_path(
    path: str, named: bool, options: ReadOptions, progress: ReadProgress
) -> Iterator[Result]:
    budget = Budget()
    unpacker = Unpacker(partial(read_file, options=options), budget, named)
    if path == STDIN:

        def count(size: int) -> None:
            budget.packed += size
            progress.done += size

        stdin: Any = sys.stdin.buffer
        yield from unpacker.read("stdin", Feed(stdin.read1, count))
        return
    try:
        file = _CountedFile(path, budget, progress)
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", error)
        yield ReadFailure(
            path, "", f"Cannot open this ({why}). Check the path and its permissions."
        )
        return
    with file:
        feed = Feed(file.read, lambda size: None)
        yield from unpacker.read(path, feed, file if file.seekable() else None)
