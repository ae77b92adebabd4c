"""Viterbi decoding over whole sections, each of which a patent has at most once."""

import numpy as np
from numpy.typing import NDArray

FLAT = ("other", "title", "abstract_heading", "claims_heading")
WITH_POSITIONS = ("abstract", "description", "claims")
LABELS = (*FLAT, *(f"{section}_{place}" for section in WITH_POSITIONS for place in "BMES"))
SECTION_OF = (*FLAT, *(section for section in WITH_POSITIONS for _ in "BMES"))

_ABSTRACT = ("abstract_heading", "title", "abstract", "other")
_DESCRIPTION = ("description", "other")
_CLAIMS = ("claims_heading", "claims", "other")
_FRONT = ("other", "title", "other")
# Any part of an order may be missing.
ORDERS = (
    (*_FRONT, *_ABSTRACT, "title", *_DESCRIPTION, *_CLAIMS),
    (*_FRONT, *_ABSTRACT, *_CLAIMS, *_DESCRIPTION),
    (*_FRONT, *_DESCRIPTION, *_CLAIMS, *_ABSTRACT),
)

Labels = NDArray[np.int64]
Scores = NDArray[np.float64]


def labels_of(section: str, length: int) -> Labels:
    first = SECTION_OF.index(section)
    if section in FLAT:
        return np.full(length, first)
    return np.array([first + 3] if length == 1 else [first, *[first + 1] * (length - 2), first + 2])


def best_labels(scores: Scores) -> Labels:
    """`scores` has a row for each sentence and a column for each of LABELS."""
    sums = np.vstack([np.zeros(len(LABELS)), np.cumsum(scores, axis=0)])
    empty = np.concatenate([[0.0], np.full(len(scores), -np.inf)])
    # For each beginning of an order and each n: its best score on the first n sentences, and
    # where its last section then starts.
    steps: dict[tuple[str, ...], tuple[Scores, Labels]] = {(): (empty, np.arange(len(empty)))}
    for order in ORDERS:
        for length in range(1, len(order) + 1):
            if order[:length] not in steps:
                reached = steps[order[: length - 1]][0]
                steps[order[:length]] = _extended(reached, order[length - 1], scores, sums)
    best = max(ORDERS, key=lambda order: steps[order][0][-1])
    labels, end = np.empty(len(scores), np.int64), len(scores)
    for length in range(len(best), 0, -1):
        start = int(steps[best[:length]][1][end])
        if start < end:
            labels[start:end] = labels_of(best[length - 1], end - start)
        end = start
    return labels


def _extended(reached: Scores, section: str, scores: Scores, sums: Scores) -> tuple[Scores, Labels]:
    first = SECTION_OF.index(section)
    begin, middle, end, single = [first] * 4 if section in FLAT else range(first, first + 4)
    places = np.arange(len(reached))
    openings = reached[:-1] + scores[:, begin] - sums[1:, middle]
    best_opening = np.maximum.accumulate(openings)
    opened_at = np.maximum.accumulate(np.where(openings == best_opening, places[:-1], 0))
    totals, starts = reached.copy(), places.copy()
    for length, total, start in (
        (1, reached[:-1] + scores[:, single], places[:-1]),
        (2, best_opening[:-1] + sums[1:-1, middle] + scores[1:, end], opened_at[:-1]),
    ):
        better = total > totals[length:]
        totals[length:][better] = total[better]
        starts[length:][better] = start[better]
    return totals, starts
