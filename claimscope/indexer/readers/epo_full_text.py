"""The EPO's "EP full-text data for text analytics": a line for each part of a publication."""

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
# Amended claims follow the original ones, so they serve only where those are absent.
_ELEMENTS = {b"TITLE": b"invention-title", b"ABSTR": b"abstract", b"DESCR": b"description"}
_ELEMENTS |= {b"CLAIM": b"claims", b"AMEND": b"claims"}


def read_full_text(source: Source, options: ReadOptions) -> Iterator[Result]:
    """A part's text is a fragment of the publication's XML, so the parts are put back together."""
    rows = (
        (number, [] if line is None else line.rstrip(b"\r\n").split(b"\t", _COLUMNS - 1))
        for number, line in enumerate(lines(source), 1)
        if line is None or line.strip()
    )
    for key, group in groupby(rows, lambda row: row[1][:4] if len(row[1]) == _COLUMNS else None):
        if key is None:
            for number, cells in group:
                cause = f"The line has {len(cells)} columns, not {_COLUMNS}. Download it again."
                position = f"line {number}"
                yield source.failure(position, cause) if cells else source.too_large(position)
        elif key[1].isdigit():
            yield from _publication(source, options, key, group)
        elif (number := next(group)[0]) > 1:
            yield source.failure(f"line {number}", "The line has no publication number. Remove it.")


def _publication(
    source: Source, options: ReadOptions, key: list[bytes], rows: Iterator[tuple[int, list[bytes]]]
) -> Iterator[Result]:
    parts, position, size = [], "", 0
    for line, (*_, language, part, text) in rows:
        position, size = position or f"line {line}", size + len(text)
        if (tag := _ELEMENTS.get(part)) and size <= limits.MAX_RECORD_BYTES:
            parts.append(b'<%s lang="%s">%s</%s>' % (tag, language, text, tag))
    country, number, kind, written = (escape(cell.decode(errors="replace")) for cell in key)
    try:
        date = parse_date(written, options.date_order) or ""
    except InputError as error:
        yield source.failure(position, error)
        return
    start = (
        f'<patent-document country="{country}" doc-number="{number}" kind="{kind}" date="{date}">'
    )
    content = b"".join([start.encode(), *parts, b"</patent-document>"])
    if size > limits.MAX_RECORD_BYTES:
        yield source.too_large(position)
    else:
        document = Document("patent-document", b"", content)
        yield from read_document(source, position, document)
