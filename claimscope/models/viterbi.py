"""The best label sequence under a linear-chain CRF, for many sequences at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

FORBIDDEN = -1e4


def viterbi(
    scores: NDArray[np.float32],
    lengths: Sequence[int] | NDArray[np.int64],
    transitions: NDArray[np.float32],
) -> NDArray[np.int64]:
    """A label for each row of `scores`, which holds the sequences end to end, unpadded.

    `transitions[a, b]` scores label b after label a, or is FORBIDDEN. Its last row and column
    stand for a sequence's start and end. Time grows with the rows and with the longest sequence.
    """
    sizes = np.asarray(lengths, np.int64)
    labels = np.zeros(len(scores), np.int64)
    if not len(scores):
        return labels
    # Longest first, so that the sequences still running at any step are a prefix.
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    firsts = (np.cumsum(sizes) - sizes)[order]
    running = np.searchsorted(-sizes[order], -np.arange(sizes.max())).tolist()
    between = transitions[:-1, :-1].astype(np.float64)

    # best[step][label, sequence]: numpy reduces fastest over a leading axis.
    best = [(scores[firsts] + transitions[-1, :-1]).T.astype(np.float64, order="C")]
    for step, count in enumerate(running[1:], 1):
        reached = (best[-1][:, None, :count] + between[:, :, None]).max(axis=0)
        reached += scores[firsts[:count] + step].T
        best.append(reached)

    into = transitions[:-1].astype(np.float64)
    following = np.full(len(order), len(between))
    for step in range(len(running) - 1, -1, -1):
        count = running[step]
        following[:count] = (best[step] + into[:, following[:count]]).argmax(axis=0)
        labels[firsts[:count] + step] = following[:count]
    return labels
