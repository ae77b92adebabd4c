"""Multi-word terms: noun phrases such as "upper shield film", less articles and numerals."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.terms_decoding import best_labels, end_to_end, spans_of
from claimscope.analyzers.tokens import tokenize
from claimscope.models import weights
from claimscope.models.tagger import Tagger
from claimscope.records import Term

PIECE_TOKENS = 1000
MAX_PIECE_TOKENS = 4000


class Scorer(Protocol):
    @property
    def transitions(self) -> NDArray[np.float32]: ...

    def scores(self, sentences: Sequence[list[str]]) -> NDArray[np.float32]: ...


@cache
def shipped_tagger() -> Tagger:
    return Tagger(weights.folder("terms"))


def find_terms(texts: Sequence[str], tagger: Scorer | None = None) -> list[list[Term]]:
    """Each text's terms, in order and without overlap. One call for many texts is fastest."""
    tagger = tagger or shipped_tagger()
    tokens = [tokenize(text) for text in texts]
    scores = tagger.scores([words[piece] for words, _, _ in tokens for piece in pieces(words)])
    outline, scores = end_to_end([words for words, _, _ in tokens], scores)
    labels = best_labels(outline, scores, tagger.transitions)

    terms: list[list[Term]] = [[] for _ in texts]
    number = offset = 0
    for first, last in spans_of(outline, labels):
        while first > offset + len(tokens[number].words):
            offset += len(tokens[number].words) + 1
            number += 1
        start, end = tokens[number].starts[first - offset], tokens[number].ends[last - offset]
        terms[number].append(Term(start, end, texts[number][start:end]))
    return terms


def pieces(words: Sequence[str], size: int = PIECE_TOKENS) -> Iterator[slice]:
    """Stretches of at least `size` tokens that end with a sentence or clause, where one does."""
    start, end = 0, size
    while end < len(words):
        is_break = words[end - 1] == ";" or (words[end - 1] == "." and words[end].istitle())
        if is_break or end - start >= MAX_PIECE_TOKENS:
            yield slice(start, end)
            start, end = end, end + size
        else:
            end += 1
    yield slice(start, len(words))
