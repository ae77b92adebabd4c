"""Running a trained word tagger. `tagger_network` defines what the two ONNX graphs compute."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claimscope.models.sessions import cpu_session
from claimscope.models.word_vectors import WordVectors, shipped_word_vectors, word_key

Priors = Callable[[Sequence[str]], NDArray[np.float32]]

SPELLING_LENGTH = 16
SPELLING_HEAD = 6
# Blank tokens between sentences that share a row: the reach of the widest convolution.
GAP = 4
MAX_CACHED_WORDS = 30_000
TOKENS_A_RUN = 4096


class WordInputs:
    """What a network knows of a word out of context."""

    def __init__(
        self, vocabulary: Iterable[str], vectors: WordVectors, priors: Priors | None = None
    ) -> None:
        self.vocabulary = {key: number for number, key in enumerate(vocabulary, 1)}
        self.vectors = vectors
        self.priors = priors

    def __call__(self, words: Sequence[str]) -> dict[str, NDArray[Any]]:
        rows = self.vectors.rows(words)
        spellings = np.frombuffer(b"".join(map(_spelling, words)), np.uint8)
        vectors = self.vectors.vectors[rows].astype(np.float32)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        features = [vectors, np.array(list(map(_shape, words)), np.float32)]
        if self.priors:
            features.append(self.priors(words))
        return {
            "spellings": spellings.reshape(-1, SPELLING_LENGTH).astype(np.int64),
            "numbers": np.array([self.vocabulary.get(word_key(w), 0) for w in words], np.int64),
            "rows": rows,
            "features": np.hstack(features),
        }


def _spelling(word: str) -> bytes:
    """A long word keeps its head and its tail."""
    spelled = b"\1" + word_key(word).encode(errors="replace") + b"\2"
    if len(spelled) > SPELLING_LENGTH:
        return spelled[:SPELLING_HEAD] + spelled[SPELLING_HEAD - SPELLING_LENGTH :]
    return spelled.ljust(SPELLING_LENGTH, b"\0")


def _shape(word: str) -> tuple[bool, ...]:
    lower, upper, title = word.islower(), word.isupper(), word.istitle()
    return lower, upper, title, word.isalpha(), word.isdigit(), word.isalnum()


class Tagger:
    """Label scores for tokens. A sentence's scores do not depend on the others given with it."""

    def __init__(self, folder: Path, priors: Priors | None = None) -> None:
        vocabulary = (folder / "vocabulary.txt").read_text(encoding="utf-8").split("\n")
        self.transitions: NDArray[np.float32] = np.load(folder / "transitions.npy")
        self._inputs = WordInputs(vocabulary, shipped_word_vectors(), priors)
        self._words = cpu_session(folder / "words.onnx")
        self._context = cpu_session(folder / "context.onnx")
        self._takes_mask = len(self._context.get_inputs()) > 1
        self._encoded: dict[str, NDArray[np.float32]] = {}

    def scores(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """A row for each token, the sentences end to end."""
        parts = [np.zeros((0, len(self.transitions) - 1), np.float32)]
        batch: list[Sequence[str]] = []
        size = 0
        for sentence in filter(None, sentences):
            batch.append(sentence)
            size += len(sentence)
            if size >= TOKENS_A_RUN:
                parts.append(self._run(batch))
                batch, size = [], 0
        return np.vstack([*parts, self._run(batch)] if batch else parts)

    def _run(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        encoded = self._encode(list(chain.from_iterable(sentences)))
        lengths = list(map(len, sentences))
        if not self._takes_mask:
            pieces = np.split(encoded, np.cumsum(lengths[:-1], dtype=np.int64))
            return np.vstack([self._context.run(None, {"words": p[None]})[0][0] for p in pieces])
        places = np.arange(len(encoded)) + GAP * np.repeat(np.arange(len(lengths)), lengths)
        row = np.zeros((1, places[-1] + 1, encoded.shape[1]), np.float32)
        mask = np.zeros((1, places[-1] + 1, 1), np.float32)
        row[0, places], mask[0, places] = encoded, 1
        return self._context.run(None, {"words": row, "mask": mask})[0][0, places]

    def _encode(self, tokens: Sequence[str]) -> NDArray[np.float32]:
        if len(self._encoded) > MAX_CACHED_WORDS:
            # Replaced, not cleared: another thread may be reading it.
            self._encoded = {}
        known = self._encoded
        place = {word: number for number, word in enumerate(dict.fromkeys(tokens))}
        if new := [word for word in place if word not in known]:
            known.update(zip(new, self._words.run(None, self._inputs(new))[0], strict=True))
        return np.array([known[word] for word in place])[[place[word] for word in tokens]]
