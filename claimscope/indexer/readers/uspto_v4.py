"""The short way through a USPTO v4 document, which gives the same record as `st36.patent`.

Text and citations, nine tenths of a document, are read from the markup without building a tree.
"""

import re

from claimscope.indexer.readers import st36
from claimscope.indexer.readers.references import Reference, citations_of
from claimscope.indexer.readers.xml_markup import UnsoundMarkupError
from claimscope.indexer.readers.xml_parsing import parse_strictly
from claimscope.indexer.readers.xml_text import abstract_of, claims_of, paragraphs_of
from claimscope.records import Citation, Patent

# Between the sections: the start of one, or a sign of damage or of a second document.
_LANDMARK = re.compile(rb"<(?:(abstract|description|claims)[\s>]|!|us-patent-|/?(?:p|claim)[\s>])")
_CITATION = re.compile(
    r"<patcit[^>]*+>\s*+<document-id>\s*+<country>(\w++)</country>\s*+"
    r"<doc-number>([^<&]++)</doc-number>\s*+(?:<kind>(\w++)</kind>\s*+)?"
    r"(?:<name>[^<]*+</name>\s*+)?(?:<date>(\d++)</date>\s*+)?"
    r"</document-id>\s*+</patcit>\s*+<category>cited by (\w++)<"
)


def sound_document(root: str, content: bytes) -> Patent | None:
    """None if anything is unusual, and the whole document must go through the parser."""
    front_end = b"</us-bibliographic-data-%s>" % root.rpartition("-")[2].encode()
    root_end = b"</%s>" % root.encode()
    end = content.find(front_end) + len(front_end)
    if end < len(front_end) or not content.endswith(root_end):
        return None
    try:
        front, citations = _citations_apart(content[:end])
        sections = _sections(content, end)
        texts, numbers = paragraphs_of(sections.get(b"description"))
        abstract = abstract_of(sections.get(b"abstract"))
        claims = claims_of(sections.get(b"claims"))
    except (UnsoundMarkupError, UnicodeDecodeError):
        return None
    if (tree := parse_strictly(front + root_end)) is None:
        return None
    return Patent(
        abstract=abstract,
        description=texts,
        paragraph_numbers=numbers,
        claims=claims,
        citations=citations,
        **st36.bibliography(tree, st36.fields_of(tree)),
    )


def _sections(content: bytes, position: int) -> dict[bytes, str]:
    sections = {}
    while landmark := _LANDMARK.search(content, position):
        name = landmark[1]
        if not name or name in sections:
            raise UnsoundMarkupError
        closing = b"</%s>" % name
        # The long sections end near the document's end.
        end = (content.find if name == b"abstract" else content.rfind)(closing, landmark.end())
        if end < 0:
            raise UnsoundMarkupError
        position = end + len(closing)
        sections[name] = content[landmark.start() : position].decode()
    return sections


def _citations_apart(front: bytes) -> tuple[bytes, list[Citation]]:
    """The front page with its list of references emptied, and the patents in that list."""
    name = b"references-cited>"
    if (start := front.find(name)) < 0:
        return front, []
    start += len(name)
    end = front.rfind(b"<", start, front.rfind(name))
    listed = front[start:end].decode()
    found = _CITATION.findall(listed)
    if end < 0 or len(found) != listed.count("<patcit") or "<us-patent-" in listed:
        raise UnsoundMarkupError
    cited = [
        (Reference(country, number.strip(), kind, date), party == "examiner")
        for country, number, kind, date, party in found
    ]
    return front[:start] + front[end:], citations_of(cited)
