"""Exact-boundary F1 of multi-word terms, and the noun-phrase baseline."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from claimscope.analyzers.pos import tag
from claimscope.analyzers.terms import Scorer, find_terms
from claimscope.analyzers.tokens import tokenize
from claimscope.evaluation.figures import Figure
from claimscope.evaluation.term_sets import Marked, other_fields, thin_film_heads
from claimscope.records import Patent, Term

PUBLISHED_F1 = 0.74

_SYMBOL_OF = {"ADJ": "A", "NOUN": "N", "PROPN": "N"}
# Adjectives, nouns and hyphenated words, up to the last noun.
_NOUN_PHRASE = re.compile(r"(?!-)(?:[^-]-.|-.|[AN]){1,20}(?<=N)")


def noun_phrases(texts: Sequence[str]) -> list[list[Term]]:
    """The paper's baseline: every noun phrase of two words or more, less its determiner."""
    tokens = [tokenize(text) for text in texts]
    found = []
    tagged = tag([words for words, _, _ in tokens])
    for text, (words, starts, ends), tags in zip(texts, tokens, tagged, strict=True):
        symbols = (
            w if w == "-" else _SYMBOL_OF.get(t, "o") for w, t in zip(words, tags, strict=True)
        )
        spans = [
            (starts[m.start()], ends[m.end() - 1]) for m in _NOUN_PHRASE.finditer("".join(symbols))
        ]
        found.append([Term(a, b, text[a:b]) for a, b in spans if " " in text[a:b]])
    return found


def exact_f1(marked: Sequence[Marked], found: Sequence[Sequence[Term]]) -> float:
    """Over all terms of all texts. A term counts only if both its ends are right."""
    gold = {(number, *span) for number, text in enumerate(marked) for span in text.terms}
    ours = {(number, t.start, t.end) for number, terms in enumerate(found) for t in terms}
    return 2 * len(gold & ours) / max(len(gold) + len(ours), 1)


def evaluate_terms(
    data: Path, patents: Iterable[Patent], taggers: Mapping[str, Scorer]
) -> list[Figure]:
    """The published figure is from the paper's own 22 patents, which are not available."""
    figures = []
    for name, marked in (
        ("thin-film-heads dev", thin_film_heads(data, "dev")),
        ("other fields (model-labelled)", other_fields(patents, "test")),
    ):
        texts = [text for _, text, _ in marked]
        baseline = exact_f1(marked, noun_phrases(texts))
        for design, tagger in taggers.items():
            ours = exact_f1(marked, find_terms(texts, tagger))
            figures.append(Figure(f"F1, {name}: {design}", ours, baseline, PUBLISHED_F1))
    return figures
