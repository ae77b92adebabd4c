"""A vector and an idf for each stem: the shipped encoder, or a fitted one."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from claimscope.models.arrays import mapped_array, save_arrays

Floats = NDArray[np.float32]
_ARRAYS = ("keys", "vectors", "columns")


@dataclass(frozen=True)
class StemTable:
    """`keys` are sorted stem keys. `columns` holds each int8 row's scale, then the stems' idf."""

    keys: NDArray[np.uint32]
    vectors: NDArray[np.int8]
    columns: Floats

    @classmethod
    def quantize(cls, keys: NDArray[np.uint32], vectors: Floats, idf: Floats) -> "StemTable":
        scales = np.maximum(np.abs(vectors).max(axis=1), 1e-12) / 127
        rows = np.rint(vectors / scales[:, None]).astype(np.int8)
        return cls(keys, rows, np.stack([scales, idf]).astype(np.float32))

    @property
    def idf(self) -> Floats:
        return self.columns[1]

    def rows(self, places: NDArray[np.intp]) -> Floats:
        return self.vectors[places] * self.columns[0][places, None]

    def save(self, folder: Path) -> None:
        save_arrays(folder, {name: getattr(self, name) for name in _ARRAYS})

    @classmethod
    def load(cls, folder: Path) -> "StemTable":
        return cls(*(mapped_array(folder, name) for name in _ARRAYS))

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        for name in _ARRAYS:
            np.save(buffer, getattr(self, name))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, packed: bytes) -> "StemTable":
        buffer = io.BytesIO(packed)
        return cls(*(np.load(buffer) for _ in _ARRAYS))
