"""The table of Term Definition Vectors on disk: each word's links, by part of speech."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from claimscope.models.arrays import mapped_array, save_arrays

PARTS_OF_SPEECH = (
    *("NOUN", "VERB", "ADJ", "ADV", "PROPN", "ADP", "CCONJ"),
    *("DET", "PRON", "NUM", "PART", "INTJ", "X"),
)
# The dimension in which each type of link is matched. The types that define a word share one,
# so that "screw", whose hypernym is "fastener", matches a word that has "fastener" as a synonym.
_DEFINING = ("synonym", "antonym", "hypernym", "hyponym", "abbreviation", "stem", "strong", "weak")
DIMENSION_OF = dict.fromkeys(_DEFINING, "meaning") | {
    kind: kind for kind in ("context", "etymology", "prefix", "suffix")
}
# An inflection or a variant spelling is one link, to the word whose vector it takes.
LINK_TYPES = (*DIMENSION_OF, "inflection")
# A cell of this type opens a word's links for one part of speech, and holds that part's share.
HEADER = len(LINK_TYPES)
# A cell is 21 bits of term, 4 of type and 7 of weight.
MAX_TERMS = 1 << 21
_TERM_SHIFT, _TYPE_SHIFT, _LEVELS = 11, 7, 63
_ARRAYS = ("starts", "cells", "rarity", "related")


class Reading(NamedTuple):
    """A word as one part of speech. Links are (type, term's index, weight)."""

    pos: str
    share: float
    links: list[tuple[str, int, float]]


def pack_cells(
    terms: NDArray[Any], types: NDArray[Any], weights: NDArray[Any]
) -> NDArray[np.uint32]:
    """Weights run from -1 to 1."""
    levels = np.sign(weights) * np.ceil(np.abs(weights) * _LEVELS - 1e-3) + _LEVELS
    packed = terms.astype(np.int64) << _TERM_SHIFT | types << _TYPE_SHIFT | levels.astype(np.int64)
    return packed.astype(np.uint32)


@dataclass(frozen=True, eq=False)
class Table:
    """`terms` is sorted. Term i has the cells from starts[i] to starts[i + 1].

    `rarity` is from 0 to 255, by frequency in patents. The rows of `related` are a term, a term
    related to it and their similarity in thousandths, sorted by the first and then the best.
    """

    terms: Sequence[str]
    starts: NDArray[np.uint32]
    cells: NDArray[np.uint32]
    rarity: NDArray[np.uint8]
    related: NDArray[np.int32]

    def index(self, term: str) -> int | None:
        at = bisect_left(self.terms, term)
        return at if at < len(self.terms) and self.terms[at] == term else None

    def readings(self, index: int) -> list[Reading]:
        found: list[Reading] = []
        for cell in self.cells[self.starts[index] : self.starts[index + 1]].tolist():
            term, kind, weight = (
                cell >> _TERM_SHIFT,
                cell >> _TYPE_SHIFT & 15,
                (cell & 127) / _LEVELS - 1,
            )
            if kind == HEADER:
                found.append(Reading(PARTS_OF_SPEECH[term], weight, []))
            else:
                found[-1].links.append((LINK_TYPES[kind], term, weight))
        return found

    def related_to(self, index: int) -> list[tuple[str, float]]:
        start, end = self.related[0].searchsorted(np.array([index, index + 1], np.int32))
        return [(self.terms[i], n / 1000) for i, n in self.related[1:, start:end].T.tolist()]

    def save(self, folder: Path) -> None:
        save_arrays(folder, {name: getattr(self, name) for name in _ARRAYS})
        (folder / "terms.txt").write_bytes("\n".join(self.terms).encode())

    @classmethod
    def load(cls, folder: Path) -> "Table":
        arrays = (mapped_array(folder, name) for name in _ARRAYS)
        return cls((folder / "terms.txt").read_text("utf-8").split("\n"), *arrays)
