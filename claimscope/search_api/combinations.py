"""The references that, alone or together, cover a claim best."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from claimscope.records import Combination, Hit
from claimscope.search_api.limits import DISCLOSED

BEST = 5
CELLS_AT_A_TIME = 100_000


def best_combinations(references: list[Hit], size: int) -> list[Combination]:
    """Singles come by how many elements they cover, larger sets by their weakest element.

    A set counts only if each member covers an element that the others lack. Ties go to the
    higher mean strength, then to the earlier references.
    """
    if len(references) < size or not references[0].evidence:
        return []
    scores = np.array([[cell.score for cell in hit.evidence] for hit in references])
    sets = np.array(list(combinations(range(len(references)), size)))
    batches = np.array_split(sets, len(sets) * scores.shape[1] // CELLS_AT_A_TIME + 1)
    leaders = np.concatenate([_best_of(batch, scores) for batch in batches])
    best = _best_of(leaders, scores)
    return [
        Combination(
            [references[member].publication_number for member in members],
            float(joint.min()),
            int((joint >= DISCLOSED).sum()),
        )
        for members, joint in zip(best, scores[best].max(axis=1), strict=True)
    ]


def _best_of(sets: NDArray[np.intp], scores: NDArray[np.float64]) -> NDArray[np.intp]:
    met = (scores >= DISCLOSED)[sets]
    met_by_one = met.sum(axis=1, keepdims=True, dtype=np.uint8) == 1
    sets = sets[(met & met_by_one).any(axis=2).all(axis=1)]
    joint = scores[sets].max(axis=1)
    weakest, covered = joint.min(axis=1), (joint >= DISCLOSED).sum(axis=1)
    first, second = (covered, weakest) if sets.shape[1] == 1 else (weakest, covered)
    return sets[np.lexsort((-joint.mean(axis=1), -second, -first))[:BEST]]
