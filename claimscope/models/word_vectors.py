"""word2vec vectors over the taggers' tokens, stored as int8 unit rows."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from claimscope.models import weights
from claimscope.models.arrays import mapped_array, save_arrays

UNKNOWN = 0
_DIGITS_TO_ZERO = str.maketrans("123456789", "000000000")


def word_key(word: str) -> str:
    return word.lower().translate(_DIGITS_TO_ZERO)


class WordVectors:
    """Rows run from the most frequent word down. Row UNKNOWN is zero."""

    def __init__(self, words: Sequence[str], vectors: NDArray[np.float32]) -> None:
        self.words = words
        self.vectors = vectors
        self.row_of = {word: row for row, word in enumerate(words)}

    def rows(self, words: Iterable[str]) -> NDArray[np.int64]:
        return np.array([self.row_of.get(word_key(word), UNKNOWN) for word in words], np.int64)

    def save(self, folder: Path) -> None:
        save_arrays(folder, {"vectors": np.rint(self.vectors * 127).astype(np.int8)})
        (folder / "words.txt").write_text("\n".join(self.words), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "WordVectors":
        return cls(_read_words(folder), mapped_array(folder, "vectors") * np.float32(1 / 127))


def _read_words(folder: Path) -> list[str]:
    return (folder / "words.txt").read_text(encoding="utf-8").split("\n")


@cache
def shipped_word_vectors() -> WordVectors:
    """For the taggers: always the shipped ones, since a user's own lie in another space.

    They stay on disk as int8: a query reads a few rows, and converting all would slow its start.
    """
    folder = weights.SHIPPED / "words"
    return WordVectors(_read_words(folder), mapped_array(folder, "vectors"))


@cache
def patent_word_vectors() -> WordVectors:
    return WordVectors.load(weights.folder("words"))
