"""Cuts a stream into records, in bounded memory."""

import re
from collections.abc import Iterable, Iterator

from claimscope.indexer.readers import source as limits
from claimscope.indexer.readers.source import Source

# No mark that starts a record is longer than this.
_OVERLAP = 256


def lines(source: Source) -> Iterator[bytes | None]:
    """Each line, with None in place of one that is over the size limit."""
    while line := source.stream.readline(limits.MAX_RECORD_BYTES + 1):
        if len(line) <= limits.MAX_RECORD_BYTES:
            yield line
            continue
        yield None
        while line and not line.endswith(b"\n"):
            line = source.stream.readline(limits.CHUNK_BYTES)


def records(chunks: Iterable[bytes], start: re.Pattern[bytes]) -> Iterator[bytes | None]:
    """The stretches between starts, with None in place of one that is over the size limit."""
    pieces: list[bytes] = []
    size = 0
    tail = b""
    for chunk in chunks:
        data = tail + chunk
        begin = 0
        while found := start.search(data, begin + 1):
            end = found.start()
            size += end - begin
            pieces.append(data[begin:end])
            record = b"".join(pieces) if size <= limits.MAX_RECORD_BYTES else None
            pieces, size, begin = [], 0, end
            yield record
        end = max(begin, len(data) - _OVERLAP)
        size += end - begin
        tail = data[end:]
        if size <= limits.MAX_RECORD_BYTES:
            pieces.append(data[begin:end])
        else:
            pieces.clear()
    yield b"".join([*pieces, tail]) if size + len(tail) <= limits.MAX_RECORD_BYTES else None
