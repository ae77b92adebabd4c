"""The structured perceptron that labels sentences with their sections."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from claimscope.analyzers.sections.decoding import LABELS, Scores
from claimscope.analyzers.sections.features import features
from claimscope.analyzers.sections.numbering import claim_run
from claimscope.analyzers.sections.sentences import PARAGRAPH_NUMBER, Sentence
from claimscope.analyzers.sections.term_order import Rows, TermOrder, sentence_vectors
from claimscope.models import weights
from claimscope.models.word_vectors import WordVectors, word_key

# "shipped" has TOP vectors and features; "top" is the paper's design, "mean" its baseline.
DESIGNS = ("shipped", "top", "mean")
# A feature has weights for its own sentence, for the next one and for the one before.
COLUMNS = 3 * len(LABELS)
# Sentence vectors are short, so they would otherwise count for little beside the features.
VECTOR_SCALE = 4
_WORD = re.compile(r"[^\W\d_]+|0+")


class Encoded(NamedTuple):
    """`ids` holds every sentence's features, one after another; `starts` says where each begins."""

    ids: NDArray[np.int32]
    starts: Rows
    vectors: NDArray[np.float32]


class Perceptron(NamedTuple):
    feature_weights: NDArray[np.float32]
    vector_weights: NDArray[np.float32]

    def scores(self, text: Encoded) -> Scores:
        rows = np.ones(len(text.ids), np.float32), text.ids, np.append(text.starts, len(text.ids))
        sums = csr_array(rows, (len(text.starts), len(self.feature_weights))) @ self.feature_weights
        own, for_next, for_previous = np.hsplit(sums, 3)
        scores = own + text.vectors @ self.vector_weights
        scores[1:] += for_next[:-1]
        scores[:-1] += for_previous[1:]
        return scores.astype(np.float64)


def sentence_words(sentence: Sentence) -> list[str]:
    number = PARAGRAPH_NUMBER.match(sentence.text)
    text = sentence.text[number.end() :] if number else sentence.text
    return _WORD.findall(word_key(text)) or ["?"]


def described(
    text: str, sentences: list[Sentence], design: str
) -> tuple[list[list[str]], list[list[str]]]:
    """Each sentence's words, and the names of its features."""
    words = [sentence_words(sentence) for sentence in sentences]
    if design != "shipped":
        return words, [["bias"] for _ in sentences]
    return words, features(sentences, words, claim_run(text, sentences))


@dataclass(frozen=True)
class SectionModel:
    words: WordVectors
    order: TermOrder
    feature_ids: Mapping[str, int]
    perceptrons: Mapping[str, Perceptron]

    def encode(self, words: list[list[str]], names: list[list[str]], design: str) -> Encoded:
        ids = [[self.feature_ids[n] for n in row if n in self.feature_ids] for row in names]
        rows = [np.array([self.words.row_of.get(word, 0) for word in row]) for row in words]
        order = None if design == "mean" else self.order
        return Encoded(
            np.array([number for row in ids for number in row], np.int32),
            np.cumsum([0, *map(len, ids[:-1])]),
            VECTOR_SCALE * sentence_vectors(rows, self.words.vectors, order),
        )

    def scores(self, text: str, sentences: list[Sentence], design: str = "shipped") -> Scores:
        encoded = self.encode(*described(text, sentences, design), design)
        return self.perceptrons[design].scores(encoded)

    def save(self, folder: Path) -> None:
        self.words.save(folder)
        (folder / "features.txt").write_text("\n".join(self.feature_ids), encoding="utf-8")
        arrays = {
            f"{design}_{part}": array.astype(np.float16)
            for design, perceptron in self.perceptrons.items()
            for part, array in zip(Perceptron._fields, perceptron, strict=True)
        }
        np.savez_compressed(folder / "perceptrons.npz", allow_pickle=False, **arrays)
        np.savez_compressed(folder / "term_order.npz", **vars(self.order))

    @classmethod
    def load(cls, folder: Path) -> "SectionModel":
        names = (folder / "features.txt").read_text(encoding="utf-8").split("\n")
        with np.load(folder / "perceptrons.npz") as arrays:
            perceptrons = {
                design: Perceptron(
                    *(arrays[f"{design}_{part}"].astype(np.float32) for part in Perceptron._fields)
                )
                for design in DESIGNS
            }
        with np.load(folder / "term_order.npz") as arrays:
            order = TermOrder(**arrays)
        ids = {name: number for number, name in enumerate(names)}
        return cls(WordVectors.load(folder), order, ids, perceptrons)


@cache
def section_model() -> SectionModel:
    return SectionModel.load(weights.folder("sections"))
