"""An Excel workbook. Every cell is written as text, so that none can be a formula."""

import io
import math
from collections.abc import Iterator
from itertools import zip_longest

from xlsxwriter import Workbook

from claimscope.records import Chart
from claimscope.search_api.exports import tables
from claimscope.search_api.exports.tables import FILLS, INKS, Cell, Run, Table
from claimscope.search_api.exports.wording import NOTICE, TITLE

# A cell holds 32,767 UTF-16 units, and a character may take two.
CELL_CHARACTERS = 16_000
LINE_POINTS = 14
TALLEST_ROW_POINTS = 409


def render(chart: Chart) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"title": TITLE, "author": "claimscope", "comments": NOTICE})
        sheets = _Sheets(book)
        sheets.add(tables.matrix(chart, chart.references, "Chart", quote_width=56), NOTICE)
        sheets.add(tables.matrix(chart, chart.references, "Overview", quote_width=0), NOTICE)
        sheets.add(tables.combinations(chart), NOTICE)
        sheets.add(tables.references(chart))
        sheets.add(tables.search_log(chart))
    return file.getvalue()


class _Sheets:
    def __init__(self, book: Workbook) -> None:
        self.book = book
        fonts = {
            style: {
                "font_size": 10,
                "font_color": f"#{ink}",
                "bold": style in ("bold", "match", "flag"),
                "underline": int(style == "match"),
            }
            for style, ink in INKS.items()
        }
        box = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#CDD4DD"}
        self.fonts = {style: book.add_format(font) for style, font in fonts.items()}
        self.boxes = {
            (shade, style): book.add_format(box | font | {"bg_color": f"#{fill}"})
            for shade, fill in FILLS.items()
            for style, font in fonts.items()
        }

    def add(self, table: Table, footnote: str = "") -> None:
        sheet = self.book.add_worksheet(table.title)
        sheet.freeze_panes(1, 1)
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.set_print_scale(70)
        sheet.repeat_rows(0)
        sheet.repeat_columns(0)
        for column, width in enumerate(table.widths):
            sheet.set_column(column, column, width)
        rows = [*table.rows, [tables.cell(Run(footnote, "faint"))]] if footnote else table.rows
        for number, row in enumerate(_within_cell_limit(rows)):
            lines = max(map(_lines, row, table.widths))
            sheet.set_row(number, min(lines * LINE_POINTS + 4, TALLEST_ROW_POINTS))
            for column, cell in enumerate(row):
                box = self.boxes[cell.shade, cell.runs[0].style if cell.runs else "plain"]
                runs = cell.runs
                # XlsxWriter copies a lone string that looks like its own rich text in as XML.
                if len(runs) == 1 and cell.text.startswith("<r>"):
                    runs = [Run("<"), Run(cell.text[1:])]
                if len(runs) > 1:
                    parts = [part for text, style in runs for part in (self.fonts[style], text)]
                    sheet.write_rich_string(number, column, *parts, box)
                else:
                    sheet.write_string(number, column, cell.text, box)


def _within_cell_limit(rows: list[list[Cell]]) -> Iterator[tuple[Cell, ...]]:
    """Text too long for one cell runs on in the rows below."""
    for row in rows:
        yield from zip_longest(*map(_pieces, row), fillvalue=tables.cell())


def _pieces(cell: Cell) -> list[Cell]:
    text = cell.text
    if len(text) <= CELL_CHARACTERS:
        return [cell]
    starts = range(0, len(text), CELL_CHARACTERS)
    return [tables.cell(text[at : at + CELL_CHARACTERS], shade=cell.shade) for at in starts]


def _lines(cell: Cell, width: int) -> int:
    return sum(math.ceil(len(line) / width) or 1 for line in cell.text.split("\n"))
