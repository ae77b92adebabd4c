"""What a cell holds: text, a list written as text, or the nested objects of vendors' schemas."""

import ast
import datetime
import html
import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from claimscope.errors import InputError
from claimscope.indexer.readers.tables.columns import plain

_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[A-Za-z]{2,8});")
_WRITTEN_LIST = re.compile(r"""\[\s*(?:[\]{"'])|\{\s*["']""")
_EMPTY = frozenset(["nan", "NaN", "NULL", "null", "None", "NA", "N/A", "n/a", "#N/A", "\\N", "-"])
_ZERO_FRACTION = re.compile(r"\.0+$")
_MAX_WRITTEN_LIST = 1 << 22
_plain_key = lru_cache(maxsize=1024)(plain)


def cell_text(cell: Any) -> str:
    """Spreadsheets turn whole numbers into floats, and some exports leave HTML's entities in."""
    if isinstance(cell, str):
        text = cell.rstrip("\0").strip().replace("\xa0", " ")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "&" in text:
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        return "" if len(text) < 5 and text in _EMPTY else text
    if isinstance(cell, datetime.date):
        return cell.isoformat()[:10]
    if isinstance(cell, list | dict):
        return "\n".join(cell_text(item) for item in cell if isinstance(item, str | int))
    if isinstance(cell, bytes):
        return cell_text(cell.decode(errors="replace"))
    return "" if cell is None else cell_text(_ZERO_FRACTION.sub("", str(cell)))


def items(cell: Any) -> list[Any]:
    """A list's members. In a CSV file a list is written as JSON or, by pandas, as Python."""
    if isinstance(cell, str) and _WRITTEN_LIST.match(cell):
        cell = _parsed(cell)
    if isinstance(cell, list):
        # Parquet gives a map as a list of pairs.
        if cell and all(isinstance(pair, tuple) and len(pair) == 2 for pair in cell):
            return [{str(key): value for key, value in cell}]
        return [item for item in cell if item is not None]
    return [] if cell is None or cell == "" else [cell]


def _parsed(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    if len(text) < _MAX_WRITTEN_LIST:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(text)
    return text


class Item:
    """A nested object or a long table's row, whatever the case and punctuation of its keys."""

    def __init__(self, cells: dict[Any, Any]) -> None:
        self.cells = {_plain_key(str(key)): value for key, value in cells.items()}

    def get(self, *keys: str) -> Any:
        return next((v for key in keys if (v := self.cells.get(key)) not in (None, "")), None)

    def text(self, *keys: str) -> str:
        return next((text for key in keys if (text := cell_text(self.cells.get(key)))), "")

    def text_ending(self, *endings: str) -> str:
        return self.text(*(key for key in self.cells if key.endswith(endings)))

    def inner(self, key: str) -> "Item":
        value = self.cells.get(key)
        return Item(value if isinstance(value, dict) else {})


def in_english(cell: Any) -> list[Any]:
    """Of versions marked with their language, the English ones, else those of the first."""
    members = items(cell)
    languages = [
        Item(member).text("language", "lang").lower() if isinstance(member, dict) else ""
        for member in members
    ]
    chosen = "en" if "en" in languages else next(iter(languages), "")
    return [member for member, own in zip(members, languages, strict=True) if own == chosen]


def texts(cell: Any) -> list[str]:
    found = []
    for member in in_english(cell):
        if isinstance(member, dict):
            item = Item(member)
            if item.cells and not item.cells.keys() & {"text", "value", "en", "language", "lang"}:
                keys = ", ".join(map(str, member))[:80]
                raise InputError(f'An object with {keys} has no "text". Give the text itself.')
            member = item.get("text", "value", "en")
        found.append(cell_text(member))
    return found
