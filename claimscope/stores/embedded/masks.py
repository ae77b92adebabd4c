"""The patents that meet a condition, as a mask over the rows."""

import threading

import numpy as np
import tantivy
from tantivy import Query

from claimscope.conditions import And, Condition, Dsl, Keyword, MayBeDated, Not, Or, Text, TextField
from claimscope.dates import IN_ORDER
from claimscope.errors import InputError, LimitError
from claimscope.stores.embedded import proximity
from claimscope.stores.embedded.database import Database
from claimscope.stores.embedded.inverted import SCHEMA, matching_ids
from claimscope.stores.embedded.rows import Ids, Mask, Rows, within
from claimscope.stores.embedded.spans import occurs
from claimscope.stores.fields import texts

# One search asks for the same filter several times, and a user repeats it from search to search.
REMEMBERED_MASKS = 64
RECORDS_AT_ONCE = 64


class Masks:
    def __init__(self, rows: Rows, searcher: tantivy.Searcher, database: Database) -> None:
        self._rows = rows
        self._live = np.ascontiguousarray(rows["live"])
        self._dates = {field: np.ascontiguousarray(rows[field].T) for field in IN_ORDER}
        self._searcher = searcher
        self._database = database
        self._recent: dict[Text | Keyword, Mask] = {}
        self._lock = threading.Lock()

    def of(self, condition: Condition) -> Mask:
        """Holds live patents only. Callers must not change it."""
        match condition:
            case And(parts):
                mask = self._live.copy()
                for part in parts:
                    mask &= self.of(part)
                return mask
            case Or(parts):
                mask = np.zeros_like(self._live)
                for part in parts:
                    mask |= self.of(part)
                return mask
            case Not(part):
                return self._live & ~self.of(part)
            case MayBeDated(field, start, end):
                earliest, latest = self._dates[field]
                return self._live & (earliest <= end) & (latest >= start)
            case Dsl():
                raise InputError(
                    "Query DSL works on Elasticsearch only. Use the other filters with a folder."
                )
            case _:
                return self._remembered(condition)

    def _remembered(self, condition: Text | Keyword) -> Mask:
        mask = self._recent.get(condition)
        if mask is None:
            mask = self._look_up(condition)
        with self._lock:
            self._recent.pop(condition, None)
            self._recent[condition] = mask
            if len(self._recent) > REMEMBERED_MASKS:
                del self._recent[next(iter(self._recent))]
        return mask

    def _look_up(self, condition: Text | Keyword) -> Mask:
        mask = np.zeros_like(self._live)
        if isinstance(condition, Keyword):
            query = Query.term_set_query(SCHEMA, condition.field, list(condition.values))
            mask[self._live_ids(query)] = True
            return mask
        for field in condition.fields:
            ids, exact = self._shortlist(field, condition)
            mask[ids if exact else self._verified(field, condition, ids[~mask[ids]])] = True
        return mask

    def _shortlist(self, field: TextField, text: Text) -> tuple[Ids, bool]:
        try:
            query, exact = proximity.positional_query(field, text.words)
            return self._live_ids(query), exact
        except ValueError as error:
            if not proximity.is_over_limit(error):
                raise
        try:
            return self._live_ids(proximity.words_query(field, text.words)), False
        except ValueError as error:
            if not proximity.is_over_limit(error):
                raise
            raise LimitError("A word has too many wildcards. Spell more of it out.") from None

    def _verified(self, field: TextField, text: Text, ids: Ids) -> list[int]:
        verified = []
        for start in range(0, len(ids), RECORDS_AT_ONCE):
            some = ids[start : start + RECORDS_AT_ONCE].tolist()
            id_of = {self._rows["number"][id_].decode(): id_ for id_ in some}
            for patent in self._database.patents(list(id_of)):
                if occurs(text.words, texts(patent)[field]):
                    verified.append(id_of[patent.publication_number])
        return verified

    def _live_ids(self, query: Query) -> Ids:
        ids = matching_ids(self._searcher, query)
        return ids[within(self._live, ids)]
