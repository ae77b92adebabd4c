"""XLS, XLSX and ODS workbooks."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from claimscope.errors import ClaimscopeError, InputError, LimitError
from claimscope.indexer.readers import source as limits
from claimscope.indexer.readers.source import ReadOptions, Result, Source
from claimscope.indexer.readers.tables.grid import named_rows
from claimscope.indexer.readers.tables.rows import read_rows


@contextmanager
def _damage_reported() -> Iterator[None]:
    """The library, written in Rust, reports damage in many ways, panics among them."""
    try:
        yield
    except (ClaimscopeError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise InputError(
            f"This is not a workbook that can be read ({str(error)[:150]}). "
            "Export it again, without a password."
        ) from None


def read_workbook(source: Source, options: ReadOptions) -> Iterator[Result]:
    """Every sheet that holds patents. Sheets of notes beside them are passed over."""
    from python_calamine import CalamineWorkbook

    content = io.BytesIO(source.read_all())
    with _damage_reported():
        if source.head.startswith(b"PK"):
            _check_unpacked_size(content)
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
    problems, any_read = [], False
    for name in workbook.sheet_names:
        with _damage_reported():
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.iter_rows() if sheet.height else iter(())
        grid = ((f'sheet "{name}", row {number}', row) for number, row in enumerate(rows, 1))
        try:
            for result in read_rows(named_rows(grid, source, options), source, options):
                any_read = True
                yield result
        except InputError as problem:
            problems.append(problem)
    if not any_read and problems:
        raise problems[0]


def _check_unpacked_size(content: io.BytesIO) -> None:
    with zipfile.ZipFile(content) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > limits.MAX_WHOLE_FILE_BYTES:
        megabytes = limits.MAX_WHOLE_FILE_BYTES // limits.MEGABYTE
        raise LimitError(f"The workbook unpacks to over {megabytes} MB. Save it as CSV.")
