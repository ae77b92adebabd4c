"""Reads every XML format: finds the documents, parses each, and hands it to its format."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from claimscope.errors import InputError
from claimscope.indexer.readers import st32, st36, uspto_pap, uspto_v4
from claimscope.indexer.readers.recognition import unforeseen
from claimscope.indexer.readers.source import ReadOptions, Result, Source
from claimscope.indexer.readers.xml_parsing import Element, parse
from claimscope.indexer.readers.xml_splitting import ATTACHMENT_ROOTS, Document, documents, parted
from claimscope.records import Patent

_FORMATS: dict[str, Callable[[Element], Patent]] = {
    "PATDOC": st32.uspto_grant,
    "ep-patent-document": st32.epo_publication,
    "patent-application-publication": uspto_pap.application,
}
_ENCODING = re.compile(rb"""<\?xml [^<>]{0,60}encoding\s*=\s*["']([\w\-]+)""")
_ELEMENT = re.compile(rb"<([A-Za-z][\w:\-]{0,60})")
_MARKUP_ASIDE = re.compile(rb"<!--.{0,2000}?-->|<!ENTITY[^>]{0,2000}>", re.DOTALL)
# DOCDB's weekly updates announce deleted and void publications.
_WITHDRAWN = ("D", "DV", "CV")


def read_xml(source: Source, options: ReadOptions) -> Iterator[Result]:
    count, encoding, wrapper = 0, "utf-8", b""
    for document in documents(source.chunks()):
        prolog = document.prolog
        if declared := _ENCODING.findall(prolog):
            encoding = _codec(declared[-1])
        if not count:
            opened = _ELEMENT.search(_MARKUP_ASIDE.sub(b"", prolog))
            wrapper = opened[1] if opened else b""
        if not count and not document.root:
            raise InputError(
                f"There is no patent in this XML (it starts with <{wrapper.decode()}>). "
                "Check that the download holds patents in a format that docs/formats.md lists."
            )
        if prolog.count(b"<?xml ") > bool(document.root) or (
            not document.root and wrapper and b"</" + wrapper not in prolog
        ):
            cause = "What comes next is cut short or is no patent. Download the file again."
            yield source.failure(f"after document {count}" if count else "start", cause)
        if not document.root:
            return
        if document.root in ATTACHMENT_ROOTS:
            count += 1
            continue
        if document.content and encoding != "utf-8":
            recoded = document.content.decode(encoding, errors="replace").encode(errors="replace")
            document = document._replace(content=recoded)
        if patent := _quickly(document):
            count += 1
            yield patent
            continue
        for part in parted(document):
            count += 1
            yield from read_document(source, f"document {count}", part)


def _quickly(document: Document) -> Patent | None:
    if document.root.startswith("us-") and document.content and b"<!ENTITY" not in document.prolog:
        # The long way says what is wrong.
        with suppress(InputError):
            return uspto_v4.sound_document(document.root, document.content)
    return None


def read_document(source: Source, position: str, document: Document) -> Iterator[Result]:
    if document.content is None:
        yield source.too_large(position)
        return
    damage = ""
    try:
        if not document.content:
            raise InputError("The document's start is missing. Download the file again.")
        tree, damage = parse(document.content, document.prolog)
        if tree.tag == "exchange-document" and tree.get("status") in _WITHDRAWN:
            return
        patent = _FORMATS.get(document.root, st36.patent)(tree)
    except InputError as error:
        yield source.failure(position, f"The document {damage}. {error}" if damage else error)
        return
    except Exception as error:
        yield unforeseen(source, position, error)
        return
    yield patent
    if damage:
        cause = f"{patent.publication_number} {damage}; what could be read is kept. "
        yield source.failure(position, cause + "Download it again.")


def _codec(declared: bytes) -> str:
    name = declared.decode().lower()
    # Wide encodings have already been turned into UTF-8, and ASCII is part of it.
    if name.startswith(("utf", "us-ascii", "ascii")):
        return "utf-8"
    try:
        b"<".decode(name, errors="replace")
    except (LookupError, ValueError):
        raise InputError(f'The encoding "{name}" is unknown. Save the file as UTF-8.') from None
    return codecs.lookup(name).name
