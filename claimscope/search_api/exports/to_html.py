"""One HTML file that loads nothing and runs nothing."""

from html import escape

from claimscope.records import Chart
from claimscope.search_api.exports.tables import FILLS, INKS, Cell, Table, paged_tables
from claimscope.search_api.exports.wording import NOTICE, TITLE

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
STYLE = """
body { font: 14px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 2rem 0 .5rem; break-after: avoid }
table { border-collapse: collapse; width: 100%; table-layout: fixed; print-color-adjust: exact }
th, td { border: 1px solid #cdd4dd; padding: .4rem .55rem; text-align: left; vertical-align: top;
  font-weight: normal; white-space: pre-wrap; overflow-wrap: anywhere }
tr { break-inside: avoid }
mark { background: #fff1a8; font-weight: 600 }
.flag { font-weight: 600 }
@page { size: landscape }
"""
TAGS = {"bold": "b", "match": "mark"}


def render(chart: Chart) -> bytes:
    colours = [f".{style} {{ color: #{ink} }}" for style, ink in INKS.items()]
    colours += [f".{shade} {{ background: #{fill} }}" for shade, fill in FILLS.items()]
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<title>{TITLE}</title><style>{STYLE}{' '.join(colours)}</style></head>",
        f'<body class="plain"><h1>{TITLE}</h1><p class="faint">{NOTICE}</p>',
        *map(_table, paged_tables(chart)),
        "</body></html>\n",
    ]
    return "\n".join(lines).encode()


def _table(table: Table) -> str:
    header, *body = table.rows
    total = sum(table.widths)
    columns = "".join(f'<col style="width: {width / total:.1%}">' for width in table.widths)
    return (
        f"<h2>{escape(table.title)}</h2>\n<table><colgroup>{columns}</colgroup>\n"
        f"<thead>{_row(header, 'th')}</thead>\n"
        f"<tbody>{''.join(_row(row, 'td') for row in body)}</tbody></table>"
    )


def _row(row: list[Cell], tag: str) -> str:
    cells = "".join(f'<{tag} class="{cell.shade}">{_runs(cell)}</{tag}>' for cell in row)
    return f"<tr>{cells}</tr>\n"


def _runs(cell: Cell) -> str:
    return "".join(
        f'<{(tag := TAGS.get(style, "span"))} class="{style}">{escape(text)}</{tag}>'
        for text, style in cell.runs
    )
