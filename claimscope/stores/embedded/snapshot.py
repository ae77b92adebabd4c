"""Finds candidates in one committed state. A condition becomes a mask before any top k is taken."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import simsimd
import tantivy
from numpy.typing import NDArray

from claimscope.analyzers.enriched import Int8s
from claimscope.conditions import Keyword
from claimscope.stores.embedded.bm25 import Bm25
from claimscope.stores.embedded.database import Database
from claimscope.stores.embedded.masks import Masks
from claimscope.stores.embedded.rows import Ids, Mask, Rows, best
from claimscope.stores.protocol import Found, Search


class Snapshot:
    def __init__(
        self, version: int, rows: Rows, searcher: tantivy.Searcher, database: Database
    ) -> None:
        self.version = version
        self.rows = rows
        self._masks = Masks(rows, searcher, database)
        self._bm25 = Bm25(rows, searcher)

    def find(self, search: Search) -> Found:
        allowed = self._masks.of(search.condition)
        frequencies = {stem: self._bm25.frequency(stem) for stem in search.stems}
        lists: list[Ids] = []
        if search.k > 0:
            lists.append(self._bm25.best(search.stems, frequencies, allowed, search.k))
            lists.append(self._nearest("vector", search.vector, allowed, search.k))
            lists.append(self._nearest("fitted_vector", search.fitted_vector, allowed, search.k))
        if search.numbers:
            lists.append(self._numbered(search.numbers, allowed))
        if search.newest > 0:
            ids = np.flatnonzero(allowed)
            lists.append(best(self.rows, ids, self.rows["publication"][ids, 0], search.newest))
        numbers = (number for ids in lists for number in self.rows["number"][ids].tolist())
        unique = [number.decode() for number in dict.fromkeys(numbers)]
        return Found(unique, self._bm25.patents, frequencies)

    def _numbered(self, numbers: Sequence[str], allowed: Mask) -> Ids:
        ids = np.flatnonzero(allowed & self._masks.of(Keyword("number", tuple(numbers))))
        return ids[np.argsort(self.rows["number"][ids])]

    def _nearest(self, column: str, vector: Int8s | None, allowed: Mask, k: int) -> Ids:
        if vector is None or not vector.any() or not allowed.any():
            return np.empty(0, np.intp)
        lengths = self._lengths[column]
        ids = np.flatnonzero(allowed & (lengths > 0))
        query = np.ascontiguousarray(vector, np.int8)[None]
        products = np.asarray(simsimd.cdist(query, self.rows[column], metric="dot"))[0]
        return best(self.rows, ids, products[ids] / lengths[ids], k)

    @cached_property
    def _lengths(self) -> dict[str, NDArray[np.float64]]:
        return {
            column: np.sqrt(np.asarray(simsimd.dot(self.rows[column], self.rows[column])))
            for column in ("vector", "fitted_vector")
        }
