"""Opens compressed files and archives, nested or not, down to the files inside them."""

import bz2
import codecs
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import IO, Any

from claimscope.errors import ClaimscopeError, InputError, LimitError
from claimscope.indexer.readers.source import HEAD_BYTES, MEGABYTE, Result, Source
from claimscope.indexer.readers.zip_members import MEMBER_MARK, Pull, opened, salvaged, up_to
from claimscope.records import ReadFailure

MAX_DEPTH = 8
MAX_RATIO = 250
# Small files may pack as well as they like.
FREE_BYTES = 64 * MEGABYTE
# What opening one more member of an archive counts as, so that empty ones are not free.
MEMBER_BYTES = 4096

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
# How zipfile and tarfile refuse passwords, unknown methods and impossible headers.
_REFUSALS = (RuntimeError, ValueError, OverflowError)


class BombError(LimitError):
    """Ends the outermost file, not just the member in which it is noticed."""


@dataclass(slots=True)
class Budget:
    """How much one file on disk has given, and how much that has unpacked to."""

    packed: int = 0
    unpacked: int = 0

    def spend(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > FREE_BYTES + MAX_RATIO * self.packed:
            raise BombError(
                f"The file unpacks to over {MAX_RATIO} times its size, as an archive bomb does. "
                "If you trust it, unpack it yourself and give the unpacked files."
            )


class Feed(io.RawIOBase):
    """A stream made of `start` and then what `pull` gives.

    Damage ends the stream, so that readers finish with what came before, and is kept to report.
    """

    def __init__(self, pull: Pull, count: Callable[[int], None]) -> None:
        self.pull, self.count = pull, count
        self.damage: Exception | None = None
        self.start = b""
        while len(self.start) < HEAD_BYTES and (more := self._next(HEAD_BYTES)):
            self.start += more

    def readable(self) -> bool:
        return True

    def read(self, size: int = HEAD_BYTES, /) -> bytes:
        data = self.start or self._next(size)
        self.start = data[size:]
        return data[:size]

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def _next(self, size: int) -> bytes:
        try:
            data = b"" if self.damage else self.pull(size)
        except _DAMAGE as damage:
            self.damage, data = damage, b""
        self.count(len(data))
        return data


@dataclass(frozen=True, slots=True)
class Unpacker:
    """`read_file` is told whether the file was named by the user or found beside others."""

    read_file: Callable[[Source, bool], Iterator[Result]]
    budget: Budget
    named: bool
    depth: int = 0

    def read(self, name: str, feed: Feed, seekable: IO[bytes] | None = None) -> Iterator[Result]:
        try:
            yield from self._by_content(name, feed, seekable)
        except BombError as error:
            if self.depth:
                raise
            yield ReadFailure(name, "", str(error))
        except ClaimscopeError as error:
            if not feed.damage:
                yield ReadFailure(name, "", str(error))
        except (*_DAMAGE, *_REFUSALS) as error:
            feed.damage = feed.damage or error
        if feed.damage:
            cause = f"The file is damaged or cut short ({feed.damage}). Download it again."
            yield ReadFailure(name, "", cause)

    def _by_content(self, name: str, feed: Feed, seekable: IO[bytes] | None) -> Iterator[Result]:
        head = feed.start
        stream = io.BufferedReader(feed, HEAD_BYTES)
        for mark, decompressor in _DECOMPRESSORS.items():
            if head.startswith(mark):
                yield from self._inner(name, decompressor(stream).read1, self.named)
                return
        if head.startswith((MEMBER_MARK, b"PK\x05\x06")):
            yield from self._zip(name, stream, seekable)
        elif head[257:262] == b"ustar":
            yield from self._tar(name, stream)
        elif wide := [code for mark, code in _WIDE_MARKS.items() if head.startswith(mark)]:
            text = io.TextIOWrapper(stream, wide[0], errors="replace", newline="")
            yield from self._inner(name, lambda size: text.read(size).encode(), self.named)
        else:
            feed.start = head.removeprefix(codecs.BOM_UTF8)
            yield from self.read_file(Source(name, feed.start[:HEAD_BYTES], stream), self.named)

    def _inner(self, name: str, pull: Pull, named: bool) -> Iterator[Result]:
        if self.depth >= MAX_DEPTH:
            raise BombError(f"Archives are nested over {MAX_DEPTH} deep. Unpack the outer ones.")
        self.budget.spend(MEMBER_BYTES)
        inner = replace(self, named=named, depth=self.depth + 1)
        return inner.read(name, Feed(pull, self.budget.spend))

    def _tar(self, name: str, stream: IO[bytes]) -> Iterator[Result]:
        with tarfile.open(fileobj=stream, mode="r|", errors="replace") as archive:
            tape: Any = archive.fileobj
            while member := archive.next():
                # tarfile would keep every header.
                archive.members.clear()  # type: ignore[attr-defined]
                if member.isfile() and member.size > 0 and not is_hidden(member.name):
                    pull = up_to(tape, member.offset_data + member.size)
                    yield from self._inner(f"{name}/{member.name}", pull, False)
            # tarfile takes a cut or garbled header for the end, which is two blocks of zeros.
            if tape.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise tarfile.ReadError("the archive's end is missing")

    def _zip(self, name: str, stream: IO[bytes], seekable: IO[bytes] | None) -> Iterator[Result]:
        with tempfile.SpooledTemporaryFile(16 * MEGABYTE) as copy:
            if seekable is None:
                shutil.copyfileobj(stream, copy)
            yield from self._zip_members(name, seekable or copy)

    def _zip_members(self, name: str, file: Any) -> Iterator[Result]:
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, *_REFUSALS) as error:
            for path, pull in salvaged(file):
                if not is_hidden(path):
                    yield from self._inner(f"{name}/{path}", pull, False)
            raise zipfile.BadZipFile("the archive's directory is unreadable") from error
        members = [m for m in archive.infolist() if m.file_size and not is_hidden(m.filename)]
        size = max(self.budget.packed, 0 if self.depth else file.seek(0, io.SEEK_END))
        Budget(size, self.budget.unpacked).spend(sum(member.file_size for member in members))
        if {"xl/workbook.xml", "xl/workbook.bin", "mimetype"} & set(archive.namelist()):
            file.seek(0)
            feed = Feed(file.read, lambda size: None)
            yield from self.read_file(Source(name, feed.start, io.BufferedReader(feed)), self.named)
            return
        if "word/document.xml" in archive.namelist():
            raise InputError("This is a Word document. Save it as PDF or as plain text.")
        for member in members:
            path = f"{name}/{member.filename}"
            try:
                pull = opened(archive, member)
            except (*_DAMAGE, *_REFUSALS) as error:
                why = "it needs a password" if member.flag_bits & 1 else error
                yield ReadFailure(path, "", f"Cannot unpack this ({why}). Unpack it yourself.")
            else:
                yield from self._inner(path, pull, False)


def is_hidden(path: str) -> bool:
    """Such as .DS_Store, .git and the resource forks that macOS adds to archives."""
    parts = path.split("/")
    return any(p == "__MACOSX" or (p.startswith((".", "~$")) and p.strip(".")) for p in parts)
