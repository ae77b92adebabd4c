"""Directions, as floats for arithmetic and as int8 for storage."""

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.enriched import Int8s
from claimscope.models.stem_table import Floats


def unit(vectors: NDArray[np.number]) -> Floats:
    """Rows of length 1. A zero row stays zero."""
    floats = vectors.astype(np.float32, copy=False)
    lengths = np.sqrt(np.einsum("...i,...i->...", floats, floats))
    return floats / np.maximum(lengths, 1e-20)[..., None]


def quantize(vectors: Floats) -> Int8s:
    peaks = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-20)
    return np.rint(vectors / peaks * 127).astype(np.int8)
