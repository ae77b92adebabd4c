"""JSON Lines, JSON arrays and pretty-printed objects: our own records, or a vendor's."""

import io
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TextIO

import msgspec

from claimscope.dates import AmbiguousDateError, order_of
from claimscope.errors import InputError
from claimscope.indexer.readers import source as limits
from claimscope.indexer.readers.record import DATE_FIELDS, FIELDS, NOT_AN_OBJECT, as_patent
from claimscope.indexer.readers.source import ReadOptions, Result, Source
from claimscope.indexer.readers.splitting import lines
from claimscope.records import ReadFailure

Item = tuple[str, dict[str, Any]] | ReadFailure

# How many records are looked through for a date that shows whether days or months come first.
LOOK_AHEAD = 2000
_OWN_KEYS = FIELDS | {"abstract_terms", "english"}
_SPANS_LINES = re.compile(rb"\s*(?:\[|\{(?:[^\n]*[,:{\[])?[ \t\r]*\n\s*[\"}\[])")
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff]*")
_NOT_UTF_8 = re.compile("[\udc80-\udcff]")
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda name: None)


def read_json(source: Source, options: ReadOptions) -> Iterator[Result]:
    items = _spanning_lines(source) if _SPANS_LINES.match(source.head) else _one_a_line(source)
    order, looked_ahead, any_read = options.date_order, False, False
    dates: set[str] = set()
    while item := next(items, None):
        if isinstance(item, ReadFailure):
            yield item
            continue
        position, record = item
        if options.column_map or not _is_ours(frozenset(record), any_read):
            from claimscope.indexer.readers.tables import read_objects

            yield from read_objects(chain([item], items), source, options)
            return
        any_read = True
        dates.update(_dates(record))
        try:
            yield as_patent(record, order)
        except InputError as error:
            if looked_ahead or not isinstance(error, AmbiguousDateError):
                yield source.failure(position, error)
                continue
            ahead = list(islice(items, LOOK_AHEAD))
            dates.update(*(_dates(other[1]) for other in ahead if isinstance(other, tuple)))
            order, looked_ahead = order or order_of(dates), True
            items = chain([item], ahead, items)


@lru_cache(maxsize=256)
def _is_ours(keys: frozenset[str], follows_ours: bool) -> bool:
    if keys <= _OWN_KEYS:
        return True
    if "publication_number" not in keys and not follows_ours:
        return False
    from claimscope.indexer.readers.tables import knows_key

    return not any(map(knows_key, keys - _OWN_KEYS))


def _dates(record: dict[str, Any]) -> list[str]:
    return [date for name in DATE_FIELDS if isinstance(date := record.get(name), str)]


def _one_a_line(source: Source) -> Iterator[Item]:
    decode = msgspec.json.Decoder(dict).decode
    for number, line in enumerate(lines(source), 1):
        if line is None:
            yield source.too_large(f"line {number}")
            continue
        try:
            record = decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            # The standard library also takes NaN and several objects, and explains itself.
            yield from _objects(source, io.StringIO(line.decode(errors="surrogateescape")), number)
        else:
            yield f"line {number}", record


def _spanning_lines(source: Source) -> Iterator[Item]:
    return _objects(source, io.TextIOWrapper(source.stream, "utf-8", errors="surrogateescape"), 1)


def _objects(source: Source, stream: TextIO, line: int) -> Iterator[Item]:
    """Objects in or out of an array. After a broken one, the next that starts a line is taken."""
    text, start, count, ended = "", 0, 0, False
    resume: re.Pattern[str] | None = None
    while True:
        found = resume.search(text, start) if resume else _BETWEEN_VALUES.match(text, start)
        skip_to = found.end() if found else max(start, len(text) - 100)
        line, start = line + text.count("\n", start, skip_to), skip_to
        resume = None if found else resume
        if found and start < len(text):
            position = f"line {line}" + (f", record {count + 1}" if count else "")
            try:
                record, end = _decode(text, start, ended)
            except InputError as error:
                yield source.failure(position, error)
                before = text[max(start - 80, 0) : start].rpartition("\n")[2]
                resume = re.compile(r"\n" + (" *" if before.strip() else before) + r"(?=\{)")
                count += 1
                continue
            if record is not None:
                yield position, record
                line, start, count = line + text.count("\n", start, end), end, count + 1
                continue
            if len(text) - start > limits.MAX_RECORD_BYTES:
                yield source.too_large(position)
                return
        if ended:
            return
        more = stream.read(max(limits.HEAD_BYTES, len(text) - start))
        kept = max(start - 80, 0)
        text, start, ended = text[kept:] + more, start - kept, not more


def _decode(text: str, start: int, ended: bool) -> tuple[dict[str, Any] | None, int]:
    """None if the object may go on past the end of the text."""
    try:
        record, end = _LENIENT.raw_decode(text, start)
    except json.JSONDecodeError as error:
        cut = error.pos > len(text) - 12 or error.msg.startswith("Unterminated")
        if cut and not ended:
            return None, start
        where = "at its end" if cut else f'near "{text[error.pos : error.pos + 20].strip()}"'
        why = f"{error.msg.removesuffix(' starting at')} {where}".encode(errors="replace").decode()
        raise InputError(f"The record is not valid JSON ({why}). Correct it.") from None
    except (RecursionError, ValueError):
        raise InputError(
            "The record nests too deeply or holds a huge number. Correct it."
        ) from None
    if not isinstance(record, dict):
        raise InputError(NOT_AN_OBJECT)
    if _NOT_UTF_8.search(text, start, end):
        raise InputError("The record is not UTF-8. Save the file again with that encoding.")
    return record, end
