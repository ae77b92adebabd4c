"""A cheap test for English, by function words and script."""

import re
from collections.abc import Iterable
from importlib.resources import files

from claimscope.analyzers.words import plain_words

_ENGLISH, _FOREIGN = (
    frozenset(block.split())
    for block in (files(__package__) / "language_words.txt").read_text("utf-8").split("\n\n")
)
# Past Latin and Greek, which English patents use for symbols.
_OTHER_SCRIPT = re.compile(r"[\u0400-\u1cff\u3040-\ud7ff]")
_LETTER = re.compile(r"[^\W\d_]")
_SAMPLE = 600


def is_english(texts: Iterable[str]) -> bool:
    """Text with no sign of any language, such as a few keywords, counts as English."""
    sample = " ".join(text[:_SAMPLE] for text in texts)
    words = plain_words(sample)
    if not sample.isascii():
        # A Chinese or Japanese character says as much as several letters.
        other = len(_OTHER_SCRIPT.findall(sample))
        if other * 4 > len(_LETTER.findall(sample)):
            return False
    foreign = [word for word in words if word in _FOREIGN]
    return len(set(foreign)) < 2 or len(foreign) <= 2 * sum(word in _ENGLISH for word in words)
