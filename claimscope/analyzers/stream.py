"""Texts as one run of stem ids: the input of encoders and of every lexical score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.words import stems


def stem_keys(words: Iterable[str]) -> NDArray[np.uint32]:
    """Stems are known by their CRC-32, so that no table of strings has to be loaded."""
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)


def look_up(sorted_keys: NDArray[np.uint32], keys: NDArray[np.uint32]) -> NDArray[np.intp]:
    """The place of each key in `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    places = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == keys, places, -1)


def renumbered(ids: NDArray[np.integer], bound: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The distinct ids, which are below `bound`, and each id's place among them. Needs no sort."""
    present = np.zeros(bound, np.bool_)
    present[ids] = True
    return present.nonzero()[0], (present.cumsum() - 1)[ids]


@dataclass(frozen=True, slots=True)
class Stream:
    """Text i is `ids[offsets[i]:offsets[i + 1]]`; an id is a place in `keys`, which are sorted."""

    keys: NDArray[np.uint32]
    ids: NDArray[np.integer]
    offsets: NDArray[np.integer]

    @classmethod
    def of_stems(cls, texts: Sequence[list[str]]) -> "Stream":
        keys, ids = np.unique(stem_keys(chain.from_iterable(texts)), return_inverse=True)
        return cls(keys, ids, np.cumsum([0, *map(len, texts)]))

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Stream":
        return cls.of_stems([stems(text) for text in texts])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def counts(self, first: int = 0, stop: int | None = None) -> NDArray[np.intp]:
        """How often each key occurs in these texts together."""
        end = self.offsets[-1 if stop is None else stop]
        return np.bincount(self.ids[self.offsets[first] : end], minlength=len(self.keys))

    def weighted_counts(self, shares: NDArray[np.floating]) -> NDArray[np.float32]:
        """A row of counts for each row of `shares`, which says how much each text counts."""
        by_token = np.repeat(shares, np.diff(self.offsets), axis=1)
        return np.array(
            [np.bincount(self.ids, row, len(self.keys)) for row in by_token], np.float32
        )

    def count_matrix(
        self, first: int, stop: int
    ) -> tuple[NDArray[np.integer], NDArray[np.float32]]:
        """The ids that these texts use, and a row of their counts for each text."""
        offsets = self.offsets[first : stop + 1]
        used, columns = renumbered(self.ids[offsets[0] : offsets[-1]], len(self.keys))
        rows = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        counts = np.zeros((len(offsets) - 1, len(used)), np.float32)
        np.add.at(counts, (rows, columns), np.float32(1))
        return used, counts
