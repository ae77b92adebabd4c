"""Parquet, a batch of rows at a time."""

import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import chain
from typing import IO

from claimscope.errors import InputError
from claimscope.indexer.readers.source import ReadOptions, Result, Source
from claimscope.indexer.readers.tables import parquet_decoder
from claimscope.indexer.readers.tables.columns import check_columns
from claimscope.indexer.readers.tables.grid import Row
from claimscope.indexer.readers.tables.objects import flattened
from claimscope.indexer.readers.tables.rows import read_rows


def read_parquet(source: Source, options: ReadOptions) -> Iterator[Result]:
    # The table of contents is at the end, and the source cannot seek.
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(source.stream, copy)
        copy.seek(0)
        with closing(_rows(copy)) as rows:
            if first := next(rows, None):
                if not options.column_map:
                    check_columns(list(first[1]), {})
                yield from read_rows(chain([first], rows), source, options)


def _rows(file: IO[bytes]) -> Generator[Row, None, None]:
    command = [sys.executable, "-P", parquet_decoder.__file__]
    number = 0
    with subprocess.Popen(
        command, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as decoder:
        assert decoder.stdout
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                for cells in pickle.load(decoder.stdout):
                    number += 1
                    yield f"row {number}", flattened(cells)
    if decoder.returncode:
        raise InputError(
            f"The Parquet file is damaged, cut short or encrypted: {number} rows could be read. "
            "Export it again."
        )
