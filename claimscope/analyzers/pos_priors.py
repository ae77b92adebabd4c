"""What the dictionary says a word, and each of its morphemes, can be."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.morphology import decompose
from claimscope.analyzers.tdv import parts_of_speech

CLASSES = ("NOUN", "VERB", "ADJ", "ADV", "PROPN")
MORPHEMES = 4
# The dictionary's classes, then any other class, then whether there is a word at all.
_COLUMNS = len(CLASSES) + 2


def dictionary_priors(words: Sequence[str]) -> NDArray[np.float32]:
    """A row for each word: its own classes, then its first morphemes'. Likelier ones weigh more."""
    priors = np.zeros((len(words), 1 + MORPHEMES, _COLUMNS), np.float32)
    for row, word, morphemes in zip(priors, words, decompose(words), strict=True):
        for cells, part in zip(row, [word, *morphemes], strict=False):
            cells[-1] = 0.25
            for rank, tag in enumerate(parts_of_speech(part), 2):
                cells[CLASSES.index(tag) if tag in CLASSES else -2] = 1 / rank
    return priors.reshape(len(words), -1)
