"""A claim as a string with one letter a token, its word class, for cheap looks ahead and back."""

import re
from bisect import bisect_right
from functools import lru_cache

from claimscope.analyzers.segment_marks import MarkedClaim
from claimscope.analyzers.word_classes import read_word_classes

_LISTED = read_word_classes("segment_classes.txt")
# OCR reads "ing" as "mg".
_ENDINGS = (
    ("ing", "g"),
    ("mg", "g"),
    ("ed", "d"),
    ("ble", "d"),
    ("ly", "l"),
    ("ss", "n"),
    ("s", "z"),
)
_PADDING = 4
_FIGURE = "x"
# How far a look back or ahead goes, which keeps the cost of a long claim linear.
REACH = 60
_SIZE_CLASSES = [bisect_right((1, 2, 3, 4, 6, 9, 14, 22, 35, REACH), n) for n in range(REACH + 1)]
_VERB = re.compile(r"[cCbiwkh]|(?<![tsaopyWf-])[gd](?!m)")
_NOUN_PHRASE = re.compile(r"(?<=[tsa])[gd]?[nzqm01*-]+|(?:[nzqm*]|g(?=m))(?:[nzqm01*-]|g(?=m))*")


@lru_cache(maxsize=1 << 16)
def word_class(word: str) -> str:
    """A function word's group, a mark itself, 0 a number, 1 a symbol, else a guess by ending."""
    if word in _LISTED:
        return _LISTED[word]
    if not word.isalnum():
        return word if word in ",;:.()-" else "*"
    if word[0].isdigit():
        return "0"
    if len(word) <= 2 or not word.isalpha() or re.fullmatch("[ivx]+", word):
        return "1"
    return next((c for end, c in _ENDINGS if word.endswith(end) and len(word) > len(end) + 2), "n")


def shape_of(claim: MarkedClaim) -> str:
    """Token `t` is at index `t`; negative indexes and those past the end give spaces."""
    classes = list(map(word_class, claim.text.words))
    for start, end in claim.figures:
        classes[start:end] = _FIGURE * (end - start)
    return "".join(classes) + " " * _PADDING


@lru_cache(maxsize=1 << 16)
def outline(shape: str) -> str:
    """Word classes with each noun phrase as one letter, N."""
    return _NOUN_PHRASE.sub("N", shape.replace(_FIGURE, ""))


def first_verb(shape: str, start: int, end: int) -> str:
    match = _VERB.search(shape, start, min(end, start + REACH))
    return match[0] if match else ""


def size_class(tokens: int) -> int:
    return _SIZE_CLASSES[tokens if tokens < REACH else REACH]
