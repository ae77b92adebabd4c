"""Opens a zip's members in bounded memory, even if the archive is cut short."""

import copy
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any

Pull = Callable[[int], bytes]

MEMBER_MARK = b"PK\x03\x04"
_STEP = 4096


def opened(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Pull:
    """zipfile inflates bzip2 and LZMA without bound, which a bomb with a false size would use."""
    if member.compress_type == zipfile.ZIP_BZIP2:
        # Left packed, it is recognised as a bzip2 file.
        member = copy.copy(member)
        member.compress_type, member.file_size = zipfile.ZIP_STORED, member.compress_size
        del member.CRC
    file: Any = archive.open(member)
    if member.compress_type == zipfile.ZIP_LZMA:
        return lambda size: file.read1(min(size, _STEP))
    return file.read1


def salvaged(file: IO[bytes]) -> Iterator[tuple[str, Pull]]:
    """A zip's directory is at its end, so a cut download has only its members' own headers."""
    file.seek(0)
    while len(header := file.read(30)) == 30 and header.startswith(MEMBER_MARK):
        method, size, name_size, extra_size = (
            int.from_bytes(header[start:end], "little")
            for start, end in ((8, 10), (18, 22), (26, 28), (28, 30))
        )
        name = file.read(name_size + extra_size)[:name_size].decode(errors="replace")
        pull = up_to(file, file.tell() + size) if method == zipfile.ZIP_STORED else _inflated(file)
        if not name.endswith("/"):
            yield name, pull
        while pull(_STEP * 16):
            pass
        # A data descriptor of up to 24 bytes may follow the member.
        file.seek(file.tell() + max(file.read(28).find(MEMBER_MARK), 0))


def up_to(file: Any, end: int) -> Pull:
    return lambda size: file.read(min(size, end - file.tell()))


def _inflated(file: IO[bytes]) -> Pull:
    """Leaves the file just past the member."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)

    def pull(size: int) -> bytes:
        while not inflater.eof and (packed := inflater.unconsumed_tail or file.read(_STEP)):
            data = inflater.decompress(packed, size)
            file.seek(-len(inflater.unused_data), io.SEEK_CUR)
            if data:
                return data
        return b""

    return pull
