"""Mends the words that line ends have broken."""

import re

from claimscope.analyzers.sections.sentences import tidy
from claimscope.analyzers.words import plain_words
from claimscope.models.word_vectors import patent_word_vectors

# Rarer entries of the vocabulary include fragments such as "opti".
COMMON_WORDS = 6000
_BREAK = re.compile(
    r"(?<![^\W\d_])([^\W\d_]{2,30})([-\xad]?)[ \0]*\n[\s\0]{0,200}([^\W\d_]{2,30})(\S*) *\n?"
)
_CJK = "\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef"
_CJK_LINE_BREAK = re.compile(rf"(?<=[{_CJK}])[ \0]*+\n[\s\0]*+(?=[{_CJK}])")


def rejoined(text: str) -> str:
    """Some OCR drops the hyphens, which shows in many lines that end in half a word."""
    rank = patent_word_vectors().row_of
    own_words = set(plain_words(text))

    def is_one_word(match: re.Match[str]) -> bool:
        head, tail = match[1].lower(), match[3].lower()
        known = head + tail in rank or head + tail in own_words
        both_common = max(rank.get(part, COMMON_WORDS) for part in (head, tail)) < COMMON_WORDS
        if match[2]:
            return known or not (head in rank and tail in rank) or match[2] != "-"
        return known and not both_common

    def mended(match: re.Match[str]) -> str:
        head, hyphen, tail, rest = match.groups()
        if (hyphen or drops_hyphens) and is_one_word(match):
            return f"{head}{tail if head.isupper() else tail.lower()}{rest}\n"
        return f"{head}-{tail}{rest}\n" if hyphen and tail not in ("and", "or") else match[0]

    halves = sum(not match[2] and is_one_word(match) for match in _BREAK.finditer(text))
    drops_hyphens = halves > text.count("\n") / 40
    return _BREAK.sub(mended, text)


def unwrapped(text: str) -> str:
    """Chinese and Japanese lines join without a space."""
    return tidy(_CJK_LINE_BREAK.sub("", text))
