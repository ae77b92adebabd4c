"""The store protocol on a folder."""

import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TypeVar

import zstandard

from claimscope.analyzers.enriched import Int8s
from claimscope.errors import ClaimscopeError, StoreError
from claimscope.records import Patent
from claimscope.stores.compatibility import no_index_at, require_format
from claimscope.stores.embedded import folder
from claimscope.stores.embedded.generation import Generation
from claimscope.stores.embedded.writer import Writer
from claimscope.stores.protocol import (
    FORMAT_VERSION,
    Candidate,
    Found,
    Metadata,
    Search,
    State,
    Store,
    Stored,
    Write,
)

T = TypeVar("T")

SCAN_PAGE = 64
NEARLY_FULL_BYTES = 1 << 20


class EmbeddedStore:
    def __init__(self, location: str | os.PathLike[str]) -> None:
        self._folder = Path(location).expanduser().absolute()
        # Set while this store is the unpublished replacement that `rebuilding` yields.
        self._draft: folder.Manifest | None = None
        self._generation: Generation | None = None
        self._writer: Writer | None = None
        self._opening = threading.Lock()
        self._one_writer = threading.Lock()

    @property
    def location(self) -> str:
        return str(self._folder)

    def state(self) -> State | None:
        with self._reporting():
            manifest = self._manifest()
        if manifest is None:
            return None
        if manifest.metadata.format_version != FORMAT_VERSION:
            return State(manifest.metadata, None)
        return self._read(
            lambda now: State(
                now.manifest.metadata, now.path.name if now.database.has_space() else None
            )
        )

    def find(self, search: Search) -> Found:
        return self._read(lambda now: now.snapshot().find(search))

    def candidates(self, numbers: Sequence[str]) -> list[Candidate]:
        return self._read(lambda now: now.database.candidates(numbers))

    def get(self, numbers: Sequence[str], terms: bool = True) -> dict[str, Stored]:
        return self._read(lambda now: now.database.get(numbers, terms))

    def scan(self) -> Iterator[Patent]:
        with self._reporting():
            database, last = self._current().database, ""
            while numbers := database.numbers_after(last, SCAN_PAGE):
                yield from database.patents(numbers)
                last = numbers[-1]

    def count(self) -> int:
        return self._read(lambda now: now.database.count())

    def size(self) -> int:
        return self._read(lambda now: folder.bytes_in(now.path))

    def space(self) -> bytes | None:
        return self._read(lambda now: now.database.space())

    def unfitted(self, limit: int) -> list[str]:
        return self._read(lambda now: now.database.unfitted(limit))

    @contextmanager
    def writing(self, metadata: Metadata) -> Iterator[None]:
        with self._locked():
            with self._reporting():
                if self._manifest() is None:
                    manifest = folder.new_manifest(metadata)
                    self._generation = Generation(self._folder, manifest, create=True)
                    folder.publish(self._folder, manifest)
            with self._session():
                yield

    def put(self, writes: Sequence[Write]) -> list[str]:
        return self._write(lambda writer: writer.put(writes))

    def delete(self, numbers: Sequence[str]) -> int:
        return self._write(lambda writer: writer.delete(numbers))

    def keep_space(self, space: bytes) -> bytes:
        return self._write(lambda writer: writer.database.keep_space(space))

    def put_fitted(self, vectors: Mapping[str, Int8s]) -> None:
        self._write(lambda writer: writer.database.put_fitted(vectors))

    @contextmanager
    def rebuilding(self, metadata: Metadata) -> Iterator[Store]:
        fresh = EmbeddedStore(self._folder)
        fresh._draft = manifest = folder.new_manifest(metadata)
        with self._locked():
            try:
                with self._reporting():
                    fresh._generation = Generation(self._folder, manifest, create=True)
                with fresh._session():
                    yield fresh
                with self._reporting():
                    folder.publish(self._folder, manifest)
                self.close()
            finally:
                fresh._draft = None
                fresh.close()
                folder.remove_unpublished(self._folder)

    def close(self) -> None:
        # Its files close when the last search that is using them returns.
        self._generation = None

    def _manifest(self) -> folder.Manifest | None:
        return self._draft or folder.read_manifest(self._folder)

    def _current(self) -> Generation:
        with self._opening:
            manifest, generation = self._manifest(), self._generation
            if manifest is None:
                raise no_index_at(self.location)
            if generation is None or generation.manifest != manifest:
                require_format(self.location, manifest.metadata)
                self._generation = generation = Generation(self._folder, manifest)
            return generation

    def _read(self, reading: Callable[[Generation], T]) -> T:
        while True:
            with self._reporting():
                manifest = self._manifest()
            try:
                with self._reporting():
                    return reading(self._current())
            except StoreError:
                # Only a rebuild that removed the files under us is worth another try.
                with self._reporting():
                    if self._manifest() == manifest:
                        raise

    def _write(self, change: Callable[[Writer], T]) -> T:
        if self._writer is None:
            raise RuntimeError("Call this inside `with store.writing(...)`.")
        with self._reporting():
            return change(self._writer)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self._one_writer, ExitStack() as held:
            with self._reporting():
                held.enter_context(folder.write_lock(self._folder))
            yield

    @contextmanager
    def _session(self) -> Iterator[None]:
        with self._reporting():
            writer = self._current().writer()
        with closing(writer):
            self._writer = writer
            try:
                yield
                self._write(Writer.finish)
            finally:
                self._writer = None

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except ClaimscopeError:
            raise
        # Tantivy raises ValueError for every failure.
        except (OSError, sqlite3.Error, zstandard.ZstdError, ValueError) as error:
            raise StoreError(self._advice(error)) from error

    def _advice(self, error: Exception) -> str:
        full = any(sign in str(error) for sign in ("No space left", "is full", "quota"))
        # SQLite and tantivy's threads report some failures to grow a file only as an I/O error.
        if not full and any(
            sign in str(error) for sign in ("disk I/O error", "io::Error", "or panicked")
        ):
            full = shutil.disk_usage(self._folder).free < NEARLY_FULL_BYTES
        if full:
            return (
                f"The disk that holds {self.location} is full. What was committed is safe: "
                "free some space and run the command again."
            )
        return (
            f"The index at {self.location} cannot be read or written ({error}). Check that the "
            "folder is complete and writable and that its disk has room, then try again."
        )
