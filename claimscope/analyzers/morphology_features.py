"""What the morpheme tagger sees of a word: its letters, and the known words inside it."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# Each feature takes a value below this, and has its own stretch of the embedding table.
VALUES = 32
FEATURES = 12
LONGEST_INNER_WORD = 12
_OFFSETS = np.arange(FEATURES) * VALUES
_LETTERS = {letter: code for code, letter in enumerate("abcdefghijklmnopqrstuvwxyz", 1)}

# A word's class, from 1 up, tells its parts of speech and how common it is.
Lexicon = Mapping[str, int]


def letter_features(word: str, lexicon: Lexicon) -> NDArray[np.int64]:
    """A row for each letter, describing a cut after it."""
    known = lexicon.get
    size = len(word)
    ending, ending_class, starting = ([0] * (size + 1) for _ in range(3))
    for start in range(size - 2):
        for end in range(start + 3, min(start + LONGEST_INNER_WORD, size) + 1):
            inner = word[start:end]
            if found := known(inner) or known(inner + "e"):
                starting[start] = end - start
                if start and not ending[end]:
                    ending[end], ending_class[end] = end - start, found
    rows = []
    for cut in range(1, size + 1):
        left, right = word[:cut], word[cut:]
        rows.append(
            (
                _LETTERS.get(left[-1], 0),
                min(cut, 8),
                min(size - cut, 12),
                known(left, 0),
                known(left + "e", 0),
                known(_respelled(left), 0),
                known(right, 0),
                known(right.removesuffix("s").removesuffix("ed").removesuffix("ing"), 0),
                ending[cut],
                ending_class[cut],
                starting[cut],
                known(word, 0),
            )
        )
    return np.array(rows, np.int64) + _OFFSETS


def _respelled(left: str) -> str:
    """The word that "winn(er)", "happi(ly)" or "biolog(ist)" would come from."""
    if left[-2:-1] == left[-1]:
        return left[:-1]
    return left.removesuffix("ie").removesuffix("i") + "y"


def save_lexicon(lexicon: Lexicon, path: Path) -> None:
    """Line n holds the words of class n."""
    lines: list[list[str]] = [[] for _ in range(VALUES)]
    for word in sorted(lexicon):
        lines[lexicon[word]].append(word)
    path.write_text("\n".join(map(" ".join, lines)), encoding="utf-8")


def load_lexicon(path: Path) -> Lexicon:
    lexicon: dict[str, int] = {}
    for word_class, line in enumerate(path.read_text(encoding="utf-8").split("\n")):
        lexicon.update(dict.fromkeys(line.split(), word_class))
    return lexicon
