"""Words for retrieval: unstemmed for Boolean search, stemmed for ranking."""

import re
import threading
import unicodedata
from functools import lru_cache
from importlib.resources import files

import Stemmer

WORD = re.compile(r"[^\W_]+")
STOP_WORDS = frozenset((files(__package__) / "stop_words.txt").read_text("utf-8").split())
MAX_WORD_LENGTH = 40

_RESPELLINGS = [
    line.split()
    for line in (files(__package__) / "spellings.txt").read_text("utf-8").splitlines()[1:]
]
_BRITISH = re.compile("|".join(f"({pattern})" for pattern, _ in _RESPELLINGS))
# Short tokens that open with a digit are reference numerals (12, 104a), but for 3D and 5G.
_NUMERAL = re.compile(r"(?![23]d$|[2-6]g$)\d(?:.{0,3}|\d*)")

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def plain_words(text: str) -> list[str]:
    """Lower-cased runs of letters and digits, as both stores' text fields are tokenized."""
    return WORD.findall(text.lower())


@lru_cache(maxsize=1 << 18)
def stem(word: str) -> str:
    """The stem of a lower-case word, or "" for a word that says nothing of the subject."""
    word = unicodedata.normalize("NFKC", word).replace(" ", "")
    if word in STOP_WORDS or not 1 < len(word) <= MAX_WORD_LENGTH or _NUMERAL.fullmatch(word):
        return ""
    word = _BRITISH.sub(lambda match: _RESPELLINGS[(match.lastindex or 1) - 1][1], word)
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def stems(text: str) -> list[str]:
    return list(filter(None, map(stem, plain_words(text))))
