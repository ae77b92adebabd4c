"""The text of abstracts, descriptions and claims, in any of the XML formats."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from lxml import etree

from claimscope.indexer.merge import CUT_MARK
from claimscope.indexer.readers.claim_sets import claims_in, live_claims
from claimscope.indexer.readers.xml_markup import claim_blocks, prose_blocks
from claimscope.indexer.readers.xml_parsing import Element

# An element, or its markup.
Section: TypeAlias = Element | str | None

_PRINTED_NUMBER = re.compile(r"[\[【] ?(\d{3,5}) ?[\]】]\s*")
# What the EPO's text-only service leaves in the text for page breaks and images.
_PAGE_FURNITURE = re.compile(r'<Desc/Clms Page number \d+>|<img class="EMIRef"[^<>]{0,200}>')
_LONGEST_PARAGRAPH = 4000
_BLANK_LINE = re.compile(r"(?<=[.:])[ ]{0,2}\n[ ]{0,9}\n")
_LINE_END = re.compile(r"\n(?=[ \t]{0,40}\d)")
_ABSTRACT_HEADING = re.compile(r"(?i)abstract(?: of the (?:disclosure|invention))?:?")


def text_of(element: Element | None) -> str:
    """A title, name or number, on one line."""
    if element is None:
        return ""
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())


def abstract_of(section: Section) -> str:
    texts, _ = paragraphs_of(section)
    return "\n".join(text for text in texts if not _ABSTRACT_HEADING.fullmatch(text))


def paragraphs_of(section: Section) -> tuple[list[str], list[str]]:
    """The paragraphs and their printed numbers; no numbers if none has one."""
    if section is None:
        return [], []
    markup = _markup(section)
    texts, numbers = prose_blocks(markup)
    if len(texts) == 1 and len(texts[0]) > _LONGEST_PARAGRAPH:
        # WIPO's OCR puts a whole description in one element, with blank lines between paragraphs.
        texts, numbers = prose_blocks(_BLANK_LINE.sub("<p/>", markup))
    return texts, numbers if any(numbers) else []


def numbered_in_text(texts: list[str], numbers: list[str]) -> tuple[list[str], list[str]]:
    """Takes the numbers from text that prints them as [0012], as OCR text does."""
    texts = [_PAGE_FURNITURE.sub("", text).strip() if "<" in text else text for text in texts]
    printed = sum(bool(_PRINTED_NUMBER.match(text)) for text in texts)
    if printed * 2 <= sum(map(bool, numbers)):
        pairs = list(zip(numbers or [""] * len(texts), texts, strict=True))
    else:
        pairs = list(_cut_at_numbers(texts))
    pairs = [pair for pair in pairs if pair[1]]
    return [text for _, text in pairs], [n for n, _ in pairs] if numbers or printed else []


def _cut_at_numbers(texts: list[str]) -> Iterator[tuple[str, str]]:
    last, number = 0, ""
    for text in texts:
        start = 0
        for match in _PRINTED_NUMBER.finditer(text):
            # Within a paragraph, only the next number starts one; any other is a reference.
            follows = int(match[1]) == last + 1 and not text[match.end() :][:1].islower()
            if follows or not match.start():
                yield number, text[start : match.start()].strip()
                last, start = int(match[1]), match.end()
                number = str(last).zfill(len(match[1]))
        yield number, text[start:]
        # A number may stand alone above its paragraph.
        number = "" if text[start:] else number


def claims_of(section: Section, may_run_together: bool = False) -> list[str]:
    """The live claims. Outside the USPTO's files one element may hold many."""
    if section is None:
        return []
    if not isinstance(section, str):
        etree.strip_elements(section, "heading", "claim-statement", "H", with_tail=False)
    markup = _markup(section)
    texts, labels = claim_blocks(markup)
    if len(texts) > 1 and texts[-1] == CUT_MARK:
        texts[-2:] = [f"{texts[-2]} {CUT_MARK}"]
    claims = list(zip(labels, texts, strict=False))
    if may_run_together and len(claims) == 1:
        # Line ends in the text may be all that parts one claim from the next.
        lines = claim_blocks(_LINE_END.sub("<br/>", markup))[0][0]
        found = claims_in(_PAGE_FURNITURE.sub("", lines))
        claims = claims if found == [("", lines)] else found
    elif may_run_together:
        claims = [part for claim in claims for part in _parts(*claim)]
    return live_claims(claims)


def _markup(section: Element | str) -> str:
    if isinstance(section, str):
        return section
    return etree.tostring(section, encoding=str, with_tail=False)


def _parts(label: str, text: str) -> list[tuple[str, str]]:
    parts = claims_in(text) if text[:1].isdigit() else []
    return parts if len(parts) > 1 else [(label, text)]


def in_english(sections: Iterable[Element], original: str) -> Element | None:
    """Of one section in several languages: the English one, else the original, else the first."""
    found = list(sections)
    if len(found) > 1:
        found = [section for section in found if any(map(str.strip, section.itertext()))]
        ranks = {original.lower(): 1, "ol": 1, "en": 0, "eng": 0}
        found.sort(key=lambda section: ranks.get((section.get("lang") or "").lower(), 2))
    return found[0] if found else None
