"""Texts as sums of their words' links.

Weights are integers until the last step, so a text's vector is the same in any batch.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.tdv_table import DIMENSION_OF, Table
from claimscope.analyzers.tdv_words import (
    DIMENSIONS,
    Link,
    column_of,
    defined_links,
    defined_weights,
    definitions,
    morpheme_links,
    undefined_links,
)
from claimscope.analyzers.words import MAX_WORD_LENGTH, plain_words, stem

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LINKS_OF_A_WORD = 64
# Further unknown words in a text stand only for themselves, which bounds the cost of chemistry.
DECOMPOSED_IN_A_TEXT = 4
# About what a rare word's link to itself weighs.
BARE_WORD_WEIGHT = 0.6
# Terms outside the table are hashed into this many further terms.
HASHED_TERMS = 1 << 18
CACHED_WORDS = 1 << 15

# "Non-magnetic" is one word, the opposite of "magnetic".
_NON = re.compile(r"non(?<!\wnon)[\s‐‑–-]{1,3}(?=[^\W\d_])")

# Sorting one integer that packs text, column and weight is the quickest way to group links.
_SCALE = 4096
_BATCH = 1 << 12
_WEIGHT_BITS, _COLUMN_BITS = 22, 25
_TEXT_SHIFT = _WEIGHT_BITS + _COLUMN_BITS + 1
_WEIGHT_MASK, _COLUMN_MASK = (1 << _WEIGHT_BITS) - 1, (1 << _COLUMN_BITS) - 1


class _WordVector(NamedTuple):
    packed: NDArray[np.int64]
    hashed_terms: dict[int, str]


class _Rows(NamedTuple):
    """Unit vectors in compressed sparse row form, each with its strongest link first."""

    starts: NDArray[np.int64]
    columns: NDArray[np.int64]
    weights: NDArray[np.float64]


def content_words(text: str) -> list[str]:
    """Each once. A bare word is kept even if it is a stop word: someone has asked for it."""
    words = plain_words(_NON.sub("non", text.lower()))
    if len(words) == 1 and text.isalpha() and 1 < len(words[0]) <= MAX_WORD_LENGTH:
        return words
    return list(filter(stem, dict.fromkeys(words)))


class TdvSpace:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.width = (len(table.terms) + HASHED_TERMS) * len(DIMENSIONS)
        self._defined = lru_cache(CACHED_WORDS)(self._defined_vector)
        self._undefined = lru_cache(CACHED_WORDS)(self._undefined_vector)
        self._name = lru_cache(4 * CACHED_WORDS)(self._listed_name)

    def links(self, word: str, pos: str | None) -> list[Link]:
        found = definitions(self.table, word)
        links = defined_links(self.table, found, pos) if found else morpheme_links(self.table, word)
        return sorted(links, key=lambda link: -abs(link.weight))[:LINKS_OF_A_WORD]

    def named(
        self, texts: Sequence[str], links: int | None = None, pos: str | None = None
    ) -> list[dict[str, float]]:
        vectors = []
        for words, rows in self._batches(texts, links, pos):
            names = list(map(self._name, rows.columns.tolist()))
            weights, starts = rows.weights.round(5).tolist(), rows.starts.tolist()
            for own, start, end in zip(words, starts, starts[1:], strict=False):
                if "" in names[start:end]:
                    hashed = {c: name for word in own for c, name in word.hashed_terms.items()}
                    columns = rows.columns[start:end].tolist()
                    names[start:end] = [hashed.get(c) or self._name(c) for c in columns]
                vectors.append(dict(zip(names[start:end], weights[start:end], strict=True)))
        return vectors

    def matrix(self, texts: Sequence[str], pos: str | None = None) -> "csr_array":
        from scipy.sparse import csr_array, vstack

        blocks = [
            csr_array((weights, columns, starts), (len(words), self.width), np.float32)
            for words, (starts, columns, weights) in self._batches(texts, None, pos)
        ]
        matrix = vstack(blocks, "csr") if blocks else csr_array((0, self.width), dtype=np.float32)
        matrix.sort_indices()
        return matrix

    def _batches(
        self, texts: Sequence[str], links: int | None, pos: str | None
    ) -> Iterator[tuple[list[list[_WordVector]], _Rows]]:
        for start in range(0, len(texts), _BATCH):
            words = [self._word_vectors(text, pos) for text in texts[start : start + _BATCH]]
            yield words, _summed(words, links)

    def _word_vectors(self, text: str, pos: str | None) -> list[_WordVector]:
        vectors = []
        unknown = 0
        for word in content_words(text):
            vector = self._defined(word, pos)
            if vector is None:
                unknown += 1
                vector = self._undefined(word, unknown <= DECOMPOSED_IN_A_TEXT)
            vectors.append(vector)
        return vectors

    def _defined_vector(self, word: str, pos: str | None) -> _WordVector | None:
        if not (found := definitions(self.table, word)):
            return None
        rarity = min(int(self.table.rarity[definition.lemma]) for definition in found) / 255
        return _WordVector(_packed(defined_weights(found, pos), rarity), {})

    def _undefined_vector(self, word: str, decomposed: bool) -> _WordVector:
        decomposed = decomposed and word.isalpha()
        links = morpheme_links(self.table, word) if decomposed else undefined_links(word)
        weights, hashed = {}, {}
        for kind, term, weight in links:
            index = self.table.index(term)
            if index is None:
                index = len(self.table.terms) + crc32(term.encode()) % HASHED_TERMS
                hashed[column_of(index, kind)] = f"{DIMENSION_OF[kind]}:{term}"
            weights[column_of(index, kind)] = weight
        return _WordVector(_packed(weights, 1.0 if decomposed else BARE_WORD_WEIGHT), hashed)

    def _listed_name(self, column: int) -> str:
        index, dimension = divmod(column, len(DIMENSIONS))
        is_listed = index < len(self.table.terms)
        return f"{DIMENSIONS[dimension]}:{self.table.terms[index]}" if is_listed else ""


def _packed(weights: dict[int, float], importance: float) -> NDArray[np.int64]:
    columns = np.fromiter(weights, np.int64)
    levels = np.rint(np.fromiter(weights.values(), float) * (importance * _SCALE)).astype(np.int64)
    strongest = np.argsort(-np.abs(levels), kind="stable")[:LINKS_OF_A_WORD]
    return (columns << _WEIGHT_BITS | levels + _SCALE)[strongest]


def _summed(texts: list[list[_WordVector]], links: int | None) -> _Rows:
    numbers = np.arange(len(texts) + 1)
    packed = np.concatenate([numbers[:0], *(word.packed for words in texts for word in words)])
    sizes = [sum([len(word.packed) for word in words]) for words in texts]
    packed |= np.repeat(numbers[:-1] << _TEXT_SHIFT, sizes)
    packed.sort()
    keys = packed >> _WEIGHT_BITS
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    totals = np.add.reduceat((packed & _WEIGHT_MASK) - _SCALE, firsts)
    keys, totals = keys[firsts[totals != 0]], totals[totals != 0]

    weakness = _WEIGHT_MASK - np.minimum(np.abs(totals), _WEIGHT_MASK)
    text = keys >> _COLUMN_BITS + 1
    ranked = text << _TEXT_SHIFT | weakness << _COLUMN_BITS + 1 | (keys & _COLUMN_MASK) << 1
    ranked = np.sort(ranked | (totals < 0))
    if links is not None:
        kept = np.arange(len(text)) - text.searchsorted(numbers)[text] < links
        ranked, text = ranked[kept], text[kept]
    weights = (_WEIGHT_MASK - (ranked >> _COLUMN_BITS + 1 & _WEIGHT_MASK)) * (
        1 - 2.0 * (ranked & 1)
    )
    weights /= np.sqrt(np.bincount(text, weights * weights))[text]
    return _Rows(text.searchsorted(numbers), ranked >> 1 & _COLUMN_MASK, weights)
