"""CSV and TSV."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice, pairwise

from claimscope.errors import LimitError
from claimscope.indexer.readers import source as limits
from claimscope.indexer.readers.decoding import decoded
from claimscope.indexer.readers.source import ReadOptions, Result, Source
from claimscope.indexer.readers.tables.columns import role_of
from claimscope.indexer.readers.tables.grid import (
    MAX_NAME_LENGTH,
    MAX_ROWS_ABOVE_HEADER,
    Cells,
    header_score,
    named_rows,
)
from claimscope.indexer.readers.tables.rows import read_rows
from claimscope.records import ReadFailure

SEPARATORS = ",\t;|"
_NUMBER = re.compile(r"[A-Z]{0,4}[ -]?\d[\d,/ -]{4,16}(?:[A-Z]\d?)?")
_NUMBER_FIRST = re.compile(r'"?[A-Z]{2}[ -]?[A-Z]{0,2}\d')


def is_table(head: bytes, options: ReadOptions) -> bool:
    return _separator(head, options) is not None


def read_delimited(source: Source, options: ReadOptions) -> Iterator[Result]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_BYTES))
    grid = _cells(source, _separator(source.head, options) or ",")
    return read_rows(named_rows(grid, source, options), source, options)


def _separator(head: bytes, options: ReadOptions) -> str | None:
    """The one under which a line names most fields or, failing that, the rows are even."""
    lines = [decoded(line) for line in head.splitlines() if line.strip()][:MAX_ROWS_ABOVE_HEADER]
    score, separator = max(
        (
            (header_score(_split(line, s), options.column_map), s)
            for s in SEPARATORS
            for line in lines
        ),
        key=lambda pair: pair[0],
        default=(0, ""),
    )
    names_number = (
        any(role_of(cell) == "publication_number" for cell in _split(line, separator))
        for line in lines
    )
    if score > 1 and (options.column_map or any(names_number)):
        return separator
    if even := next((s for s in SEPARATORS if _is_even(lines, s)), None):
        return even
    if headed := next((s for s in SEPARATORS if _heads_numbers(lines, s)), None):
        return headed
    lists_numbers = len(lines) > 1 and all(
        _NUMBER_FIRST.match(line) for line in lines[1:-1] or lines[1:]
    )
    return "," if score and lists_numbers else None


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t"))


def _heads_numbers(lines: list[str], separator: str) -> bool:
    """Whether a header with no other known name stands, below remarks, over a column of numbers."""
    for header, row in pairwise(_split(line, separator) for line in lines):
        if len(header) == len(row) > 1 and any(
            role_of(name) == "publication_number" and _NUMBER.fullmatch(cell)
            for name, cell in zip(header, row, strict=True)
        ):
            return True
    return False


def _is_even(lines: list[str], separator: str) -> bool:
    rows = list(islice(csv.reader(lines, delimiter=separator), 20))
    widths = Counter(map(len, rows))
    width, count = widths.most_common(1)[0] if rows else (0, 0)
    if width < 2 or count < max(2, 0.7 * len(rows)):
        return False
    header = next(row for row in rows if len(row) == width)
    return all(len(name) < MAX_NAME_LENGTH and len(name.split()) <= 5 for name in header)


class _Lines:
    """A file's lines, which can be read again when a record turns out to be broken."""

    def __init__(self, source: Source) -> None:
        # Latin-1 keeps every byte, so that each line can be decoded by itself.
        self._stream = io.TextIOWrapper(source.stream, "latin-1", newline="")
        self.again: deque[str] = deque()
        self.of_record: list[str] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self.again.popleft() if self.again else self._read()
        self.of_record.append(line)
        return line

    def _read(self) -> str:
        line = self._stream.readline(limits.MAX_RECORD_BYTES)
        if not line:
            raise StopIteration
        if len(line) == limits.MAX_RECORD_BYTES:
            megabytes = limits.MAX_RECORD_BYTES // limits.MEGABYTE
            raise LimitError(f"A line is over the limit of {megabytes} MB. Shorten it.")
        return decoded(line.encode("latin-1"))


def _cells(source: Source, separator: str) -> Iterator[Cells | ReadFailure]:
    lines = _Lines(source)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    number, width = 1, 0
    while True:
        lines.of_record.clear()
        position = f"line {number}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # A stray quote must not swallow the rows after it.
            lines.again.extendleft(reversed(lines.of_record[1:]))
            del lines.of_record[1:]
            cells = _with_stray_quote(lines.of_record[0], separator, width)
            if not cells:
                yield source.failure(position, "A quote is not closed, or the file is cut short.")
        number += len(lines.of_record)
        if 1 < len(cells) < width and not lines.of_record[-1].endswith(("\n", "\r")):
            yield source.failure(position, "The file ends in mid-row. Download it again.")
        elif cells:
            width = len(cells)
            yield position, cells


def _with_stray_quote(line: str, separator: str, width: int) -> list[str]:
    """The line's cells if they come to the table's width when quotes are taken as text."""
    if not line.endswith(("\n", "\r")) or len(line) > limits.MEGABYTE:
        return []
    line = line.rstrip("\r\n")
    cells = line.split(separator)
    if len(cells) != width and width:
        cells = _split(line, separator)
    return cells if len(cells) == width or not width else []
