"""Vendors' JSON: Lens, BigQuery, HUPD, PatentsView, and any list of objects."""

from collections.abc import Iterator
from typing import Any

from claimscope.indexer.readers.source import ReadOptions, Result, Source
from claimscope.indexer.readers.tables.columns import layout_of, plain, role_of
from claimscope.indexer.readers.tables.grid import Row
from claimscope.indexer.readers.tables.long_tables import PART_COLUMNS
from claimscope.indexer.readers.tables.rows import read_rows
from claimscope.records import ReadFailure

# Lens nests deepest, four levels down.
MAX_DEPTH = 4


def knows_key(key: str) -> bool:
    """Whether the key adds to an object that has a "publication_number"."""
    return role_of(key) not in (None, "publication_number") or plain(key) in PART_COLUMNS


def read_objects(
    objects: Iterator[Row | ReadFailure], source: Source, options: ReadOptions
) -> Iterator[Result]:
    return read_rows(_rows(objects, options), source, options)


def flattened(record: dict[str, Any], depth: int = 1) -> dict[str, Any]:
    """The record, and what its nested objects hold under keys such as "biblio.parties"."""
    flat = dict(record)
    for key, value in record.items():
        if isinstance(value, dict) and depth < MAX_DEPTH:
            flat |= {f"{key}.{inner}": v for inner, v in flattened(value, depth + 1).items()}
    return flat


def _rows(
    objects: Iterator[Row | ReadFailure], options: ReadOptions
) -> Iterator[Row | ReadFailure]:
    for item in objects:
        if isinstance(item, ReadFailure):
            yield item
            continue
        position, record = item
        listed = _enveloped(record, options)
        if listed is None:
            yield position, flattened(record)
        for number, member in enumerate(listed or [], 1):
            yield f"{position}, item {number}", flattened(member)


def _enveloped(record: dict[str, Any], options: ReadOptions) -> list[dict[str, Any]] | None:
    """The records inside a service's response, such as {"total": 2, "data": [...]}.

    A data frame saved by columns, or as names and rows, is one object too.
    """
    if isinstance(names := record.get("columns"), list) and isinstance(record.get("data"), list):
        rows = (row for row in record["data"] if isinstance(row, list))
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if all(isinstance(cells, dict) for cells in record.values()) and _has_number(record, options):
        labels = dict.fromkeys(label for cells in record.values() for label in cells)
        if all(label.isdecimal() for label in labels):
            return [{name: cells.get(at) for name, cells in record.items()} for at in labels]
    for key, value in record.items():
        if not isinstance(value, list) or role_of(key):
            continue
        if not all(isinstance(member, dict) for member in value):
            continue
        if _has_number(record, options):
            return None
        if _has_number(value[0], options) if value else key in ("data", "patents", "results"):
            return value
    return None


def _has_number(record: dict[str, Any], options: ReadOptions) -> bool:
    return "publication_number" in layout_of(record, options.column_map).columns
