"""The SQLite file: the truth about what the index holds, and its one atomic commit point."""

import sqlite3
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
import zstandard

from claimscope.analyzers.enriched import Int8s
from claimscope.records import Analysis, Patent
from claimscope.stores.analyses import decode_analysis
from claimscope.stores.embedded.rows import BLOCK_ROWS, Rows, row_of, row_type
from claimscope.stores.protocol import Candidate, Stored, Write

# SQLite's names for reading, writing, and creating too.
Mode = Literal["ro", "rw", "rwc"]

_SCHEMA = """
PRAGMA page_size = 8192;
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE counters (version INTEGER NOT NULL, next_id INTEGER NOT NULL);
INSERT INTO counters VALUES (0, 0);
CREATE TABLE patents (id INTEGER PRIMARY KEY, number TEXT NOT NULL UNIQUE, fitted BLOB);
CREATE INDEX unfitted ON patents (number) WHERE fitted IS NULL;
CREATE TABLE contents (
    id INTEGER PRIMARY KEY, profile BLOB NOT NULL, record BLOB NOT NULL, analysis BLOB NOT NULL
);
CREATE TABLE blocks (block INTEGER PRIMARY KEY, version INTEGER NOT NULL, rows BLOB NOT NULL);
CREATE TABLE space (space BLOB NOT NULL);
COMMIT;
"""
_WANTED = "json_each(?) AS wanted CROSS JOIN patents ON number = wanted.value"


class Database:
    """One connection, which threads take in turn."""

    def __init__(self, path: Path, dimensions: int, mode: Mode) -> None:
        self._row_type = row_type(dimensions)
        self._lock = threading.RLock()
        self._connection = sqlite3.connect(
            f"{path.as_uri()}?mode={mode}",
            uri=True,
            timeout=30,
            isolation_level=None,
            check_same_thread=False,
        )
        self.close = weakref.finalize(self, self._connection.close)
        if mode == "rwc":
            self._connection.executescript(_SCHEMA)
        self._connection.executescript("PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 0")

    def _run(self, sql: str, *values: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(sql, values).fetchall()

    def _select(self, columns: str, numbers: Sequence[str], join: str = "") -> list[Any]:
        wanted = msgspec.json.encode(list(numbers)).decode()
        return self._run(f"SELECT {columns} FROM {_WANTED} {join}", wanted)

    def _contents(self, columns: str, numbers: Sequence[str]) -> list[Any]:
        return self._select(columns, numbers, "CROSS JOIN contents ON contents.id = patents.id")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, self._connection:
            self._run("BEGIN")
            yield

    def version(self) -> int:
        return self._run("SELECT version FROM counters")[0][0]

    def next_id(self) -> int:
        return self._run("SELECT next_id FROM counters")[0][0]

    def count(self) -> int:
        return self._run("SELECT count(*) FROM patents")[0][0]

    def ids(self, numbers: Sequence[str]) -> dict[str, int]:
        return dict(self._select("number, patents.id", numbers))

    def live_ids(self) -> list[int]:
        return [id_ for (id_,) in self._run("SELECT id FROM patents")]

    def candidates(self, numbers: Sequence[str]) -> list[Candidate]:
        return [
            Candidate(number, profile, fitted and np.frombuffer(fitted, np.int8))
            for number, profile, fitted in self._contents("number, profile, fitted", numbers)
        ]

    def get(self, numbers: Sequence[str], terms: bool) -> dict[str, Stored]:
        found = self._contents("number, record, analysis, patents.id", numbers)
        return {
            number: Stored(_patent(record), _analysis(analysis, terms), str(id_))
            for number, record, analysis, id_ in found
        }

    def patents(self, numbers: Sequence[str]) -> list[Patent]:
        return [_patent(record) for (record,) in self._contents("record", numbers)]

    def numbers_after(self, number: str, limit: int) -> list[str]:
        sql = "SELECT number FROM patents WHERE number > ? ORDER BY number LIMIT ?"
        return [found for (found,) in self._run(sql, number, limit)]

    def unfitted(self, limit: int) -> list[str]:
        sql = "SELECT number FROM patents WHERE fitted IS NULL ORDER BY number LIMIT ?"
        return [number for (number,) in self._run(sql, limit)]

    def has_space(self) -> bool:
        return bool(self._run("SELECT 1 FROM space"))

    def space(self) -> bytes | None:
        return next((space for (space,) in self._run("SELECT space FROM space")), None)

    def rows(self, known: Rows | None, known_version: int) -> Rows:
        """A copy of the known rows, brought up to date. Call it inside a transaction."""
        blocks = np.zeros((-(-self.next_id() // BLOCK_ROWS), self._block_bytes), np.uint8)
        if known is not None:
            blocks.ravel()[: known.nbytes] = known.view(np.uint8)
        sql = "SELECT block, rows FROM blocks WHERE version > ?"
        for block, content in self._connection.execute(sql, (known_version,)):
            blocks[block] = np.frombuffer(content, np.uint8)
        return blocks.ravel().view(self._row_type)

    def replace(self, retired: Sequence[int], fresh: Mapping[int, Write]) -> None:
        with self._changing_rows() as blocks:
            for id_ in retired:
                self._run("DELETE FROM patents WHERE id = ?", id_)
                self._run("DELETE FROM contents WHERE id = ?", id_)
                self._row(blocks, id_).view(np.uint8)[:] = 0
            for id_, write in fresh.items():
                enriched, patent = write.enriched, write.enriched.patent
                fitted = None if write.fitted_vector is None else write.fitted_vector.tobytes()
                contents = enriched.profile, _pack(patent), _pack(enriched.analysis)
                self._run(
                    "INSERT INTO patents VALUES (?, ?, ?)", id_, patent.publication_number, fitted
                )
                self._run("INSERT INTO contents VALUES (?, ?, ?, ?)", id_, *contents)
                self._row(blocks, id_)[0] = row_of(write)
            self._run("UPDATE counters SET next_id = next_id + ?", len(fresh))

    def put_fitted(self, vectors: Mapping[str, Int8s]) -> None:
        with self._changing_rows() as blocks:
            for number, id_ in self._select(
                "number, patents.id", list(vectors), "WHERE fitted IS NULL"
            ):
                vector = vectors[number]
                self._run("UPDATE patents SET fitted = ? WHERE id = ?", vector.tobytes(), id_)
                self._row(blocks, id_)["fitted_vector"] = vector

    def keep_space(self, space: bytes) -> bytes:
        if (kept := self.space()) is not None:
            return kept
        self._run("INSERT INTO space VALUES (?)", space)
        return space

    def checkpoint(self) -> None:
        """Empties the write-ahead log, unless a reader is in it."""
        self._run("PRAGMA busy_timeout = 100")
        self._run("PRAGMA wal_checkpoint(TRUNCATE)")

    @property
    def _block_bytes(self) -> int:
        return BLOCK_ROWS * self._row_type.itemsize

    @contextmanager
    def _changing_rows(self) -> Iterator[dict[int, Rows]]:
        with self.transaction():
            self._run("UPDATE counters SET version = version + 1")
            blocks: dict[int, Rows] = {}
            yield blocks
            version = self.version()
            for block, rows in blocks.items():
                self._run("REPLACE INTO blocks VALUES (?, ?, ?)", block, version, rows.tobytes())

    def _row(self, blocks: dict[int, Rows], id_: int) -> Rows:
        block, place = divmod(id_, BLOCK_ROWS)
        if block not in blocks:
            saved = self._run("SELECT rows FROM blocks WHERE block = ?", block)
            content = bytearray(saved[0][0]) if saved else bytearray(self._block_bytes)
            blocks[block] = np.frombuffer(content, self._row_type)
        return blocks[block][place : place + 1]


def _pack(record: Patent | Analysis) -> bytes:
    return zstandard.ZstdCompressor(level=6, write_checksum=True).compress(
        msgspec.json.encode(record)
    )


def _analysis(packed: bytes, terms: bool) -> Analysis:
    return decode_analysis(zstandard.decompress(packed), terms)


def _patent(packed: bytes) -> Patent:
    return msgspec.json.decode(zstandard.decompress(packed), type=Patent)
