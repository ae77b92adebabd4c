"""Chooses a file's reader by its content. Readers are imported when first needed."""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from claimscope.errors import ClaimscopeError, InputError
from claimscope.indexer.readers.source import ReadOptions, Result, Source
from claimscope.records import ReadFailure

_BY_START = [
    (rb"\s*+[^\n{<]{0,200}?%PDF-\d", "pdf.read_pdf"),
    (rb"\xd0\xcf\x11\xe0|PK\x03\x04", "tables.read_workbook"),
    (rb"PAR1", "tables.read_parquet"),
    (rb"\s*<(?:[?!]|[A-Za-z_][\w:.\-]*(?:\s|/?>))", "xml_documents.read_xml"),
    (rb"\s*(?:\{\s*[\"}]|\[\s*(?:\{|\]\s*$))", "json_records.read_json"),
    (rb"(?:[^\r\n]{0,200}[\r\n]++){0,5}PATN *[\r\n]", "uspto_aps.read_aps"),
]
_EPO_FULL_TEXT_ROW = (
    rb'(?i)(?<![^\r\n])[ "]?EP[ "]?([\t;,])[ "]?\d+[ "]?\1(?:[^\t;,\n]{0,24}\1){3}'
    rb'[ "]?(?:TITLE|ABSTR|DESCR|CLAIM|PDFEP)[ ".]?\1'
)
# A file whose first record is broken, or that was cut out of a larger one.
_BY_LATER_LINE = [
    (rb'\n\{\s*"[^\n]*"publication_number"|\n\{\s*"publication_number"', "json_records.read_json"),
    (rb"\n<\?xml |\n<!DOCTYPE (?i:us-patent|patdoc|patent-app)", "xml_documents.read_xml"),
    (rb"\nPATN *\r?\nWKU ", "uspto_aps.read_aps"),
    (_EPO_FULL_TEXT_ROW, "epo_full_text.read_full_text"),
]
# Drawings, chemistry files, DTDs and notes travel with patents in offices' archives.
_COMPANION = re.compile(
    r"\.(?:tiff?|png|jpe?g|gif|bmp|svg|cdx|mol|nb|dtd|ent|mod|xsd|xslt?|css|seq|md5|sha\d+)$"
    r"|(?:^|[/\\])(?:readme|licen[sc]e|copyright|thumbs\.db|desktop\.ini)[^/\\]*$"
    r"|(?:^|[/\\])(?:toc|index|volumeid|contents)\.xml$",
    re.IGNORECASE,
)


def read_file(source: Source, named: bool, options: ReadOptions) -> Iterator[Result]:
    if not named and _COMPANION.search(source.name):
        return
    try:
        yield from _load(_reader_name(source.head, options))(source, options)
    except ClaimscopeError:
        raise
    except Exception as error:
        # One odd file must not end a run of days.
        yield unforeseen(source, "", error)


def unforeseen(source: Source, position: str, error: Exception) -> ReadFailure:
    why = f"{type(error).__name__}: {str(error)[:200]}"
    return source.failure(position, f"The reader broke down ({why}). Please report this file.")


def _reader_name(head: bytes, options: ReadOptions) -> str:
    if not head.strip():
        raise InputError("The file is empty. Download or export it again.")
    for pattern, name in _BY_START:
        if re.match(pattern, head):
            return name
    for pattern, name in _BY_LATER_LINE:
        if re.search(pattern, head):
            return name
    # Fixed-width exports pad cells with NULs, but not the first line, as UTF-16 does.
    if b"\0" not in head.splitlines()[0] and _load("tables.is_table")(head, options):
        return "tables.read_delimited"
    if b"\0" in head[:1024]:
        raise InputError(
            "This is not a format that claimscope reads. Give patents as XML, JSON, a table, text "
            "or PDF, plain or packed with gzip, bzip2, xz, zip or tar."
        )
    return "plain_text.read_plain_text"


def _load(name: str) -> Any:
    module, _, function = name.partition(".")
    return getattr(import_module(f"{__package__}.{module}"), function)
