"""One patent as plain text: pasted, converted or from OCR."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict

from claimscope.analyzers.sections import LINE_END, segment
from claimscope.analyzers.sections.headings import DESCRIPTION_PART
from claimscope.analyzers.words import plain_words
from claimscope.dates import DateOrder
from claimscope.errors import InputError, LimitError
from claimscope.indexer.readers.claim_sets import live_claims
from claimscope.indexer.readers.decoding import decoded
from claimscope.indexer.readers.front_page import front_page_fields, has_codes, labelled_fields
from claimscope.indexer.readers.record import as_patent
from claimscope.indexer.readers.source import MEGABYTE, ReadOptions, Result, Source
from claimscope.numbers import canonical_number
from claimscope.records import Patent

MAX_TEXT_BYTES = 16 * MEGABYTE
MIN_WORDS = 20
# WIPO's code for an unknown office.
NO_OFFICE = "XX"
_LONGEST_FRONT_PAGE = 12_000
_BODY_START = re.compile(
    rf"^ *(?:(?=[A-Z])(?i:description|{DESCRIPTION_PART}):?$|\[0001\])", re.MULTILINE
)
_DATA_BELOW_A_REMARK = re.compile(rb'\n[\[\s]{0,20}\{\s*"[^"\n]+"\s*:|\n<\?xml ')
_NOT_TEXT = re.compile(r"Sheet \w{1,3} of \d+|^\W*(?:\(56\) )?References Cited\s*$", re.MULTILINE)
_NUMBER_AS_NAME = re.compile(
    r"(?:^|[/\\!:])([A-Z]{2}[-_ ]?[A-Z]{0,2}\d{5,13}(?:[-_ ]?[A-Z]\d?)?)(?:\.\w+)*$", re.IGNORECASE
)


def read_plain_text(source: Source, options: ReadOptions) -> Iterator[Result]:
    content = source.stream.read(MAX_TEXT_BYTES + 1)
    if len(content) > MAX_TEXT_BYTES:
        raise LimitError(
            f"A text file holds one patent, of {MAX_TEXT_BYTES // MEGABYTE} MB at most. "
            "If this is a table, give it a header row."
        )
    if _DATA_BELOW_A_REMARK.search(source.head[:1000]):
        raise InputError("This is JSON or XML with other lines above it. Remove those lines.")
    yield patent_in(decoded(content), source.name, options.date_order)


def patent_in(text: str, name: str, date_order: DateOrder | None) -> Patent:
    text = "\n".join(line.rstrip(" \t") for line in LINE_END.split(text.replace("\xa0", " ")))
    front, body = _front_and_body(text)
    fields = front_page_fields(front, date_order) if front else labelled_fields(text, date_order)
    sections = segment(body, abstract_needs_heading=bool(front))
    if not (fields or sections.claims or len(text.split(None, MIN_WORDS)) > MIN_WORDS):
        raise InputError("The text is too short to be a patent. Give its full text.")
    record = asdict(sections) | fields
    record["claims"] = live_claims(("", claim) for claim in sections.claims)
    if "publication_number" not in record:
        record["publication_number"] = _number_in_name(name) or _number_from_words(text)
    return as_patent(record)


def _front_and_body(text: str) -> tuple[str, str]:
    """The page with the numbered fields, if any, and the rest without the sheets of drawings."""
    front, *pages = text.split("\f")
    body = _BODY_START.search(front, 0, _LONGEST_FRONT_PAGE)
    if body and has_codes(front[: body.start()]):
        front, pages = front[: body.start()], [front[body.start() :], *pages]
    elif len(front) > _LONGEST_FRONT_PAGE or not has_codes(front):
        return "", text
    return front, "\f".join(p for p in pages if len(p) > 9000 or not _NOT_TEXT.search(p, 0, 150))


def _number_in_name(name: str) -> str | None:
    if match := _NUMBER_AS_NAME.search(name):
        with suppress(InputError):
            return canonical_number(match[1])
    return None


def _number_from_words(text: str) -> str:
    """The same for every copy of a text, so that indexing it twice adds it once."""
    digest = hashlib.sha256(" ".join(plain_words(text)).encode(errors="replace")).hexdigest()
    return f"{NO_OFFICE}{10**11 + int(digest, 16) % (9 * 10**11)}"
