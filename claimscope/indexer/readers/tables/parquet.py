"""Parquet, a batch of rows at a time."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from itertools import chain, count
from typing import IO

from claimscope.errors import InputError
from claimscope.indexer.readers.source import ReadOptions, Result, Source
from claimscope.indexer.readers.tables.columns import check_columns
from claimscope.indexer.readers.tables.grid import Row
from claimscope.indexer.readers.tables.objects import flattened
from claimscope.indexer.readers.tables.rows import read_rows
from claimscope.indexer.readers.tables.workbooks import damage_reported

# A row may hold a whole description.
ROWS_A_BATCH = 64
_MAGIC = b"PAR1"


def read_parquet(source: Source, options: ReadOptions) -> Iterator[Result]:
    # The table of contents is at the end, and the source cannot seek.
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(source.stream, copy)
        copy.seek(-len(_MAGIC), os.SEEK_END)
        if copy.read() != _MAGIC:
            raise InputError("The Parquet file is cut short or encrypted. Export it again.")
        rows = _rows(copy)
        if first := next(rows, None):
            if not options.column_map:
                check_columns(list(first[1]), {})
            yield from read_rows(chain([first], rows), source, options)


def _rows(file: IO[bytes]) -> Iterator[Row]:
    from arro3.io import read_parquet as batches_of

    with damage_reported("a Parquet file"):
        batches = iter(batches_of(file, batch_size=ROWS_A_BATCH))
    numbers = count(1)
    while True:
        with damage_reported("a Parquet file"):
            if (batch := next(batches, None)) is None:
                return
            names = batch.schema.names
            columns = [batch.column(name).to_pylist() for name in names]
        for cells in zip(*columns, strict=True):
            yield f"row {next(numbers)}", flattened(dict(zip(names, cells, strict=True)))
