"""Reads rows as patents, in bounded memory, deciding the order of dates from whole columns."""

import pickle
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from claimscope.dates import AmbiguousDateError, DateOrder, order_of
from claimscope.errors import InputError
from claimscope.indexer.readers.record import DATE_FIELDS, FIELDS
from claimscope.indexer.readers.source import ReadOptions, Result, Source
from claimscope.indexer.readers.tables.columns import Layout, check_columns, layout_of
from claimscope.indexer.readers.tables.grid import Row, is_filled
from claimscope.indexer.readers.tables.long_tables import gathered, part_column
from claimscope.indexer.readers.tables.record import patent_of, written_dates, written_priorities
from claimscope.indexer.readers.tables.values import cell_text
from claimscope.records import Patent, ReadFailure

_MAX_LAYOUTS = 1000
_MAX_ROWS_HELD = 1000
_UNITED = ("claims", "ipc", "cpc", "assignees", "inventors", "citations", "priority_numbers")
_TEXTS = ("title", "abstract", "description", "claims", *DATE_FIELDS)
_LIKE_A_NUMBER = re.compile(r".{0,6}\d")


def read_rows(
    rows: Iterator[Row | ReadFailure], source: Source, options: ReadOptions
) -> Iterator[Result]:
    for first in rows:
        if isinstance(first, tuple):
            break
        yield first
    else:
        return
    rows = chain([first], rows)
    numbers = layout_of(first[1], options.column_map).columns.get("publication_number")
    if numbers and "claims" not in options.column_map and (part := part_column(first[1])):
        rows = gathered(rows, numbers[0], part)
    yield from _adjacent_joined(_Table(source, options).read(rows))


class _Table:
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.source = source
        self.column_map = options.column_map
        self.orders: dict[str, DateOrder | None] = dict.fromkeys(DATE_FIELDS, options.date_order)
        self.dates: dict[str, set[str]] = defaultdict(set)
        # JSON objects need not all have the same keys.
        self.layouts: dict[tuple[str, ...], Layout] = {}

    def read(self, rows: Iterator[Row | ReadFailure]) -> Iterator[Result]:
        for row in rows:
            self._note_dates(row)
            try:
                yield from self._results(row)
            except AmbiguousDateError:
                yield from self._read_after_all_dates(chain([row], rows))
        if self.column_map:
            check_columns(list(dict.fromkeys(chain(*self.layouts))), self.column_map)

    def _read_after_all_dates(self, rows: Iterator[Row | ReadFailure]) -> Iterator[Result]:
        with tempfile.TemporaryFile() as waiting:
            count, stop = 0, None
            try:
                for row in rows:
                    self._note_dates(row)
                    pickle.dump(row, waiting)
                    count += 1
            except Exception as error:
                # The rows before a cut in the download are still good.
                stop = error
            of_table = order_of(chain.from_iterable(self.dates.values()))
            for field, dates in self.dates.items():
                self.orders[field] = self.orders[field] or order_of(dates) or of_table
            waiting.seek(0)
            yield from self._read_decided(pickle.load(waiting) for _ in range(count))
        if stop:
            raise stop

    def _read_decided(self, rows: Iterable[Row]) -> Iterator[Result]:
        first, others = None, 0
        for row in rows:
            try:
                yield from self._results(row)
            except AmbiguousDateError as error:
                others += first is not None
                first = first or self.source.failure(row[0], error)
        if first:
            more = f" {others} more rows were left out for this reason." if others else ""
            yield replace(first, cause=first.cause + more)

    def _results(self, row: Row | ReadFailure) -> Iterator[Result]:
        if isinstance(row, ReadFailure):
            yield row
            return
        position, cells = row
        layout = self._layout(row)
        try:
            if "publication_number" not in layout.columns:
                check_columns(list(cells), self.column_map)
            yield patent_of(cells, layout, self.orders)
        except AmbiguousDateError:
            raise
        except InputError as error:
            if not _is_note(cells, layout):
                yield self.source.failure(position, error)

    def _layout(self, row: Row) -> Layout:
        names = tuple(row[1])
        if names not in self.layouts:
            if len(self.layouts) == _MAX_LAYOUTS:
                self.layouts.clear()
            self.layouts[names] = layout_of(names, self.column_map)
        return self.layouts[names]

    def _note_dates(self, row: Row | ReadFailure) -> None:
        if isinstance(row, tuple):
            layout = self._layout(row)
            claimed = [p.date for p in written_priorities(row[1], layout) if p.date]
            for field, written in (
                *written_dates(row[1], layout).items(),
                ("priority_date", claimed),
            ):
                self.dates[field].update(text for text in written if not text[:4].isdigit())


def _is_note(cells: dict[str, Any], layout: Layout) -> bool:
    """A remark or a total under a table has neither a publication's number nor its text."""
    if len(cells) < 3 or "publication_number" not in layout.columns:
        return False
    first, *_ = cells
    number = cell_text(cells[layout.columns["publication_number"][0]])
    texts = (name for role in _TEXTS for name in layout.columns.get(role, ()) if name != first)
    return not _LIKE_A_NUMBER.match(number) and not any(is_filled(cells[name]) for name in texts)


def _adjacent_joined(results: Iterator[Result]) -> Iterator[Result]:
    """A query that unnests classes or citations gives a publication several rows in a run."""
    run: list[Patent] = []
    try:
        for result in results:
            if isinstance(result, ReadFailure):
                yield result
                continue
            if run and run[0].publication_number != result.publication_number:
                yield _joined(run)
                run = []
            run.append(result)
            if len(run) == _MAX_ROWS_HELD:
                run = [_joined(run)]
    except Exception:
        if run:
            yield _joined(run)
        raise
    if run:
        yield _joined(run)


def _joined(run: list[Patent]) -> Patent:
    if len(run) == 1:
        return run[0]
    values: dict[str, Any] = {}
    for name in FIELDS:
        given = [value for patent in run if (value := getattr(patent, name))]
        if name in _UNITED:
            values[name] = list(dict.fromkeys(chain.from_iterable(given)))
        elif given:
            values[name] = min(given) if name == "priority_date" else given[-1]
    return Patent(**values)
