"""Parses one document. Its DOCTYPE is never passed in, so no DTD or entity can be loaded."""

import re
import threading
from html import escape
from typing import TypeAlias

from lxml import etree

from claimscope.errors import InputError
from claimscope.indexer.merge import CUT_MARK
from claimscope.indexer.readers.symbols import referenced

Element: TypeAlias = etree._Element

_NAMESPACES = re.compile(rb'(?<=<)\w+:|(?<=</)\w+:| xmlns(?::\w+)?="[^"<]*"')
_ATTRIBUTE_PREFIX = re.compile(r"""(?<=\s)(\w{1,20}):(?=[\w-]{1,40}=["'])""")
_REFERENCE = re.compile(r"&(?:(#?[\w.\-]{1,40});)?", re.ASCII)
_DECLARED = re.compile(r"""<!ENTITY\s+([\w.\-]+)\s+["']([^"'<]{0,100})["']\s*>""")
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LESS_THAN = re.compile(r"<(?![!?]|/?[A-Za-z_][\w.\-]*+(?:\s*+/?>|\s++[\w.\-]++\s*+=))")
_START_TAG = re.compile(r"<([\w\-]++)[^<>]*+(?<!/)>")
_END_TAG = re.compile(r"</([\w\-]+)")
_NEXT_PROLOG = re.compile(r"<\?xml |<!DOCTYPE ")
_LIBXML_PLACE = re.compile(r",? line \d+(?:, column \d+)?")


class _Parsers(threading.local):
    def __init__(self) -> None:
        self.strict, self.forgiving = (
            etree.XMLParser(
                recover=recover,
                resolve_entities=False,
                remove_comments=True,
                remove_pis=True,
                collect_ids=False,
            )
            for recover in (False, True)
        )


_parsers = _Parsers()


def parse_strictly(content: bytes) -> Element | None:
    """None if the UTF-8 document is not well-formed as it stands."""
    start_tag = content[: content.find(b">")]
    if b"xmlns" in start_tag or b":" in start_tag[:24]:
        content = _NAMESPACES.sub(b"", content)
    try:
        return etree.fromstring(content, _parsers.strict)
    except etree.XMLSyntaxError:
        return None


def parse(content: bytes, prolog: bytes = b"") -> tuple[Element, str]:
    """The tree, and what was wrong if something may be lost. Slips that cost nothing are mended."""
    damage = ""
    if (root := parse_strictly(content)) is not None:
        return root, damage
    content = _NAMESPACES.sub(b"", content)
    text = content.decode(errors="replace")
    if text.count("\ufffd") > content.count("\ufffd".encode()):
        damage = "has bytes that its declared encoding does not allow"
    declared = dict(_DECLARED.findall(prolog.decode(errors="replace")))
    text = _REFERENCE.sub(lambda match: _resolved(match, declared), text)
    root = parse_strictly(text.encode())
    if root is not None:
        return root, damage
    text = _ATTRIBUTE_PREFIX.sub(r"\1-", _FORBIDDEN.sub(" ", text))
    closed = set(_END_TAG.findall(text))
    opening = _START_TAG.match(text)
    is_cut = not opening or opening[1] not in closed
    if is_cut and not (closed & {"document-id", "B100"} or (opening and "number=" in opening[0])):
        raise InputError("The document is cut short before its number ends. Download it again.")
    if is_cut:
        text = _NEXT_PROLOG.split(text, maxsplit=1)[0]
        text = text[: text.rfind("<")] if text.rfind("<") > text.rfind(">") else text
        text = f"{text.rstrip()} {CUT_MARK}"
    else:
        # SGML, which the USPTO used in 2001, leaves empty elements unclosed.
        text = _START_TAG.sub(lambda tag: tag[0] if tag[1] in closed else tag[0][:-1] + "/>", text)
    content = _LESS_THAN.sub("&lt;", text).encode()
    try:
        return etree.fromstring(content, _parsers.strict), damage
    except etree.XMLSyntaxError as error:
        why = _LIBXML_PLACE.sub("", error.msg or "").strip()[:120]
        damage = "is cut short" if is_cut else f"is not well-formed XML ({why})"
    try:
        root = etree.fromstring(content if is_cut else _balanced(content), _parsers.forgiving)
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        raise InputError(f"The document {damage}. Download it again.")
    return root, damage


def _balanced(content: bytes) -> bytes:
    """libxml2 lets any end tag close the open element, so one slip would shift all that follows."""
    open_tags: list[bytes] = []

    def balance(tag: re.Match[bytes]) -> bytes:
        if not tag[1]:
            open_tags.append(tag[2])
            return tag[0]
        recent = open_tags[:-33:-1]
        ended = recent[: recent.index(tag[2]) + 1] if tag[2] in recent else []
        del open_tags[len(open_tags) - len(ended) :]
        return b"".join(b"</%s>" % name for name in ended)

    return re.sub(rb"<(/?)([\w\-]++)[^<>]*+(?<![/-])>", balance, content)


def _resolved(reference: re.Match[str], declared: dict[str, str]) -> str:
    name = reference[1]
    if not name:
        return "&amp;"
    if name in declared:
        # One level only: entities within entities are how XML bombs are made.
        return _REFERENCE.sub(lambda inner: _resolved(inner, {}), declared[name])
    return escape(referenced(name))
