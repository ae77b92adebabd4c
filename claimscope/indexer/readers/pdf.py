"""PDF: the text layer or, for a scan, OCR. The text is then read as plain text is."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2

from claimscope.errors import InputError, LimitError, MissingExtraError
from claimscope.indexer.readers.pdf_columns import Word, in_reading_order
from claimscope.indexer.readers.pdf_ocr import recognised
from claimscope.indexer.readers.plain_text import patent_in
from claimscope.indexer.readers.source import ReadOptions, Result, Source

MAX_PAGES = 3000
# A scanned page may still carry a stamp or a running header as text.
MIN_CHARACTERS_A_PAGE = 150
# PDFium joins the lines round a hyphen, and leaves this mark.
_LINE_END_HYPHEN = "\ufffe"
_LINE = re.compile(r"[^\r\n\ufffe]+\ufffe?")
_WORD = re.compile(r"\S+")
_PDFIUM_IS_NOT_THREAD_SAFE = threading.Lock()


def read_pdf(source: Source, options: ReadOptions) -> Iterator[Result]:
    content = source.read_all()
    try:
        with _PDFIUM_IS_NOT_THREAD_SAFE, closing(pypdfium2.PdfDocument(content)) as document:
            pages, problems = _pages(document)
    except pypdfium2.PdfiumError as error:
        remedy = "Save it without its password" if "password" in str(error) else "Download it again"
        raise InputError(f"The PDF cannot be opened. {remedy}.") from None
    if any(map(str.strip, pages)):
        yield patent_in("\f".join(pages), source.name, options.date_order)
    elif not problems:
        raise InputError("No text was found in the PDF. Check that it is the right file.")
    yield from (source.failure(position, cause) for position, cause in problems)


def _pages(document: pypdfium2.PdfDocument) -> tuple[list[str], list[tuple[str, object]]]:
    if len(document) > MAX_PAGES:
        raise LimitError(f"A PDF may have {MAX_PAGES} pages at most. Leave out its annexes.")
    pages, scanned = [], []
    problems: list[tuple[str, object]] = []
    for number in range(len(document)):
        try:
            with closing(document[number]) as page:
                pages.append(_text(page))
                if len(pages[-1]) < MIN_CHARACTERS_A_PAGE and next(_pictures(page), None):
                    scanned.append(number)
        except pypdfium2.PdfiumError:
            pages.append("")
            problems.append((f"page {number + 1}", "The page is damaged. Download the PDF again."))
    with_text = sum(len(page) >= MIN_CHARACTERS_A_PAGE for page in pages)
    # Among pages of text, the pictures are drawings. One page of text may be only a cover.
    if scanned and with_text <= 1:
        try:
            for number, text in zip(scanned, recognised(document[n] for n in scanned), strict=True):
                pages[number] = text
        except MissingExtraError as error:
            if not with_text:
                raise
            problems.append((f"page {scanned[0] + 1}", error))
    return pages, problems


def _pictures(page: pypdfium2.PdfPage) -> Iterator[pypdfium2.PdfObject]:
    return page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])


def _text(page: pypdfium2.PdfPage) -> str:
    layer = page.get_textpage()
    text = layer.get_text_range()
    # Boxes are looked up by place in the text, so each character must have one.
    if len(text) == layer.count_chars():
        lines = (_words(layer, text, *line.span()) for line in _LINE.finditer(text))
        text = in_reading_order(list(filter(None, lines))) or text
    return re.sub(f"{_LINE_END_HYPHEN}\n?", "-\n", text)


def _words(layer: pypdfium2.PdfTextPage, text: str, start: int, end: int) -> list[Word]:
    words = []
    for word in _WORD.finditer(text, start, end):
        left, bottom, _, _ = layer.get_charbox(word.start(), loose=True)
        words.append(Word(word[0], left, layer.get_charbox(word.end() - 1)[2], bottom))
    return words
