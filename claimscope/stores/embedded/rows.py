"""What a search scans of every patent, as one array. A patent's id is its place in the array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from claimscope.dates import IN_ORDER, bounds
from claimscope.stores.protocol import FITTED_DIMENSIONS, MAX_NUMBER_LENGTH, Write

Rows = NDArray[Any]
Mask = NDArray[np.bool_]
Ids = NDArray[np.intp]

# Rows are saved in blocks: a cold start reads few values, and a write changes few bytes.
BLOCK_ROWS = 128


def row_type(dimensions: int) -> np.dtype[Any]:
    return np.dtype(
        [
            ("number", f"S{MAX_NUMBER_LENGTH}"),
            ("live", "?"),
            *((field, "<i4", 2) for field in IN_ORDER),
            ("vector", "i1", (dimensions,)),
            ("fitted_vector", "i1", (FITTED_DIMENSIONS,)),
        ]
    )


def row_of(write: Write) -> tuple[object, ...]:
    patent = write.enriched.patent
    fitted = 0 if write.fitted_vector is None else write.fitted_vector
    dates = (bounds(patent, field) for field in IN_ORDER)
    return patent.publication_number, True, *dates, write.enriched.vector, fitted


def best(rows: Rows, ids: Ids, scores: NDArray[Any], k: int) -> Ids:
    """The `k` ids of highest score. Ties go by number, as ids depend on the index's history."""
    if len(ids) > k:
        kept = scores >= np.partition(scores, -k)[-k]
        ids, scores = ids[kept], scores[kept]
    return ids[np.lexsort((rows["number"][ids], -scores))[:k]]


def within(mask: Mask, ids: Ids) -> Mask:
    """Which ids the mask holds. Tantivy may know ids past its end, which are not committed yet."""
    held = ids < len(mask)
    held[held] = mask[ids[held]]
    return held
