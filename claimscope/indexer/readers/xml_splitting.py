"""Finds the patent documents in an XML file, concatenated or wrapped, without parsing it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from claimscope.indexer.readers import source as limits

PATENT_ROOTS = (
    "us-patent-grant",
    "us-patent-application",
    "patent-application-publication",
    "PATDOC",
    "ep-patent-document",
    "patent-document",
    "exchange-document",
    "fulltext-document",
    "wo-patent-document",
    "wo-published-application",
    "wo-ocr-published-application",
    "wo-international-application-status",
)
# Sequence listings and long tables come as documents of their own.
ATTACHMENT_ROOTS = ("sequence-cwu", "ST26SequenceListing", "SEQLST-US", "table-external")
ROOT_TAG = re.compile(
    rb"<(/?)((?:\w{1,20}:)?(%s))(?=[\s>/])" % "|".join(PATENT_ROOTS + ATTACHMENT_ROOTS).encode()
)
_LONGEST_TAG = 80
_PROLOG_BYTES = 1 << 16


class Document(NamedTuple):
    """`content` is None if it is over the size limit, and empty if its start is missing.

    `prolog` is what came since the previous document. A last item with no root holds what follows.
    """

    root: str
    prolog: bytes
    content: bytes | None


def documents(chunks: Iterable[bytes]) -> Iterator[Document]:
    chunks = iter(chunks)
    data, start, prolog, unclosed = b"", 0, b"", b""
    while True:
        tag = ROOT_TAG.search(data, start)
        end = tag.start() if tag else max(start, len(data) - _LONGEST_TAG)
        if len(prolog) < _PROLOG_BYTES:
            prolog += data[start : min(end, start + _PROLOG_BYTES)]
        if not tag:
            chunk = next(chunks, b"")
            if not chunk:
                yield Document("", prolog + data[end:], b"")
                return
            data, start = data[end:] + chunk, 0
            continue
        root = tag[3].decode()
        if tag[1]:
            content: bytes | None = b""
            start = tag.end()
        else:
            content, data, start = _rest_of_document(tag, chunks, root in PATENT_ROOTS, unclosed)
            if content and not content.endswith(tag[2] + b">"):
                unclosed = data
        yield Document(root, prolog, content)
        prolog = b""


def _rest_of_document(
    tag: re.Match[bytes], chunks: Iterator[bytes], keep: bool, unclosed: bytes
) -> tuple[bytes | None, bytes, int]:
    """The document that `tag` opens, and the buffer and offset at which to go on.

    `unclosed` is a buffer in which a document lacked its end, so that a long search may not pay.
    """
    data, start, searched = tag.string, tag.start(), tag.end()
    closing = b"</" + tag[2] + b">"
    pieces: list[bytes] = []
    size = 0
    while True:
        # Searching for one tag is many times faster than for all. If a cut document runs into the
        # next, the two are parted later.
        end = data.find(closing, searched) if keep and data is not unclosed else -1
        if end >= 0:
            end += len(closing)
        elif other := _next_root(data, searched, keep):
            end = other.end() + 1 if other[1] else other.start()
        chunk = next(chunks, b"") if end < 0 else b""
        if end < 0:
            end = max(searched, len(data) - _LONGEST_TAG) if chunk else len(data)
        size += end - start
        if keep and size <= limits.MAX_RECORD_BYTES:
            pieces.append(data[start:end])
        if not chunk:
            return b"".join(pieces) if size <= limits.MAX_RECORD_BYTES else None, data, end
        data, start, searched = data[end:] + chunk, 0, 0


def _next_root(data: bytes, offset: int, in_patent: bool) -> re.Match[bytes] | None:
    """A patent may hold its own sequence listing or table."""
    for tag in ROOT_TAG.finditer(data, offset):
        if not in_patent or tag[3].decode() in PATENT_ROOTS:
            return tag
    return None


def parted(document: Document) -> list[Document]:
    """The document itself or, if it was cut and ran into the next ones, each of them."""
    content = document.content or b""
    tags = [t for t in ROOT_TAG.finditer(content) if not t[1] and t[3].decode() in PATENT_ROOTS]
    if len(tags) < 2:
        return [document]
    ends = [tag.start() for tag in tags[1:]] + [len(content)]
    return [
        Document(tag[3].decode(), document.prolog, content[tag.start() : end])
        for tag, end in zip(tags, ends, strict=True)
    ]
