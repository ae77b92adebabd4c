"""Writes that survive a crash at any moment.

Words are committed first, under fresh ids; the SQLite commit then makes those ids live and the
replaced ones dead. So tantivy always holds every live id, and readers ignore its others.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import tantivy

from claimscope.stores.embedded import inverted
from claimscope.stores.embedded.database import Database
from claimscope.stores.protocol import Write

HEAP_BYTES = 128_000_000


class Writer:
    """Needs the folder's write lock, and a connection that no reader shares."""

    def __init__(self, database: Database, words: Path) -> None:
        self.database = database
        self._words_path = words
        self._words: tantivy.IndexWriter | None = None

    def put(self, writes: Sequence[Write]) -> list[str]:
        numbers = [write.enriched.patent.publication_number for write in writes]
        current = self.database.ids(numbers)
        accepted: dict[str, Write] = {}
        refused = []
        for number, write in zip(numbers, writes, strict=True):
            revision = str(current[number]) if number in current else None
            if number in accepted or write.replaces != revision:
                refused.append(number)
            else:
                accepted[number] = write
        retired = [current[number] for number in accepted if number in current]
        self._replace(retired, list(accepted.values()))
        return refused

    def delete(self, numbers: Sequence[str]) -> int:
        retired = list(self.database.ids(numbers).values())
        self._replace(retired, [])
        return len(retired)

    def finish(self) -> None:
        if self._words:
            with self._open_words() as words:
                words.commit()
                words.wait_merging_threads()
            self._words = None
        self.database.checkpoint()

    def close(self) -> None:
        self._drop_words()
        self.database.close()

    def _replace(self, retired: list[int], writes: list[Write]) -> None:
        if not retired and not writes:
            return
        fresh = dict(enumerate(writes, self.database.next_id()))
        with self._open_words() as words:
            for id_, write in fresh.items():
                words.add_document(inverted.document(id_, write.enriched))
            words.commit()
            self.database.replace(retired, fresh)
            for id_ in retired:
                words.delete_documents_by_term("id", id_)

    @contextmanager
    def _open_words(self) -> Iterator[tantivy.IndexWriter]:
        """After a failure the words are opened anew, which clears what the failure left."""
        try:
            if self._words is None:
                index = inverted.open_index(self._words_path)
                self._words = index.writer(HEAP_BYTES, num_threads=1)
                self._clear_dead_ids(index.searcher(), self._words)
            yield self._words
        except BaseException:
            self._drop_words()
            raise

    def _clear_dead_ids(self, searcher: tantivy.Searcher, words: tantivy.IndexWriter) -> None:
        if searcher.num_docs != self.database.count():
            indexed = inverted.matching_ids(searcher, tantivy.Query.all_query())
            for id_ in np.setdiff1d(indexed, self.database.live_ids()).tolist():
                words.delete_documents_by_term("id", id_)
            words.commit()

    def _drop_words(self) -> None:
        words, self._words = self._words, None
        if words:
            # This releases tantivy's own lock. It repeats the failure that led here, if any.
            with suppress(ValueError, RuntimeError):
                words.wait_merging_threads()
