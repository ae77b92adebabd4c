"""The short way through a USPTO v4 document: only its front page is built into a tree."""

import re
from dataclasses import replace

from claimscope.indexer.readers import st36
from claimscope.indexer.readers.xml_markup import UnsoundMarkupError
from claimscope.indexer.readers.xml_parsing import parse_strictly
from claimscope.indexer.readers.xml_text import abstract_of, claims_of, paragraphs_of
from claimscope.records import Patent

_ABSTRACT, _DESCRIPTION, _CLAIMS = (
    (re.compile(rb"<%s[\s>]" % name), b"</%s>" % name)
    for name in (b"abstract", b"description", b"claims")
)
# What would show, between the sections, that one was missed or that two documents ran together.
_MISPLACED = re.compile(rb"<(?:!|us-patent-|/?(?:abstract|description|claims?)[\s>])")


def sound_document(root: str, content: bytes) -> Patent | None:
    """None if anything is unusual, and the whole document must go through the parser."""
    front_end = b"</us-bibliographic-data-%s>" % root.rpartition("-")[2].encode()
    root_end = b"</%s>" % root.encode()
    position = content.find(front_end) + len(front_end)
    if position < len(front_end) or not content.endswith(root_end):
        return None
    front = parse_strictly(content[:position] + root_end)
    sections = []
    for opening, closing in (_ABSTRACT, _DESCRIPTION, _CLAIMS):
        start = _MISPLACED.search(content, position)
        if start and opening.match(content, start.start()):
            find = content.find if closing == _ABSTRACT[1] else content.rfind
            position = find(closing, start.start()) + len(closing)
            if position < len(closing):
                return None
            sections.append(content[start.start() : position])
        else:
            sections.append(b"")
    if front is None or _MISPLACED.search(content, position):
        return None
    try:
        abstract, description, claims = (section.decode() for section in sections)
        texts, numbers = paragraphs_of(description)
        return replace(
            st36.patent(front),
            abstract=abstract_of(abstract),
            description=texts,
            paragraph_numbers=numbers,
            claims=claims_of(claims),
        )
    except (UnsoundMarkupError, UnicodeDecodeError):
        return None
