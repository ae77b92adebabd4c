"""From label scores to term spans, under the rules that no term may break.

The rules read a text's *outline*, a character for each token, so spacing cannot change them.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.word_classes import read_word_classes
from claimscope.models.viterbi import FORBIDDEN, viterbi

# BILOU, less its U: a multi-word term has two tokens or more.
OUTSIDE, BEGIN, INSIDE, LAST = range(4)
# Which label may follow which. The last row and column are a sequence's start and end.
ALLOWED = np.array(
    [[1, 1, 0, 0, 1], [0, 0, 1, 1, 0], [0, 0, 1, 1, 0], [1, 1, 0, 0, 1], [1, 1, 0, 0, 0]], np.bool_
)

_SYMBOL_OF = read_word_classes("terms_outline.txt")
# Other tokens' symbols, by the first pattern that fits. Any token left is "?".
_KIND = re.compile(
    r"""(?P<n> \d+[a-z]? | \d\d+[A-Z] )                             # numeral
      | (?P<l> [a-z] )                                              # letter
      | (?P<r> [^\W_]+(?:yl|oxy|thio|amino|ylene|onium) | [A-Z]+\d+ )  # chemical radical
      | (?P<w> [^\W_]+ )                                            # word
    """,
    re.VERBOSE,
)
_NEVER_INSIDE = re.compile(
    r"""x(?!-) | ;                    # "the", but not in "on-the-fly"
      | \( n [n,'.;-]{0,80} \)        # (12), (12a, 14')
      | (?<=[wr]) n (?=[wrxA])        # "gear 12 drives"
      | w?f                           # "the sequence set forth"
      | (?<![.-]) l \. (?!l)          # "b. heating"
      | (?<=[r)]), | (?<=--), | ,(?=-)  # "alkyl, aryl": members of a Markush group
    """,
    re.VERBOSE,
)
_NEVER_FIRST = re.compile(r"[^wrltnxA]|A(?!-)")
_NEVER_LAST = re.compile(r"[(,.;?-]|(?<!-)n'?")
# Two words that are not joined into one, as "thin-film", "1,2-diol" and "coil(s)" are.
_TWO_WORDS = re.compile(r"[wrltnxA]{2}|[wrltA][)',.?][wrtA]|\)[wrt]")
_BRACKET = re.compile(r"[()]")


@lru_cache(maxsize=1 << 16)
def _symbol(word: str) -> str:
    if word == "A":
        return "A"
    if symbol := _SYMBOL_OF.get(word.lower()):
        return symbol
    kind = _KIND.fullmatch(word)
    return (kind and kind.lastgroup) or "?"


def outline_of(words: Sequence[str]) -> str:
    return "".join(map(_symbol, words))


def end_to_end(
    texts: Sequence[Sequence[str]], scores: NDArray[np.float32]
) -> tuple[str, NDArray[np.float32]]:
    """One outline and its scores. A semicolon, which no term can cross, is added to each text."""
    ends = np.cumsum(list(map(len, texts)), dtype=np.int64)
    return "".join(outline_of(words) + ";" for words in texts), np.insert(scores, ends, 0, axis=0)


def possible_labels(outline: str) -> NDArray[np.bool_]:
    possible = np.ones((len(outline), LAST + 1), np.bool_)
    for rule, labels in (
        (_NEVER_INSIDE, slice(BEGIN, None)),
        (_NEVER_FIRST, BEGIN),
        (_NEVER_LAST, LAST),
    ):
        blanked = rule.sub(lambda match: " " * len(match[0]), outline)
        possible[np.frombuffer(blanked.encode(), np.uint8) == ord(" "), labels] = False
    return possible


def best_labels(
    outline: str, scores: NDArray[np.float32], transitions: NDArray[np.float32]
) -> NDArray[np.int64]:
    possible = possible_labels(outline)
    # Tokens that must lie outside cut the text into short runs, which decode side by side.
    free = possible[:, INSIDE]
    edges = np.flatnonzero(np.diff(free, prepend=False, append=False))
    order = [OUTSIDE, BEGIN, INSIDE, LAST, OUTSIDE]
    labels = np.full(len(outline), OUTSIDE)
    labels[free] = viterbi(
        np.where(possible, scores, np.float32(FORBIDDEN))[free],
        edges[1::2] - edges[::2],
        transitions[np.ix_(order, order)],
    )
    return labels


def spans_of(outline: str, labels: NDArray[np.int64]) -> Iterator[tuple[int, int]]:
    """The first and last token of each multi-word term."""
    firsts, lasts = (np.flatnonzero(labels == label).tolist() for label in (BEGIN, LAST))
    for first, last in zip(firsts, lasts, strict=True):
        for start, end in _balanced(outline, first, last + 1):
            if _TWO_WORDS.search(outline, start, end):
                yield start, end - 1


def _balanced(outline: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The stretches between brackets that have no partner."""
    opened: list[int] = []
    unopened = []
    for bracket in _BRACKET.finditer(outline, start, end):
        if bracket[0] == "(":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
        else:
            unopened.append(bracket.start())
    if not opened and not unopened:
        yield start, end
        return
    for cut in [*unopened, *opened, end]:
        piece = outline[start:cut]
        yield cut - len(piece.lstrip(",.'?-")), start + len(piece.rstrip(",.'?-n"))
        start = cut + 1
