"""The EPO's "EP full-text data for text analytics": a line for each part of a publication."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby

from claimscope.dates import parse_date
from claimscope.errors import InputError
from claimscope.indexer.readers import source as limits
from claimscope.indexer.readers.source import ReadOptions, Result, Source
from claimscope.indexer.readers.splitting import lines
from claimscope.indexer.readers.xml_documents import read_document
from claimscope.indexer.readers.xml_splitting import Document

_COLUMNS = 7
_FIRST_CELL = re.compile(rb'(?i)(?<![^\r\n]) ?("?)EP\1 ?([\t;,])')
# Amended claims follow the original ones, so they serve only where those are absent.
_ELEMENTS = {b"TITLE": b"invention-title", b"ABSTR": b"abstract", b"DESCR": b"description"}
_ELEMENTS |= {b"CLAIM": b"claims", b"AMEND": b"claims"}


def read_full_text(source: Source, options: ReadOptions) -> Iterator[Result]:
    """A part's text is a fragment of the publication's XML, so the parts are put back together."""
    for key, group in groupby(
        _rows(source), lambda row: row[1][:4] if len(row[1]) == _COLUMNS else None
    ):
        if key is None:
            for number, cells in group:
                cause = f"The line has {len(cells)} columns, not {_COLUMNS}. Download it again."
                position = f"line {number}"
                yield source.failure(position, cause) if cells else source.too_large(position)
        elif key[1].isdigit():
            yield from _publication(source, options, key, group)
        elif (number := next(group)[0]) > 1:
            yield source.failure(f"line {number}", "The line has no publication number. Remove it.")


def _rows(source: Source) -> Iterator[tuple[int, list[bytes]]]:
    """The EPO's tabs and no quotes, or what a spreadsheet made of them. No cells if over-size."""
    first = _FIRST_CELL.search(source.head)
    separator, is_quoted = (first[2], bool(first[1])) if first else (b"\t", False)
    found = lines(source)
    if b"\n" not in source.head:
        found = (part for line in found for part in (line.splitlines(True) if line else [line]))
    for number, line in enumerate(found, 1):
        if line is None:
            yield number, []
        elif line.strip(b" \t\r\n" + separator):
            *cells, text = line.rstrip(b"\r\n").split(separator, _COLUMNS - 1)
            text = text.rstrip(separator)
            if text[:1] == text[-1:] == b'"' and (is_quoted or separator in text or b'""' in text):
                text = text[1:-1].replace(b'""', b'"')
            yield number, [*(cell.strip(b' ".').upper() for cell in cells), text]


def _publication(
    source: Source, options: ReadOptions, key: list[bytes], rows: Iterator[tuple[int, list[bytes]]]
) -> Iterator[Result]:
    parts, position, size, is_cut = [], "", 0, False
    for line, (*_, language, part, text) in rows:
        position, size = position or f"line {line}", size + len(text)
        if (tag := _ELEMENTS.get(part)) and size <= limits.MAX_RECORD_BYTES:
            # Markup that stops short is left open, so that the parser sees the cut.
            is_cut = text.startswith(b"<") and part != b"TITLE" and not text.rstrip().endswith(b">")
            parts += [b'<%s lang="%s">%s' % (tag, language, text), b"</%s>" % tag]
    country, number, kind, written = (escape(cell.decode(errors="replace")) for cell in key)
    try:
        date = parse_date(written, options.date_order) or ""
    except InputError as error:
        yield source.failure(position, error)
        return
    start = (
        f'<patent-document country="{country}" doc-number="{number}" kind="{kind}" date="{date}">'
    )
    content = start.encode() + b"".join(parts[:-1] if is_cut else [*parts, b"</patent-document>"])
    if size > limits.MAX_RECORD_BYTES:
        yield source.too_large(position)
    else:
        document = Document("patent-document", b"", content)
        yield from read_document(source, position, document)
