"""Finds the header among a table's first rows, and names the cells of the rows below it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from claimscope.indexer.readers.source import ReadOptions, Source
from claimscope.indexer.readers.tables.columns import check_columns, plain, role_of
from claimscope.records import ReadFailure

MAX_ROWS_ABOVE_HEADER = 100
MAX_NAME_LENGTH = 100

Cells = tuple[str, Sequence[Any]]
Row = tuple[str, dict[str, Any]]


def header_score(cells: Sequence[Any], column_map: Mapping[str, str]) -> int:
    """How many of the cells name a field."""
    names = {plain(cell) for cell in cells if isinstance(cell, str) and len(cell) < MAX_NAME_LENGTH}
    mapped = set(map(plain, column_map.values()))
    return sum(name in mapped or role_of(name) is not None for name in names)


def is_filled(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def named_rows(
    grid: Iterator[Cells | ReadFailure], source: Source, options: ReadOptions
) -> Iterator[Row | ReadFailure]:
    filled = (row for row in grid if isinstance(row, ReadFailure) or any(map(is_filled, row[1])))
    top = list(islice(filled, MAX_ROWS_ABOVE_HEADER))
    candidates = {place: row[1] for place, row in enumerate(top) if isinstance(row, tuple)}
    if not candidates:
        yield from (row for row in top if isinstance(row, ReadFailure))
        return
    place = max(candidates, key=lambda place: _rank(candidates[place], options))
    header = list(candidates[place])
    names = _distinct_names(header)
    check_columns(names, options.column_map)
    above = {str(cells[0]) for at, cells in candidates.items() if at < place and cells[0]}
    for row in chain(top[place + 1 :], filled):
        if isinstance(row, ReadFailure):
            yield row
            continue
        position, cells = row
        # Exports that were joined end to end repeat their headers.
        if cells == header or (above and str(cells[0]) in above):
            continue
        if len(cells) > len(names) and any(map(is_filled, cells[len(names) :])):
            yield source.failure(
                position,
                f"The row has {len(cells)} cells and the header {len(names)}. "
                "Put quotes round any cell that holds the separator.",
            )
        else:
            yield position, dict(zip(names, chain(cells, [None] * len(names)), strict=False))


def _rank(cells: Sequence[Any], options: ReadOptions) -> tuple[int, int]:
    score = header_score(cells, options.column_map)
    return score, 0 if score > 1 else min(sum(map(is_filled, cells)), 3)


def _distinct_names(header: list[Any]) -> list[str]:
    """Of two columns with one name, the first counts."""
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = str(cell).strip()
        names[name if name and name not in names else f"column {place}"] = None
    return list(names)
