"""Checks proximity on the text itself, for what tantivy cannot answer exactly."""

import re
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import lru_cache

from claimscope.analyzers.words import plain_words
from claimscope.conditions import AnyOf, Positional, Word

# For each position where a match starts, the positions where it can end.
Spans = dict[int, set[int]]


def occurs(words: Positional, paragraphs: list[str]) -> bool:
    return any(
        _spans(words, plain_words(paragraph))
        for paragraph in paragraphs
        if _may_occur(words, paragraph.lower())
    )


def _may_occur(words: Positional, text: str) -> bool:
    """Rules out most paragraphs without splitting them into words."""
    if isinstance(words, Word):
        return _longest_literal(words.pattern) in text
    if isinstance(words, AnyOf):
        return any(_may_occur(option, text) for option in words.options)
    return _may_occur(words.right, text) and _may_occur(words.left, text)


@lru_cache(maxsize=1024)
def _longest_literal(pattern: str) -> str:
    return max(re.split(r"[*?]", pattern), key=len)


def _spans(words: Positional, tokens: list[str]) -> Spans:
    if isinstance(words, Word):
        literal = _longest_literal(words.pattern)
        return {
            at: {at}
            for at, token in enumerate(tokens)
            if literal in token and fnmatchcase(token, words.pattern)
        }
    spans: Spans = defaultdict(set)
    if isinstance(words, AnyOf):
        for option in words.options:
            for start, ends in _spans(option, tokens).items():
                spans[start] |= ends
        return spans
    left = _spans(words.left, tokens)
    right = _spans(words.right, tokens) if left else {}
    for first, second in [(left, right)] if words.ordered else [(left, right), (right, left)]:
        for start, ends in first.items():
            reach = {end + gap for end in ends for gap in range(1, words.distance + 1)}
            for following in second.keys() & reach:
                spans[start] |= second[following]
    return spans
