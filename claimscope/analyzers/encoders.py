"""Dense vectors for passages and for whole patents or queries."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.stream import Stream, look_up
from claimscope.models import weights
from claimscope.models.stem_table import Floats, StemTable

PASSAGE_DIMENSIONS = 128
_BLOCK = 256


class Encoder(Protocol):
    dimensions: int
    passage_dimensions: int

    @property
    def fingerprint(self) -> str: ...

    def encode(
        self, texts: Sequence[str], stream: Stream, shares: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """A vector for each text, and one for all the texts together, as `shares` weigh them.

        `stream` is that of `texts`. Several rows of shares give a vector each.
        """


class StaticEncoder:
    """A text is the sum of its stems' vectors, each weighted by the root of its count.

    The dimensions run from most to least informative, and a passage keeps the first of them.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.table = StemTable.load(folder)
        self.dimensions = self.table.vectors.shape[1]
        self.passage_dimensions = PASSAGE_DIMENSIONS
        self._rarest_idf = self.table.idf.max()
        rare = self.table.rows(np.argsort(self.table.idf)[-200:])
        self._unknown_size = np.float32(np.sqrt(np.square(rare).mean()))

    @property
    def fingerprint(self) -> str:
        return weights.fingerprint(self.folder)

    def encode(
        self, texts: Sequence[str], stream: Stream, shares: Floats | None = None
    ) -> tuple[Floats, Floats]:
        vectors = self.stem_vectors(stream.keys)
        passages = self.passage_vectors(stream, vectors)
        if shares is None:
            return passages, np.sqrt(stream.counts(), dtype=np.float32) @ vectors
        totals = stream.weighted_counts(np.atleast_2d(shares))
        return passages, np.sqrt(totals if shares.ndim > 1 else totals[0]) @ vectors

    def passage_vectors(self, stream: Stream, stem_vectors: Floats) -> Floats:
        passages = np.zeros((len(stream), PASSAGE_DIMENSIONS), np.float32)
        for first in range(0, len(stream), _BLOCK):
            used, counts = stream.count_matrix(first, first + _BLOCK)
            vectors = stem_vectors[used, :PASSAGE_DIMENSIONS]
            passages[first : first + _BLOCK] = np.sqrt(counts, out=counts) @ vectors
        return passages

    def stem_vectors(self, keys: NDArray[np.uint32]) -> Floats:
        places = look_up(self.table.keys, keys)
        vectors = self.table.rows(places)
        if (unknown := places < 0).any():
            vectors[unknown] = _random_signs(keys[unknown], self.dimensions) * self._unknown_size
        return vectors

    def idf(self, keys: NDArray[np.uint32]) -> Floats:
        """Rarity among patents of all fields."""
        places = look_up(self.table.keys, keys)
        return np.where(places < 0, self._rarest_idf, self.table.idf[places])


def _random_signs(keys: NDArray[np.uint32], dimensions: int) -> Floats:
    """A fixed direction for each unknown stem, so that it still matches itself (SplitMix64)."""
    lanes = np.arange(dimensions // 64, dtype=np.uint64) << np.uint64(32)
    state = (keys[:, None] + lanes) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state = (state ^ state >> np.uint64(shift)) * np.uint64(factor)
    state ^= state >> np.uint64(31)
    return np.unpackbits(state.astype("<u8").view(np.uint8), axis=1) * np.float32(2) - 1


@cache
def shipped_encoder() -> StaticEncoder:
    return StaticEncoder(weights.folder("encoder"))


@cache
def load_encoder(name: str | None) -> Encoder:
    """The shipped encoder, a folder from `train embeddings`, or a sentence encoder."""
    if name is None:
        return shipped_encoder()
    for folder in (Path(name), Path(name, "encoder")):
        if (folder / "keys.npy").is_file():
            return StaticEncoder(folder)
    from claimscope.analyzers.sentence_encoder import SentenceEncoder

    return SentenceEncoder(name)
