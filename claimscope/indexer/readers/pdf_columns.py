"""Puts the text of a two-column page in reading order."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float


Line = Sequence[Word]


def in_reading_order(lines: Sequence[Line]) -> str | None:
    """None if the page has one column, or is stored in reading order already."""
    gutter = _gutter(lines)
    if gutter is None:
        return None
    parts = [part for line in lines for part in _cut(line, gutter)]
    on_right = [part[0].left > gutter for part in parts]
    columns = [[p for p, right in zip(parts, on_right, strict=True) if right == s] for s in (0, 1)]
    # A page that is stored in reading order goes back to the left only for a new block.
    returns = sum(before > after for before, after in pairwise(on_right))
    if returns <= max(1, min(map(len, columns)) / 3):
        return None
    # Labels with their values beside them are not columns.
    if any(median(map(len, column)) < 3 for column in columns):
        return None
    top = max(part[0].baseline for part in parts)
    # What stands over both columns, such as a running header, comes before them.
    header = [part for part in parts if part[0].baseline > top - 3]
    if sum(map(len, header)) > 9:
        header = []
    body = (sorted(c, key=lambda part: -round(part[0].baseline / 4)) for c in columns)
    ordered = header + [part for column in body for part in column if part not in header]
    return "\n".join(" ".join(word.text for word in part) for part in ordered)


def _gutter(lines: Sequence[Line]) -> float | None:
    """The middle of the widest strip near the page's centre that few words reach into."""
    spans = np.array([w[1:3] for line in lines for w in line if not w.text.isdigit()])
    if len(spans) < 30:
        return None
    left, right = np.percentile(spans, (1, 99))
    places = np.linspace(left + 0.35 * (right - left), left + 0.65 * (right - left), 120)
    crossings = ((spans[:, :1] - 2 < places) & (places < spans[:, 1:] + 2)).sum(axis=0)
    if crossings.min() > 0.3 * np.percentile(crossings, 75):
        return None
    clear = np.flatnonzero(crossings <= crossings.min() + 1)
    strip = max(np.split(clear, np.flatnonzero(np.diff(clear) > 1) + 1), key=len)
    return float(places[strip].mean())


def _cut(line: Line, gutter: float) -> list[Line]:
    """A line that runs through the gutter stays whole. US grants print line numbers in it."""
    words = [word for word in line if not _is_line_number(word, gutter)]
    left = [word for word in words if word.right <= gutter]
    right = [word for word in words if word.left > gutter]
    if len(left) + len(right) < len(words):
        return [words]
    return [part for part in (left, right) if part]


def _is_line_number(word: Word, gutter: float) -> bool:
    in_gutter = word.left - 3 < gutter < word.right + 3
    return in_gutter and len(word.text) <= 2 and word.text.isdigit() and word.text[-1] in "05"
