"""Usage profiles: which frequent words stand just before and after a word in patents.

word2vec says what a word is about. These say how it behaves: whether it follows "said", takes an
object, or comes before a reference numeral.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.tokens import TOKEN
from claimscope.models.word_vectors import UNKNOWN, WordVectors, word_key
from claimscope.records import Patent

NEIGHBOURS = 400
DIMENSIONS = 40
MAX_CHARACTERS = 25_000


def usage_profiles(patents: Iterable[Patent], vectors: WordVectors) -> NDArray[np.int8]:
    """A row for each row of `vectors`: principal components of its neighbours' root shares."""
    counts = np.zeros((len(vectors.words), 2 * NEIGHBOURS), np.float32)
    for patent in patents:
        text = " ".join([patent.abstract, *patent.claims[:20], *patent.description])
        keys = TOKEN.findall(word_key(text[:MAX_CHARACTERS]))
        rows = np.array([vectors.row_of.get(key, UNKNOWN) for key in keys], np.int64)
        columns = np.where(rows < NEIGHBOURS, rows, UNKNOWN)
        np.add.at(counts, (rows[1:], columns[:-1]), 1)
        np.add.at(counts, (rows[:-1], NEIGHBOURS + columns[1:]), 1)
    totals = counts.sum(axis=1, keepdims=True)
    shares = np.sqrt(counts / np.maximum(totals, 1))
    common = shares[np.argsort(-totals[:, 0], kind="stable")[:10_000]]
    _, axes = np.linalg.eigh(np.cov(common, rowvar=False))
    profiles = (shares - common.mean(axis=0)) @ axes[:, -DIMENSIONS:]
    profiles /= np.sqrt(profiles.std(axis=0) + 1e-9)
    profiles[UNKNOWN] = profiles[totals[:, 0] == 0] = 0
    return np.clip(np.rint(profiles * 16 / profiles.std()), -127, 127).astype(np.int8)
