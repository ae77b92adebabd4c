"""Marked texts as training examples, varied as patents vary."""

import random
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from claimscope.analyzers.terms import pieces
from claimscope.analyzers.terms_decoding import (
    BEGIN,
    INSIDE,
    LAST,
    OUTSIDE,
    outline_of,
    possible_labels,
    spans_of,
)
from claimscope.analyzers.tokens import tokenize
from claimscope.evaluation.term_sets import Marked
from claimscope.training.tagger import Example

SWAP_TERM = 0.15
SAID_FOR_THE = 0.1
WITH_NUMERALS = 0.12
OTHER_CASE = 0.03
PIECE_SIZES = (1, 1, 30)


def as_example(marked: Marked) -> Example:
    """A marked term loses what no term may hold: of "said lower layer", "lower layer" stays."""
    words, starts, ends = tokenize(marked.text)
    outline = outline_of(words)
    possible = possible_labels(outline)
    labels = np.full(len(words), OUTSIDE)
    for start, end in marked.terms:
        span = range(bisect_right(ends, start), bisect_left(starts, end))
        for is_free, group in groupby(span, lambda place: bool(possible[place, INSIDE])):
            run = list(group)
            first = next((place for place in run if possible[place, BEGIN]), run[-1])
            last = next((place for place in reversed(run) if possible[place, LAST]), run[0])
            is_stub = words[last] in ("and", "or")
            if is_free and first < last and not is_stub and not labels[first : last + 1].any():
                labels[first : last + 1] = _term_labels(last + 1 - first)
    kept = [OUTSIDE] * len(words)
    for first, last in spans_of(outline, labels):
        kept[first : last + 1] = _term_labels(last + 1 - first)
    return Example(words, kept)


def varied(examples: Sequence[Example]) -> list[Example]:
    """Sentence-sized pieces, with terms swapped, numerals added and claim idiom mixed in."""
    terms = [words for example in examples for words, is_term in _stretches(example) if is_term]
    return [
        _vary(Example(words[piece], labels[piece]), terms)
        for words, labels in examples
        for piece in pieces(words, random.choice(PIECE_SIZES))
        if labels[piece] and labels[piece][0] < INSIDE and labels[piece][-1] in (OUTSIDE, LAST)
    ]


def _term_labels(length: int) -> list[int]:
    return [BEGIN, *[INSIDE] * (length - 2), LAST]


def _stretches(example: Example) -> Iterator[tuple[list[str], bool]]:
    """Each term, and each token outside one."""
    start = 0
    for end, label in enumerate(example.labels, 1):
        if label in (OUTSIDE, LAST):
            yield example.words[start:end], label == LAST
            start = end


def _vary(example: Example, terms: Sequence[list[str]]) -> Example:
    words: list[str] = []
    labels: list[int] = []
    numeral = random.choice([["12"], ["104a"], ["(", "4", ")"], ["(", "12", ")"]])
    has_numerals = random.random() < WITH_NUMERALS
    for stretch, is_term in _stretches(example):
        if not is_term:
            words += ["said"] if stretch == ["the"] and random.random() < SAID_FOR_THE else stretch
            labels.append(OUTSIDE)
            continue
        other = random.choice(terms)
        # The verb that follows must still agree.
        if random.random() < SWAP_TERM and other[-1].endswith("s") == stretch[-1].endswith("s"):
            stretch = other
        added = numeral if has_numerals else []
        words += stretch + added
        labels += _term_labels(len(stretch)) + [OUTSIDE] * len(added)
    if random.random() < OTHER_CASE:
        words = list(map(random.choice([str.upper, str.capitalize]), words))
    return Example(words, labels)
