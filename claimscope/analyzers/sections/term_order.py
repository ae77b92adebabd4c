"""Sentence vectors from Term Order Probabilities (Carvalho and Nguyen, ESANN 2017)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

WINDOW = 4
Rows = NDArray[np.int64]


def pairs_in_window(rows: Rows, sentence: Rows, vocabulary: int) -> Iterator[tuple[Rows, Rows]]:
    """For each distance: the places of the pairs' first words, and a key for each pair."""
    for distance in range(1, WINDOW + 1):
        places = np.flatnonzero(sentence[:-distance] == sentence[distance:])
        yield places, rows[places] * vocabulary + rows[places + distance]


def joined(sentences: Sequence[Rows]) -> tuple[Rows, Rows]:
    """All the words' rows, and the sentence that each belongs to."""
    lengths = [len(rows) for rows in sentences]
    return np.concatenate(sentences), np.repeat(np.arange(len(sentences)), lengths)


@dataclass(frozen=True)
class TermOrder:
    """`probabilities[i]`, in 255ths, is how often the pair `keys[i]` comes in that order."""

    keys: NDArray[np.int32]
    probabilities: NDArray[np.uint8]

    def probability(self, keys: Rows) -> NDArray[np.float64]:
        places = np.searchsorted(self.keys, keys.astype(np.int32)).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.probabilities[places] / 255, 0.5)


def sentence_vectors(
    sentences: Sequence[Rows], vectors: NDArray[np.float32], order: TermOrder | None
) -> NDArray[np.float32]:
    """Equation 2.1: each word, plus each pair weighted by how unusual its order is.

    Without `order` this is the plain mean. No sentence may be empty.
    """
    rows, sentence = joined(sentences)
    weights, terms = np.ones(len(rows), np.float32), np.ones(len(rows), np.float32)
    if order:
        pairs = pairs_in_window(rows, sentence, len(vectors))
        for distance, (places, keys) in enumerate(pairs, 1):
            attention = 1 - order.probability(keys)
            weights[places] += attention
            weights[places + distance] += attention
            terms[places] += 1
    weights /= np.bincount(sentence, terms)[sentence]
    ends = np.cumsum([len(words) for words in sentences])
    spans = zip(ends, sentences, strict=True)
    return np.stack([weights[end - len(words) : end] @ vectors[words] for end, words in spans])
