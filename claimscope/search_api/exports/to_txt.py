"""Plain text for a terminal. Matched terms stand between asterisks."""

import textwrap
from collections.abc import Iterator

from claimscope.records import Chart
from claimscope.search_api.exports import tables, wording
from claimscope.search_api.exports.tables import Cell, Table

WIDTH = 100
GUTTER = "  "
REFERENCES_ACROSS = 4


def render(chart: Chart) -> bytes:
    lines = textwrap.wrap(f"{wording.TITLE}. {wording.NOTICE}", WIDTH)
    for table in tables.paged_tables(chart, REFERENCES_ACROSS):
        lines += ["", table.title, "=" * WIDTH, *_lines(table)]
    return "\n".join([*lines, ""]).encode()


def _lines(table: Table) -> Iterator[str]:
    room = WIDTH - len(GUTTER) * (len(table.widths) - 1)
    # Narrow columns hold numbers and dates, which must not break; the wide ones give way.
    narrow = [min(width, 15) for width in table.widths]
    share = (room - sum(narrow)) / (sum(table.widths) - sum(narrow))
    widths = [n + int((width - n) * share) for n, width in zip(narrow, table.widths, strict=True)]
    for row in table.rows:
        columns = list(map(_wrapped, row, widths))
        height = max(map(len, columns))
        padded = [column + [""] * (height - len(column)) for column in columns]
        for parts in zip(*padded, strict=True):
            yield GUTTER.join(map(str.ljust, parts, widths)).rstrip()
        if row is table.rows[0]:
            yield "-" * WIDTH
        elif height > 1 and row is not table.rows[-1]:
            yield ""


def _wrapped(cell: Cell, width: int) -> list[str]:
    text = "".join(f"*{text}*" if style == "match" else text for text, style in cell.runs)
    return [line for part in text.split("\n") for line in textwrap.wrap(part, width)]
