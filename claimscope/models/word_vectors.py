"""word2vec vectors over the taggers' tokens, stored as int8 unit rows."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from claimscope.models import weights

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
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "words.txt").write_text("\n".join(self.words), encoding="utf-8")
        np.save(folder / "vectors.npy", np.rint(self.vectors * 127).astype(np.int8))

    @classmethod
    def load(cls, folder: Path) -> "WordVectors":
        words = (folder / "words.txt").read_text(encoding="utf-8").split("\n")
        return cls(words, np.load(folder / "vectors.npy") * np.float32(1 / 127))


@cache
def patent_word_vectors() -> WordVectors:
    return WordVectors.load(weights.folder("words"))
