"""The text of abstracts, descriptions and claims, in any of the XML formats.

Markup is flattened by libxml2 in one call a paragraph. Where an element means more than its text,
a marker is first put into the tree: for a new line, a numbered list item, or an exponent.
"""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from claimscope.indexer.merge import CUT_MARK
from claimscope.indexer.readers.claim_sets import claims_in, live_claims
from claimscope.indexer.readers.xml_parsing import Element

_LINE, _ITEM, _RAISED = "\x7f", "\ufdd0", "\ufdd1"
_PARAGRAPHS = ("p", "heading", "paragraph", "PARA", "H")
_LINES = ("claim-text", "br", "li", "dt", "row", "tr", "CLMSTEP", "ROW", "title", "TITLE")
_CELLS = ("entry", "td", "th", "dd", "ENTRY", "img", "chemistry", "maths", "mtd", "mspace")
_SUPERSCRIPTS = ("sup", "superscript", "SP")
_EXPONENT = re.compile(rf"(?<=\d){_RAISED}(?=[-−–+]?\d)")
_PRINTED_NUMBER = re.compile(r"[\[【] ?(\d{3,5}) ?[\]】]\s*")
# What the EPO's text-only service leaves in the text for page breaks and images.
_PAGE_FURNITURE = re.compile(r'<Desc/Clms Page number \d+>|<img class="EMIRef"[^<>]{0,200}>')
_ABSTRACT_HEADING = re.compile(r"(?i)abstract(?: of the (?:disclosure|invention))?:?")


def text_of(element: Element | None) -> str:
    """A title, name or number, on one line."""
    return "" if element is None else " ".join(_flat(element).split())


def abstract_of(section: Element | None) -> str:
    texts, _ = paragraphs_of(section)
    return "\n".join(text for text in texts if not _ABSTRACT_HEADING.fullmatch(text))


def paragraphs_of(section: Element | None) -> tuple[list[str], list[str]]:
    """The paragraphs and their printed numbers; no numbers if none has one."""
    texts: list[str] = []
    numbers: list[str] = []
    if section is not None:
        _mark(section)
        _collect(section, texts, numbers)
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


def claims_of(section: Element | None, may_run_together: bool = False) -> list[str]:
    """The live claims. Outside the USPTO's files one element may hold many."""
    if section is None:
        return []
    _mark(section)
    elements = list(section.iter("claim", "CLM"))
    if len(elements) > 1 or (elements and not may_run_together):
        claims = [(claim.get("num") or "", _clean(_flat(claim))) for claim in elements]
    else:
        # Line ends in the text are then all that parts one claim from the next.
        etree.strip_elements(section, "heading", "claim-statement", "H", with_tail=False)
        for paragraph in section.iter(*_PARAGRAPHS):
            paragraph.tail = _LINE + (paragraph.tail or "")
        whole = _PAGE_FURNITURE.sub("", _flat(section))
        found = claims_in(_clean(whole.replace("\n", _LINE)))
        is_one = len(found) == 1 and elements and len(_clean(whole)) == len(found[0][1])
        claims = [(elements[0].get("num") or "", _clean(whole))] if is_one else found
    if may_run_together and len(elements) > 1:
        claims = [part for claim in claims for part in _parts(*claim)]
    live = live_claims(claims)
    if live and elements and CUT_MARK in (elements[-1].tail or ""):
        live[-1] = f"{live[-1].removesuffix(CUT_MARK).rstrip()} {CUT_MARK}"
    return live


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


def _mark(section: Element) -> None:
    for element in section.iter(*_CELLS):
        tail = element.tail
        if not tail or not tail[0].isspace():
            element.tail = " " + (tail or "")
    for element in section.iter(*_LINES):
        number = element.get("num", "") if element.tag == "li" else ""
        start = f"{_ITEM}{number}{_ITEM}" if number.strip("0").isdecimal() else _LINE
        element.text = start + (element.text or "")
        if (tail := element.tail) and not tail.isspace():
            element.tail = _LINE + tail
    for element in section.iter(*_SUPERSCRIPTS):
        element.text = _RAISED + (element.text or "")


def _collect(container: Element, texts: list[str], numbers: list[str]) -> None:
    if loose := container.text:
        _add(loose, "", texts, numbers)
    for child in container:
        tag = child.tag
        if tag in _PARAGRAPHS or next(child.iter(*_PARAGRAPHS), None) is None:
            number = child.get("num") or ""
            if tag == "paragraph" and (printed := child.find("number")) is not None:
                number, printed.text = (printed.text or "").strip("[]. "), ""
            is_printed = tag in _PARAGRAPHS and number.strip("0").isdecimal()
            _add(_flat(child), number if is_printed else "", texts, numbers)
        else:
            _collect(child, texts, numbers)
        if (loose := child.tail) and loose != "\n":
            _add(loose, "", texts, numbers)


def _add(raw: str, number: str, texts: list[str], numbers: list[str]) -> None:
    if _ITEM in raw:
        parts = [number, *raw.split(_ITEM)]
        for item_number, item in zip(parts[::2], parts[1::2], strict=False):
            _add(item, item_number, texts, numbers)
    elif text := _clean(raw):
        texts.append(text)
        numbers.append(number)


def _flat(element: Element) -> str:
    if not len(element):
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _clean(raw: str) -> str:
    if _RAISED in raw:
        # Ten to the sixth must not become 106.
        raw = _EXPONENT.sub("^", raw).replace(_RAISED, "")
    if _ITEM in raw:
        raw = _LINE.join(raw.split(_ITEM)[::2])
    if _LINE in raw:
        return "\n".join(filter(None, map(_one_line, raw.split(_LINE))))
    return _one_line(raw)


def _one_line(raw: str) -> str:
    raw = raw.strip()
    return " ".join(raw.split()) if "\n" in raw or "\t" in raw or "  " in raw else raw
