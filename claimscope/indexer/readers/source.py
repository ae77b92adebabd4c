"""What every reader is given, and the limits on input."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from claimscope.dates import DateOrder
from claimscope.errors import LimitError
from claimscope.records import Patent, ReadFailure

MEGABYTE = 1 << 20
HEAD_BYTES = 1 << 16
CHUNK_BYTES = MEGABYTE // 2
MAX_RECORD_BYTES = 128 * MEGABYTE
MAX_WHOLE_FILE_BYTES = 1024 * MEGABYTE

Result = Patent | ReadFailure


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """`column_map` gives a table's column for a record's field."""

    column_map: Mapping[str, str] = field(default_factory=dict)
    date_order: DateOrder | None = None


@dataclass(slots=True)
class ReadProgress:
    """Bytes as they lie on disk. `total` is None when a pipe is among the inputs."""

    done: int = 0
    total: int | None = None


@dataclass(frozen=True, slots=True)
class Source:
    """One unpacked file. `stream` starts at its first byte, and `head` is a preview of it."""

    name: str
    head: bytes
    stream: "io.BufferedReader[Any]"

    def read_all(self) -> bytes:
        content = io.BytesIO()
        for chunk in self.chunks():
            content.write(chunk)
            if content.tell() > MAX_WHOLE_FILE_BYTES:
                raise LimitError(
                    f"A file of this format may have {MAX_WHOLE_FILE_BYTES // MEGABYTE} MB "
                    "at most. Export it in several parts."
                )
        return content.getvalue()

    def chunks(self) -> Iterator[bytes]:
        # Once the buffer is empty, going round it saves two copies of every byte.
        chunk = self.stream.read1(CHUNK_BYTES)
        while chunk:
            yield chunk
            chunk = self.stream.raw.read(CHUNK_BYTES)

    def failure(self, position: str, cause: object) -> ReadFailure:
        return ReadFailure(self.name, position, str(cause))

    def too_large(self, position: str) -> ReadFailure:
        limit = MAX_RECORD_BYTES // MEGABYTE
        return self.failure(position, f"The record is over the limit of {limit} MB. Shorten it.")
