"""The references that, alone or together, cover a claim best."""

from itertools import combinations

import numpy as np

from claimscope.records import Combination, Hit
from claimscope.search_api.limits import DISCLOSED

BEST = 5


def best_combinations(references: list[Hit], size: int) -> list[Combination]:
    """Singles come by how many elements they cover, larger sets by their weakest element.

    A set counts only if each member covers an element that the others lack. Ties go to the
    higher mean strength, then to the earlier references.
    """
    if len(references) < size or not references[0].evidence:
        return []
    scores = np.array([[cell.score for cell in hit.evidence] for hit in references])
    sets = np.array(list(combinations(range(len(references)), size)))
    met = (scores >= DISCLOSED)[sets]
    met_by_one = met.sum(axis=1, keepdims=True, dtype=np.uint8) == 1
    sets = sets[(met & met_by_one).any(axis=2).all(axis=1)]
    joint = scores[sets].max(axis=1)
    weakest, covered = joint.min(axis=1), (joint >= DISCLOSED).sum(axis=1)
    first, second = (covered, weakest) if size == 1 else (weakest, covered)
    order = np.lexsort((-joint.mean(axis=1), -second, -first))
    return [
        Combination(
            [references[member].publication_number for member in sets[row]],
            float(weakest[row]),
            int(covered[row]),
        )
        for row in order[:BEST]
    ]
