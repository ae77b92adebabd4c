"""Flattens running text's markup into labelled blocks of plain text.

It works on the markup as a string, as walking lxml's tree from Python costs twice as much. The same
few thousand tags recur in every patent, so what each one stands for is worked out once.
"""

import re
from itertools import compress

from claimscope.indexer.readers.symbols import referenced
from claimscope.memo import Memo

Blocks = tuple[list[str], list[str]]

# XML allows no control characters, so these cannot be confused with text.
_BLOCK, _LINE, _RAISED = "\x01", "\x02", "\x03"
_END = "/"
# A line end in the source is a space, and has the spaces around it collapsed.
_SPACE = "\n"
_PARAGRAPHS = {"p", "heading", "paragraph", "PARA", "H"}
_LINES = {"claim-text", "br", "li", "dt", "row", "tr", "title", "CLMSTEP", "ROW", "TITLE"}
_SPACED = {"entry", "td", "th", "dd", "mtd", "mspace", "img", "image", "maths", "ENTRY", "EMI"}
_SUPERSCRIPTS = {"sup", "superscript", "SP"}
# A bold reference numeral, and the step from one cell to the next, are common enough to take whole.
_TAG = re.compile(r"<(b>[0-9]{1,3}</b|/entry>\n?<entry/?|[^>]*+)>")
_SOUND_TAG = re.compile(
    r"""(/?)(?:\w++:)?(?!us-patent-)([^\s<>/!?"'&=]++)(?:\s++[^\s=<]++\s*+=\s*+(?:"[^"]*"|'[^']*'))*+"""
    r"\s*+(/?)"
)
_NUMBER = re.compile(r"""\snum\s*=\s*["'](0*[1-9][0-9]{0,6})["']""")
_REFERENCE = re.compile(r"&([^;&\s]{1,40});")
_EXPONENT = re.compile(rf"{_RAISED}(?<=\d{_RAISED})(?=[-−–+]?\d)")
_REMEMBERED = 50_000


class UnsoundMarkupError(Exception):
    """The markup is damaged, or holds comments or CDATA: it needs a real parser first."""


def _parts(tag: str) -> tuple[str, int]:
    """Its name, and 1 if it opens an element, -1 if it closes one, 0 if neither."""
    if tag.startswith("?") and tag.endswith("?") and "<" not in tag:
        return "", 0
    if not (match := _SOUND_TAG.fullmatch(tag)):
        raise UnsoundMarkupError
    return match[2], -1 if match[1] else 0 if match[3] else 1


def _meaning(tag: str, blocks: set[str]) -> str:
    if ">" in tag:
        return tag[2:-3] if tag[0] == "b" else _SPACE
    name, step = _parts(tag)
    number = _NUMBER.search(tag)
    start = _BLOCK + (number[1] if number else "") + _BLOCK
    end = _BLOCK + _END + _BLOCK
    if name in blocks:
        return start if step > 0 else end if step else start + end
    if name == "li" and number and blocks is _PARAGRAPHS:
        # A list item with a paragraph number of its own is cited by it.
        return end + start
    if name in _LINES or name in _PARAGRAPHS:
        return _LINE
    if name in _SPACED:
        return _SPACE if step < 1 else ""
    return _RAISED if name in _SUPERSCRIPTS and step > 0 else ""


_IN_PROSE = Memo(lambda tag: _meaning(tag, _PARAGRAPHS), _REMEMBERED)
_IN_CLAIMS = Memo(lambda tag: _meaning(tag, {"claim", "CLM"}), _REMEMBERED)
_CHARACTERS = Memo(referenced, _REMEMBERED)


def prose_blocks(markup: str) -> Blocks:
    """Paragraphs and headings, with the printed number of each or an empty string."""
    return _blocks(markup, _IN_PROSE)


def claim_blocks(markup: str) -> Blocks:
    """Claims, with the number that the markup gives each."""
    return _blocks(markup, _IN_CLAIMS)


def _blocks(markup: str, meanings: Memo[str]) -> Blocks:
    pieces = _TAG.split(markup)
    pieces[1::2] = map(meanings.__getitem__, pieces[1::2])
    parts = ["", *"".join(pieces).split(_BLOCK)]
    opened_by = parts[::2]
    is_balanced = opened_by.count(_END) * 2 == len(opened_by) - 1
    if not is_balanced or any(mark in markup for mark in "\0\x01\x02\x03"):
        raise UnsoundMarkupError
    # Most paragraphs are one line of plain text.
    texts = [
        _tidied(text) if _LINE in text or "&" in text or "\n" in text or _RAISED in text else text
        for text in map(str.strip, parts[1::2])
    ]
    labels = ["" if label == _END else label for label in compress(opened_by, texts)]
    return list(filter(None, texts)), labels


def _tidied(text: str) -> str:
    if "&" in text:
        pieces = _REFERENCE.split(text)
        pieces[1::2] = map(_CHARACTERS.__getitem__, pieces[1::2])
        text = "".join(pieces)
    if _RAISED in text:
        # Ten to the sixth must not become 106.
        text = _EXPONENT.sub("^", text).replace(_RAISED, "")
    if _LINE not in text:
        return " ".join(text.split()) if "\n" in text else text.strip()
    lines = filter(None, map(str.strip, text.split(_LINE)))
    return "\n".join([" ".join(line.split()) if "\n" in line else line for line in lines])
