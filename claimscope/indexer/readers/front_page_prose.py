"""The title, the abstract and the names on a printed front page."""

import re
from itertools import takewhile

from claimscope.analyzers.language import is_english
from claimscope.analyzers.sections.line_ends import rejoined, unwrapped
from claimscope.analyzers.words import plain_words
from claimscope.models.word_vectors import patent_word_vectors

CODE = re.compile(
    r"(?:^ *[(\[]?|[(\[](?=57[)\]] *(?:ABSTRACT|Abstract)))([1-8]\d)[)\]]", re.MULTILINE
)
_TITLE_LABEL = re.compile(
    r"^\s*(?:Title(?: of (?:the )?Invention)? ?:|Bezeichnung:|【?发?発?明の?名称】?)"
)
_OTHER_COLUMN = re.compile(
    r"(?:U\.S\.|FOREIGN) PATENT DOC.*|OTHER PUBLICATIONS.*|\(\d\d\).*|\S*[a-z]{3}.*"
    r"|\S*\d[\dO,/]{4}.*|\b20\d\d [\dO]{7}.*"
)
_BLOCK_OF_CAPITALS = re.compile(
    r"\n\n(?!ABSTRACT|.*(?:PATENT DOC|PUBLICATIONS|\d{3}))((?:[A-Z][A-Z\d ,'/()-]{4,}\n)+)"
)
_ABSTRACT_LABEL = re.compile(
    r"\A\s*(?:ABSTRACT|Abstract ?:?|Zusammenfassung:|Abrégé ?:|【?要約】?|摘要)"
)
# Where OCR has run the columns together, these stand in and between the abstract's lines.
_PRIOR_PUBLICATION = re.compile(r"^US \d{4}/\d{7} ?A1 \w+\.? \d+, \d{4} ")
_CITATION = re.compile(r"^(?:US )?\d[\d,/]{7}|\b\d\d?[,/] ?(?:19|20)\d\d [A-Z]")
_CLAIM_COUNT = re.compile(r"\d+ Claims?[,.] ")
_WORDS = re.compile(r"[a-z]{2},? [a-z]+,? [a-z]{2}|[a-z\d)]\.\s*$|[^\0-\u2fff]{3}")
_NAME_LABEL = re.compile(r"\A[^:\n]{0,40}:\s*")
_NAME_END = re.compile(
    r",(?! (?:Inc|Ltd|LLC|L\.?P|Co|Jr|Sr|II|S\.A)\b)| \[[A-Z]{2}/", re.IGNORECASE
)


def fields(page: str, start: str) -> list[str]:
    """What follows each code or label in `start`, a pattern such as "73|Assignee:"."""
    code, _, label = start.partition("|")
    patterns = filter(None, (label, rf"[(\[]{code}[)\]]"))
    found = (match for pattern in patterns for match in re.finditer(pattern, page))
    texts = (CODE.split(page[match.end() :], maxsplit=1)[0] for match in found)
    return [text for text in texts if text.strip()]


def field(page: str, start: str) -> str:
    return next(iter(fields(page, start)), "")


def title(page: str, in_three_languages: bool) -> str:
    written = fields(page, "54") or _BLOCK_OF_CAPITALS.findall(page)
    text = next((text for text in written if "Title" in text[:10]), written[0] if written else "")
    lines = _TITLE_LABEL.sub("", text).strip().split("\n\n")[0].splitlines()[:12]
    if in_three_languages:
        lines = _english_lines(lines)
    elif lines and lines[0][:12].isupper() and _OTHER_COLUMN.sub("", lines[0]).strip():
        lines = [_OTHER_COLUMN.sub("", line) for line in lines]
    return unwrapped(rejoined("\n".join(lines)))


def _english_lines(lines: list[str]) -> list[str]:
    known = patent_word_vectors().row_of

    def share(text: str) -> float:
        words = plain_words(text)
        english = (word in known and word not in ("de", "et", "la", "des", "un") for word in words)
        return sum(english) / max(len(words), 1)

    # The language of the proceedings comes first.
    best = next((place for place, line in enumerate(lines) if share(line) > 0.6), 0)
    return lines[best : best + 1] + list(takewhile(lambda s: share(s) > 0.6, lines[best + 1 : -1]))


def abstract(page: str) -> str:
    texts = [
        _abstract(page[match.end() :])
        for match in re.finditer(r"[(\[]57[)\]]|^ABSTRACT", page, re.MULTILINE)
    ]
    texts = [text for text in texts if len(text) > 40]
    return next((text for text in texts if is_english([text])), texts[0] if texts else "")


def _abstract(text: str) -> str:
    """Lines of prose, up to a sentence's end that something else follows."""
    lines: list[str] = []
    for line in _ABSTRACT_LABEL.sub("", text).splitlines():
        ended = bool(lines) and lines[-1].rstrip().endswith((".", "。"))
        if _CLAIM_COUNT.search(line) or ((ended or not lines) and CODE.match(line)):
            break
        line = _PRIOR_PUBLICATION.sub("", line)
        if _CITATION.search(line):
            continue
        if _WORDS.search(line) or (lines and not ended and line[:1].islower()):
            lines.append(line)
        elif ended:
            break
    return unwrapped(rejoined("\n".join(lines)))


def names(page: str, start: str) -> list[str]:
    """US pages run names and towns together; European ones give each a line."""
    text = _NAME_LABEL.sub("", field(page, start).strip()).split("\n\n")[0]
    if "•" in text:
        return re.findall(r"• *(.*\S)", text)
    first_line = text.partition("\n")[0].strip()
    if "EUROP" in page[:1500].upper():
        return [first_line] if first_line else []
    entries = (_NAME_END.split(" ".join(entry.split()), maxsplit=1) for entry in text.split(";"))
    # Without a town after it, this is not a name as offices print one.
    return [entry[0] for entry in entries if len(entry) == 2 and 2 < len(entry[0]) < 80]
