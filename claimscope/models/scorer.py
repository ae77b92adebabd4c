"""A small network over categorical features, run on numpy: embed, sum, ReLU, weigh."""

from collections.abc import Sequence
from itertools import chain, cycle, repeat
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

Row = tuple[str | int, ...]
Vocabulary = list[dict[str | int, int]]
UNKNOWN = 0
_ROWS_AT_ONCE = 256


def vocabulary_of(values: Sequence[Sequence[str | int]]) -> Vocabulary:
    """Numbers each column's values, on from the column before."""
    vocabulary, first = [], UNKNOWN + 1
    for column in values:
        vocabulary.append(dict(zip(column, range(first, first + len(column)), strict=True)))
        first += len(column)
    return vocabulary


def encode(vocabulary: Vocabulary, rows: Sequence[Row]) -> NDArray[np.int64]:
    ids = map(dict.get, cycle(vocabulary), chain.from_iterable(rows), repeat(UNKNOWN))
    return np.fromiter(ids, np.int64, len(rows) * len(vocabulary)).reshape(-1, len(vocabulary))


class Scorer:
    """An ensemble is one wide scorer: its members' hidden units stand side by side."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        embeddings: NDArray[np.float32],
        hidden_bias: NDArray[np.float32],
        output: NDArray[np.float32],
    ) -> None:
        self.vocabulary = vocabulary
        self.embeddings = embeddings
        self.hidden_bias = hidden_bias
        # The output's bias is its last item.
        self.output = output

    def scores(self, rows: Sequence[Row]) -> list[float]:
        scores: list[float] = []
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            ids = encode(self.vocabulary, rows[first : first + _ROWS_AT_ONCE])
            hidden = self.embeddings.take(ids.T, axis=0).sum(axis=0) + self.hidden_bias
            scores += (np.maximum(hidden, 0) @ self.output[:-1] + self.output[-1]).tolist()
        return scores

    def best(self, rows: Sequence[Row]) -> int:
        scores = self.scores(rows)
        return scores.index(max(scores))

    def save(self, folder: Path, name: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        values = [list(column) for column in self.vocabulary]
        (folder / f"{name}.json").write_bytes(msgspec.json.encode(values))
        np.savez(
            folder / f"{name}.npz",
            embeddings=self.embeddings.astype(np.float16),
            hidden_bias=self.hidden_bias,
            output=self.output,
        )

    @classmethod
    def load(cls, folder: Path, name: str) -> "Scorer":
        vocabulary = vocabulary_of(msgspec.json.decode((folder / f"{name}.json").read_bytes()))
        with np.load(folder / f"{name}.npz") as arrays:
            embeddings = arrays["embeddings"].astype(np.float32)
            return cls(vocabulary, embeddings, arrays["hidden_bias"], arrays["output"])
