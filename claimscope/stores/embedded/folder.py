"""The index's folder. A manifest names the current generation; replacing it swaps the index."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from claimscope.errors import IncompatibleIndexError, InputError, StoreError
from claimscope.stores.protocol import Metadata

MANIFEST = "claimscope.json"
LOCK = ".write-lock"
LOCK_WAIT_SECONDS = 5.0
_GENERATION = re.compile(r"generation-[0-9a-f]{16}")


@dataclass(frozen=True, slots=True)
class Manifest:
    generation: str
    metadata: Metadata


def new_manifest(metadata: Metadata) -> Manifest:
    return Manifest(f"generation-{secrets.token_hex(8)}", metadata)


def read_manifest(folder: Path) -> Manifest | None:
    try:
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except FileNotFoundError:
        return None
    except NotADirectoryError:
        raise InputError(f"{folder} is a file. Give a folder as the index.") from None
    except msgspec.DecodeError as error:
        raise IncompatibleIndexError(
            f"{folder / MANIFEST} is damaged or was written by another program ({error}). "
            "Restore it, or give another folder."
        ) from None


def publish(folder: Path, manifest: Manifest) -> None:
    draft = folder / f".{MANIFEST}"
    with draft.open("wb") as file:
        file.write(msgspec.json.format(msgspec.json.encode(manifest)))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(folder / MANIFEST)
    # Windows cannot open a folder, and needs no such step.
    with suppress(PermissionError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def remove_unpublished(folder: Path) -> None:
    """Removes generations that were replaced or never finished. Needs the write lock."""
    manifest = read_manifest(folder)
    for entry in folder.iterdir():
        if _GENERATION.fullmatch(entry.name) and not (
            manifest and entry.name == manifest.generation
        ):
            shutil.rmtree(entry, ignore_errors=True)


def bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # A writer merges files away meanwhile.
                total += Path(parent, name).stat().st_size
    return total


@contextmanager
def write_lock(folder: Path) -> Iterator[None]:
    """The system releases the lock when its holder dies, so none is ever stale."""
    import filelock  # Slow to import, and searching never needs it.

    if read_manifest(folder) is None:
        folder.mkdir(parents=True, exist_ok=True)
        _require_no_other_files(folder)
    lock = filelock.FileLock(folder / LOCK, thread_local=False)
    try:
        lock.acquire(timeout=LOCK_WAIT_SECONDS)
    except filelock.Timeout:
        raise StoreError(
            f"Another process is writing to the index at {folder}. Try again when it has finished."
        ) from None
    try:
        remove_unpublished(folder)
        yield
    finally:
        lock.release()


def _require_no_other_files(folder: Path) -> None:
    for name in os.listdir(folder):
        ignored = name.startswith(".") or name in (MANIFEST, "lost+found")
        if not ignored and not _GENERATION.fullmatch(name):
            raise IncompatibleIndexError(
                f"{folder} holds other files, such as {name}, and no index. "
                "Give a new or empty folder."
            )
