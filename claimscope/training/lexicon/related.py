"""Pairs of words that the dictionary links closely and that patents use alike."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.tdv_space import TdvSpace
from claimscope.analyzers.tdv_table import Table
from claimscope.analyzers.words import stem
from claimscope.models.word_vectors import WordVectors

CLOSE_TYPES = ("synonym", "hypernym", "hyponym", "abbreviation")
LEAST_TDV_COSINE, LEAST_USAGE_COSINE, LEAST_SIMILARITY = 0.2, 0.4, 0.42
MOST_RELATED = 8
# Rare parts of speech mislead: "to satellite" is to transmit.
LEAST_SHARE = 0.5
# And so do rare senses.
LEAST_WEIGHT = 0.4


def related_pairs(table: Table, usage: WordVectors) -> NDArray[np.int32]:
    """`Table.related`. Similarity is the geometric mean of the TDV and word2vec cosines."""
    pairs = sorted(_linked_pairs(table, usage))
    if not pairs:
        return table.related
    indices, places = np.unique(pairs, return_inverse=True)
    words = [table.terms[index] for index in indices]
    first, second = places.reshape(-1, 2).T
    tdvs, vectors = TdvSpace(table).matrix(words), usage.vectors[usage.rows(words)]
    defined_alike = (tdvs[first] * tdvs[second]).sum(axis=1)
    used_alike = np.einsum("ij,ij->i", vectors[first], vectors[second])
    similarity = np.sqrt(defined_alike.clip(0, 1) * used_alike.clip(0, 1))
    close = (defined_alike >= LEAST_TDV_COSINE) & (used_alike >= LEAST_USAGE_COSINE)

    best = defaultdict(list)
    for at in np.argsort(-similarity, kind="stable"):
        if close[at] and similarity[at] >= LEAST_SIMILARITY:
            a, b = pairs[at]
            best[a].append((a, b, round(similarity[at] * 1000)))
            best[b].append((b, a, round(similarity[at] * 1000)))
    rows = [row for index in sorted(best) for row in _one_for_a_stem(table, best[index])]
    return np.array(rows, np.int32).reshape(-1, 3).T.copy()


def _linked_pairs(table: Table, usage: WordVectors) -> set[tuple[int, int]]:
    indices = (table.index(word) for word in usage.words if word.isalpha() and stem(word))
    readings = {index: table.readings(index) for index in indices if index is not None}
    usual = {(i, r.pos) for i, own in readings.items() for r in own if r.share >= LEAST_SHARE}
    close, opposed = set(), set()
    for index, own in readings.items():
        for pos, (kind, target, weight) in ((r.pos, link) for r in own for link in r.links):
            if readings.get(target) and stem(table.terms[index]) != stem(table.terms[target]):
                pair = min(index, target), max(index, target)
                if weight < 0:
                    opposed.add(pair)
                is_usual = (index, pos) in usual and (target, pos) in usual
                if kind in CLOSE_TYPES and weight >= LEAST_WEIGHT and is_usual:
                    close.add(pair)
    return close - opposed


def _one_for_a_stem(table: Table, rows: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    """Search stems its words, so "fastening" adds nothing to "fastener"."""
    kept: dict[str, tuple[int, int, int]] = {}
    for row in rows:
        kept.setdefault(stem(table.terms[row[1]]), row)
    return list(kept.values())[:MOST_RELATED]
