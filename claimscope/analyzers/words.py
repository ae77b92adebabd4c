"""Words for retrieval: unstemmed for Boolean search, stemmed for ranking."""

import re
import threading
import unicodedata
from importlib.resources import files

import Stemmer

from claimscope.memo import Memo

WORD = re.compile(r"[^\W_]+")
STOP_WORDS = frozenset((files(__package__) / "stop_words.txt").read_text("utf-8").split())
MAX_WORD_LENGTH = 40
_REMEMBERED_WORDS = 1 << 18

_RESPELLINGS = [
    line.split()
    for line in (files(__package__) / "spellings.txt").read_text("utf-8").splitlines()[1:]
]
_BRITISH = re.compile("|".join(f"({pattern})" for pattern, _ in _RESPELLINGS))
# Short tokens that open with a digit are reference numerals (12, 104a), but for 3D and 5G.
_NUMERAL = re.compile(r"(?![23]d$|[2-6]g$)\d(?:.{0,3}|\d*)")

_ASCII_GAPS = str.maketrans(
    {code: " " if not chr(code).isalnum() else chr(code).lower() for code in range(128)}
)

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def plain_words(text: str) -> list[str]:
    """Lower-cased runs of letters and digits, as both stores' text fields are tokenized."""
    if text.isascii():  # Most text is, and this is several times faster.
        return text.translate(_ASCII_GAPS).split()
    # An accent that is saved as a character of its own would cut its word in two.
    return WORD.findall(unicodedata.normalize("NFC", text.lower()))


def _stem(word: str) -> str:
    word = unicodedata.normalize("NFKC", word).replace(" ", "")
    if word in STOP_WORDS or not 1 < len(word) <= MAX_WORD_LENGTH or _NUMERAL.fullmatch(word):
        return ""
    word = _BRITISH.sub(lambda match: _RESPELLINGS[(match.lastindex or 1) - 1][1], word)
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


# The stem of a lower-case word, or "" for a word that says nothing of the subject.
stem = Memo(_stem, _REMEMBERED_WORDS).__getitem__


def stems(text: str) -> list[str]:
    return list(filter(None, map(stem, plain_words(text))))
