"""BM25 over the stems, by the statistics of live patents.

Tantivy's own statistics count deleted documents until a merge, which would let an index's history
change its scores.
"""

import math
from collections.abc import Mapping

import numpy as np
import tantivy
from tantivy import Occur, Query

from claimscope.stores.embedded.inverted import SCHEMA, all_of, any_of, matching_ids, with_ids
from claimscope.stores.embedded.rows import Ids, Mask, Rows, best, within

# Counting takes time in proportion to the count, and few stems are this common.
WORTH_REMEMBERING = 500


class Bm25:
    def __init__(self, rows: Rows, searcher: tantivy.Searcher) -> None:
        self._rows = rows
        self._searcher = searcher
        self.patents = int(np.count_nonzero(rows["live"]))
        self._counted = searcher.doc_freq("counted", True)
        self._live_frequencies: dict[str, int] = {}
        self._dead: Query | None = None
        if searcher.num_docs != self.patents:
            indexed = matching_ids(searcher, Query.all_query())
            self._dead = with_ids(indexed[~within(rows["live"], indexed)])

    def frequency(self, stem: str) -> int:
        if self._counted == self.patents:
            return self._searcher.doc_freq("stems", stem)
        if stem in self._live_frequencies:
            return self._live_frequencies[stem]
        query = Query.term_query(SCHEMA, "stems", stem, "basic")
        if self._dead:
            query = Query.boolean_query([(Occur.Must, query), (Occur.MustNot, self._dead)])
        count: int = self._searcher.search(query, 1, count=True).count  # type: ignore[attr-defined]
        if count >= WORTH_REMEMBERING:
            self._live_frequencies[stem] = count
        return count

    def best(
        self, stems: Mapping[str, float], frequencies: Mapping[str, int], allowed: Mask, k: int
    ) -> Ids:
        terms = [
            self._term(stem, weight, frequencies[stem])
            for stem, weight in stems.items()
            if weight > 0 and frequencies[stem]
        ]
        choices = int(np.count_nonzero(allowed))
        if not terms or not choices:
            return np.empty(0, np.intp)
        # Either fetch enough hits that k of them are allowed, or name the allowed ids in the
        # query: whichever list is shorter.
        limit = 2 * k * self._searcher.num_docs // choices
        while True:
            query, named = any_of(terms), limit >= choices
            if named:
                only = Query.const_score_query(with_ids(np.flatnonzero(allowed)), 0.0)
                query, limit = all_of([query, only]), min(2 * k, choices)
            hits = self._searcher.search(query, limit, count=True).hits
            addresses = [address for _, address in hits]
            ids = np.array(self._searcher.fast_field_values("id", addresses), np.intp)
            kept = within(allowed, ids)
            if named or len(hits) < limit or np.count_nonzero(kept) >= k:
                scores = np.array([score for score, _ in hits])
                return best(self._rows, ids[kept], scores[kept], k)
            limit *= 8

    def _term(self, stem: str, weight: float, frequency: int) -> Query:
        if self._counted != self.patents:
            theirs = _idf(self._searcher.doc_freq("stems", stem), self._counted)
            weight *= _idf(frequency, self.patents) / theirs
        return Query.boost_query(Query.term_query(SCHEMA, "stems", stem, "freq"), weight)


def _idf(frequency: int, documents: int) -> float:
    return math.log(1 + (documents - frequency + 0.5) / (frequency + 0.5))
