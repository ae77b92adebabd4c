"""A Word document, on landscape pages."""

import io
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.table import _Cell

from claimscope.records import Chart
from claimscope.search_api.exports.tables import FILLS, INKS, Cell, Table, paged_tables
from claimscope.search_api.exports.wording import NOTICE, TITLE

MARGIN_CM = 1.8
TEXT_WIDTH_CM = 24.3


def render(chart: Chart) -> bytes:
    document = docx.Document()
    page = document.sections[0]
    page.orientation = WD_ORIENT.LANDSCAPE
    page.page_width, page.page_height = page.page_height, page.page_width
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(MARGIN_CM)
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Calibri", Pt(9.5)
    normal.paragraph_format.space_before = normal.paragraph_format.space_after = Pt(2)
    about = document.core_properties
    about.title, about.author, about.comments = TITLE, "claimscope", ""
    about.created = about.modified = datetime.now(UTC)
    document.add_heading(TITLE, 0)
    document.add_paragraph(NOTICE)
    for table in paged_tables(chart):
        _add_table(document, table)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _add_table(document: Document, table: Table) -> None:
    document.add_heading(table.title, 2)
    drawn = document.add_table(0, len(table.widths), "Table Grid")
    drawn.autofit = False
    for column, width in zip(drawn.columns, table.widths, strict=True):
        column.width = Cm(TEXT_WIDTH_CM * width / sum(table.widths))
    for row in table.rows:
        drawn_row = drawn.add_row()
        for target, cell in zip(drawn_row.cells, row, strict=True):
            _fill(target, cell)
        rule = "w:tblHeader" if row is table.rows[0] else "w:cantSplit"
        drawn_row._tr.get_or_add_trPr().append(OxmlElement(rule))


def _fill(target: _Cell, cell: Cell) -> None:
    shading = {qn("w:val"): "clear", qn("w:fill"): FILLS[cell.shade]}
    target._tc.get_or_add_tcPr().append(OxmlElement("w:shd", shading))
    paragraph = target.paragraphs[0]
    if cell.shade == "header":
        paragraph.paragraph_format.keep_with_next = True
    for text, style in cell.runs:
        font = paragraph.add_run(text).font
        if style in ("faint", "flag"):
            font.color.rgb = RGBColor.from_string(INKS[style])
        if style in ("bold", "match", "flag"):
            font.bold = True
        if style == "match":
            font.highlight_color = WD_COLOR_INDEX.YELLOW
