"""Joins labelled sentences into a title, an abstract, paragraphs and claims."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from claimscope.analyzers.claim_numbers import number_prefix
from claimscope.analyzers.sections.decoding import SECTION_OF, Labels
from claimscope.analyzers.sections.furniture import BLANK
from claimscope.analyzers.sections.headings import section_headed
from claimscope.analyzers.sections.line_ends import unwrapped
from claimscope.analyzers.sections.numbering import claim_starts
from claimscope.analyzers.sections.sentences import PARAGRAPH_NUMBER, Gap, Sentence, is_prose

# Text without line breaks is cut into paragraphs of about this length.
LONG_PARAGRAPH = 2000
_CJK_CLAIM = re.compile(r"【請求項\s?\d+】|청구항\s?\d+")
_ENDS_AS_SENTENCE = re.compile(r"[a-z]{3}\W?\.$")
_ELEMENT_BREAK = re.compile(r"(?:(?<=[;:])|(?<=; and))[ \0]*+\n")


@dataclass(frozen=True, slots=True)
class Sections:
    """`paragraph_numbers` is as in a Patent."""

    title: str = ""
    abstract: str = ""
    description: list[str] = field(default_factory=list)
    paragraph_numbers: list[str] = field(default_factory=list)
    claims: list[str] = field(default_factory=list)


def assemble(text: str, sentences: list[Sentence], labels: Labels) -> Sections:
    runs: dict[str, list[Sentence]] = defaultdict(list)
    pairs = zip(sentences, labels, strict=True)
    for section, run in groupby(pairs, key=lambda pair: SECTION_OF[pair[1]]):
        members = [sentence for sentence, _ in run]
        if section == "other":
            # Prose is never dropped: a misplaced paragraph can still be found.
            runs["description"] += [s for s in members if is_prose(s.text)]
        elif section != "title" or all(section_headed(s.text) for s in runs["title"]):
            runs[section] += members
    for section in ("abstract", "claims"):
        runs[section] = _without_trailing_clutter(runs[section])
    return joined(text, runs)


def joined(text: str, runs: dict[str, list[Sentence]]) -> Sections:
    title, abstract, description = (
        [s for s in runs.get(section, []) if not section_headed(s.text)]
        for section in ("title", "abstract", "description")
    )
    numbered = list(_paragraphs(text, description))
    numbers = [number for number, _ in numbered]
    return Sections(
        title=_words(text, title),
        abstract=_words(text, abstract),
        description=[paragraph for _, paragraph in numbered],
        paragraph_numbers=numbers if any(numbers) else [],
        claims=_claims(text, runs.get("claims", [])),
    )


def _without_trailing_clutter(sentences: list[Sentence]) -> list[Sentence]:
    """Drawings' labels and signatures follow the last full stop, on lines of their own."""
    end = len(sentences)
    for place in range(len(sentences) - 1, 0, -1):
        text = sentences[place].text
        if is_prose(text) or _ENDS_AS_SENTENCE.search(text[-12:]) or number_prefix(text):
            break
        if sentences[place - 1].text.endswith(".") and sentences[place].gap > Gap.SPACE:
            end = place
    return sentences[:end]


def _words(text: str, sentences: list[Sentence]) -> str:
    return unwrapped("\n".join(text[sentence.start : sentence.end] for sentence in sentences))


def _paragraphs(text: str, sentences: list[Sentence]) -> Iterator[tuple[str, str]]:
    """Where paragraphs carry numbers, only a number or a heading starts one."""
    numbered = sum(bool(PARAGRAPH_NUMBER.match(sentence.text)) for sentence in sentences)
    printed = numbered >= max(2, len(sentences) / 40)
    group: list[Sentence] = []
    for sentence, following in pairwise([*sentences, None]):
        assert sentence
        group.append(sentence)
        if following is None or _starts_paragraph(group, following, printed):
            words = _words(text, group)
            number = PARAGRAPH_NUMBER.match(words) if printed else None
            if not number:
                yield "", words
            elif body := words[number.end() :].strip():
                digits = (number[1] or number[2]).upper().replace("O", "0")
                yield f"{int(digits):0{len(digits)}}", body
            group = []


def _starts_paragraph(group: list[Sentence], sentence: Sentence, printed: bool) -> bool:
    last = group[-1].text
    if printed and PARAGRAPH_NUMBER.fullmatch(last):
        return False
    if printed and PARAGRAPH_NUMBER.match(sentence.text):
        return True
    if sentence.start - group[0].start > LONG_PARAGRAPH and sentence.gap < Gap.SHORT_LINE:
        return not printed and len(last) > 20 and "\n" not in last
    if sentence.text.isupper() != last.isupper() and min(len(last), len(sentence.text)) > 8:
        return True
    if printed:
        is_heading = len(sentence.text) < 80 and sentence.text[-1].isalpha()
        return sentence.gap >= Gap.ROOM_LEFT and is_heading and last.endswith(".")
    return sentence.gap >= Gap.ROOM_LEFT


def _claims(text: str, sentences: list[Sentence]) -> list[str]:
    if not sentences:
        return []
    start, end = sentences[0].start, sentences[-1].end
    offsets = [number.start() for number in _CJK_CLAIM.finditer(text, start, end)]
    offsets = offsets or [claim.offset for claim in claim_starts(text, start, end)]
    if not offsets:
        offsets = [after.start for s, after in pairwise(sentences) if s.text.endswith(".")]
    # What stands before the first number is a claim only if it is long enough to be one.
    if not offsets or len(text[start : offsets[0]].replace(BLANK, "").split()) > 8:
        offsets.insert(0, start)
    claims = (_ELEMENT_BREAK.split(text[a:b]) for a, b in pairwise([*offsets, end]))
    return ["\n".join(filter(None, map(unwrapped, parts))) for parts in claims]
