"""One build of the index: a SQLite file and a tantivy index that belong together."""

import threading
from pathlib import Path

from claimscope.stores.embedded import inverted
from claimscope.stores.embedded.database import Database, Mode
from claimscope.stores.embedded.folder import Manifest
from claimscope.stores.embedded.snapshot import Snapshot
from claimscope.stores.embedded.writer import Writer


class Generation:
    def __init__(self, folder: Path, manifest: Manifest, create: bool = False) -> None:
        self.manifest = manifest
        self.path = folder / manifest.generation
        if create:
            self.path.mkdir()
            inverted.create_index(self.path / "words")
            self._connect("rwc").close()
        # A read-only connection closes last and leaves SQLite's side files in place, so that the
        # index opens on a disk that has no room to create them.
        self.database = self._connect("ro")
        self._snapshot: Snapshot | None = None
        self._lock = threading.Lock()

    def writer(self) -> Writer:
        return Writer(self._connect("rw"), self.path / "words")

    def snapshot(self) -> Snapshot:
        """The last committed state."""
        with self._lock:
            while True:
                version, known = self.database.version(), self._snapshot
                if known and known.version == version:
                    return known
                searcher = inverted.open_searcher(self.path / "words")
                with self.database.transaction():
                    # After a further commit, the words may have lost ids that were live.
                    if self.database.version() != version:
                        continue
                    rows = self.database.rows(
                        *((known.rows, known.version) if known else (None, 0))
                    )
                self._snapshot = Snapshot(version, rows, searcher, self.database)
                return self._snapshot

    def _connect(self, mode: Mode) -> Database:
        return Database(self.path / "records.sqlite", self.manifest.metadata.dimensions, mode)
