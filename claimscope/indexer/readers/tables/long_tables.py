"""Tables with a row for each claim, citation, class or person, as PatentsView has them."""

import math
import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from typing import Any

from claimscope.indexer.readers.tables.columns import plain, role_of
from claimscope.indexer.readers.tables.grid import Row
from claimscope.indexer.readers.tables.values import cell_text
from claimscope.records import ReadFailure

# A column that marks such a table, and the field that its rows make up. The first that a table
# has also puts the rows in order.
PART_COLUMNS = {
    "claimsequence": "claims",
    "claimnumber": "claims",
    "claimno": "claims",
    "claimtext": "claims",
    "citationsequence": "citations",
    "citationpatentid": "citations",
    "citationdocumentnumber": "citations",
    "cpcsequence": "cpc",
    "cpcgroup": "cpc",
    "ipcsequence": "ipc",
    "inventorsequence": "inventors",
    "assigneesequence": "assignees",
    "applicantsequence": "assignees",
    "priorityclaimsequence": "priorities",
}


def part_column(names: Iterable[str]) -> str | None:
    spelt = {plain(name): name for name in names}
    return next((spelt[name] for name in PART_COLUMNS if name in spelt), None)


def gathered(
    rows: Iterable[Row | ReadFailure], number_column: str, part: str
) -> Iterator[Row | ReadFailure]:
    """One row for each publication. Its parts can lie far apart, so they are sorted on disk."""
    field = PART_COLUMNS[plain(part)]
    with closing(sqlite3.connect("")) as store:
        store.execute("CREATE TABLE parts (number TEXT, place REAL, row BLOB)")
        for row in rows:
            if isinstance(row, ReadFailure):
                yield row
                continue
            number = ascii(cell_text(row[1].get(number_column)))
            values = number, _place(row[1].get(part)), pickle.dumps(row)
            store.execute("INSERT INTO parts VALUES (?, ?, ?)", values)
        in_order = store.execute("SELECT number, row FROM parts ORDER BY number, place, rowid")
        for _, group in groupby(in_order, key=lambda stored: stored[0]):
            parts: list[Row] = [pickle.loads(stored[1]) for stored in group]
            position, first = parts[0]
            yield position, _shared(first, field) | {field: [cells for _, cells in parts]}


def _place(cell: Any) -> float:
    """A part without a place comes last, so that it is not taken for claim 1 or the main class."""
    try:
        return float(cell_text(cell).replace(",", "."))
    except ValueError:
        return math.inf


def _shared(cells: dict[str, Any], field: str) -> dict[str, Any]:
    """The cells that describe the publication. Beside a priority claim, a date is the claim's."""
    own = (field, "filing_date") if field == "priorities" else (field,)
    return {name: cell for name, cell in cells.items() if role_of(name) not in own}
