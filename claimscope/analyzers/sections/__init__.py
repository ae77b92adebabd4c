"""Turns plain or OCR text into a title, an abstract, paragraphs and separate claims."""

import re
from collections import defaultdict

from claimscope.analyzers.language import is_english
from claimscope.analyzers.sections.assembly import Sections, assemble, joined
from claimscope.analyzers.sections.furniture import BLANK, blank_furniture
from claimscope.analyzers.sections.headings import section_headed
from claimscope.analyzers.sections.labelling import labels_for
from claimscope.analyzers.sections.line_ends import rejoined
from claimscope.analyzers.sections.sentences import Sentence, split_sentences

__all__ = ["LINE_END", "Sections", "segment"]

LINE_END = re.compile(r"\r{0,2}\n|\r")


def segment(text: str, abstract_needs_heading: bool = False) -> Sections:
    """Form feeds, where the text has them, mark the ends of pages."""
    text = rejoined(blank_furniture(LINE_END.sub("\n", text.replace(BLANK, ""))))
    found = split_sentences(text)
    if not found:
        return Sections()
    if not is_english(sentence.text for sentence in found[: len(found) // 2 + 1][:200]):
        return joined(text, _by_headings(found))
    found = _without_annexes(found) or found
    return assemble(text, found, labels_for(text, found, abstract_needs_heading))


def _by_headings(found: list[Sentence]) -> dict[str, list[Sentence]]:
    """The model knows only English. A European grant has English claims in any language."""
    runs: dict[str, list[Sentence]] = defaultdict(list)
    section = "description"
    for sentence in found:
        heading = section_headed(sentence.text)
        if heading == "foreign_claims" and runs[heading]:
            heading = "other"
        if heading:
            section = heading
        else:
            runs[section].append(sentence)
    runs["claims"] = runs["claims"] or runs["foreign_claims"]
    return runs


def _without_annexes(found: list[Sentence]) -> list[Sentence]:
    """Leaves out translated claims, lists of references and search reports."""
    kept: list[Sentence] = []
    in_annex = False
    for sentence in found:
        if heading := section_headed(sentence.text):
            in_annex = heading in ("foreign_claims", "other") and len(kept) > len(found) / 10
        if not in_annex:
            kept.append(sentence)
    return kept
