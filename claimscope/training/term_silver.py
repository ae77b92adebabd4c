"""Labelling patents with a trained tagger, helped by the way claims repeat their terms.

"Said door jamb is" shows that "door jamb" is one phrase, which settles the harder
"or door jamb during" in the same patent.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from claimscope.analyzers.terms import Scorer
from claimscope.analyzers.terms_decoding import (
    BEGIN,
    INSIDE,
    LAST,
    best_labels,
    end_to_end,
)
from claimscope.analyzers.tokens import TOKEN
from claimscope.analyzers.words import STOP_WORDS
from claimscope.records import Patent
from claimscope.training.tagger import Example

CLAIMS = 3
MAX_TOKENS = 400
EVIDENCE_CHARACTERS = 30_000
BONUS = 3.0
# Two or three words between an article and a sure end, such as a reference numeral.
_SURE_PHRASE = re.compile(
    r"\b(?:the|said) ((?:[a-z-]+ ){2,3}?)(?:is|are|has|being|comprises|includes|\d\d+[a-z]?) "
)


def silver_examples(patents: Sequence[Patent], teachers: Sequence[Scorer]) -> list[Example]:
    """Each patent's title, abstract and some claims, labelled by the teachers' mean scores."""
    transitions = np.mean([teacher.transitions for teacher in teachers], axis=0)
    examples = []
    for patent in patents:
        step = len(patent.claims) // CLAIMS + 1
        texts = filter(None, [patent.title, patent.abstract, *patent.claims[::step]])
        sentences = [words for text in texts if 0 < len(words := TOKEN.findall(text)) <= MAX_TOKENS]
        if not sentences:
            continue
        scores = np.mean([teacher.scores(sentences) for teacher in teachers], axis=0)
        outline, scores = end_to_end(sentences, scores)
        tokens = [word.lower() for words in sentences for word in [*words, ";"]]
        joined = _sure_pairs(patent)
        for place, pair in enumerate(pairwise(tokens)):
            if pair in joined:
                scores[place, [BEGIN, INSIDE]] += BONUS
                scores[place + 1, [INSIDE, LAST]] += BONUS
        labels = best_labels(outline, scores, transitions)
        start = 0
        for words in sentences:
            examples.append(Example(words, labels[start : start + len(words)].tolist()))
            start += len(words) + 1
    return examples


def _sure_pairs(patent: Patent) -> set[tuple[str, str]]:
    text = " ".join([*patent.claims, *patent.description])[:EVIDENCE_CHARACTERS].lower()
    phrases = [TOKEN.findall(phrase) for phrase in _SURE_PHRASE.findall(text)]
    return {pair for words in phrases if STOP_WORDS.isdisjoint(words) for pair in pairwise(words)}
