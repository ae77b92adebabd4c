"""Words for retrieval: unstemmed for Boolean search, stemmed for ranking."""

import re
import threading
from functools import lru_cache
from importlib.resources import files

import Stemmer

WORD = re.compile(r"[^\W_]+")
STOP_WORDS = frozenset((files(__package__) / "stop_words.txt").read_text("utf-8").split())
MAX_WORD_LENGTH = 40

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def plain_words(text: str) -> list[str]:
    """Lower-cased runs of letters and digits, as both stores' text fields are tokenized."""
    return WORD.findall(text.lower())


@lru_cache(maxsize=1 << 18)
def stem(word: str) -> str:
    """The stem of a lower-case word, or "" for a word that says nothing of the subject."""
    # Short tokens that open with a digit are reference numerals: 12, 104a.
    is_numeral = word[0].isdigit() and (len(word) <= 4 or word.isdigit())
    if word in STOP_WORDS or is_numeral or not 1 < len(word) <= MAX_WORD_LENGTH:
        return ""
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def stems(text: str) -> list[str]:
    return list(filter(None, map(stem, plain_words(text))))
