"""A latent semantic space fitted to an index's own patents. It adds to the shipped vectors."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.enriched import Int8s
from claimscope.analyzers.profile import Profile, patent_vector, views
from claimscope.analyzers.stream import look_up
from claimscope.models.stem_table import Floats, StemTable
from claimscope.runtime import usable_cores

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Bag = tuple[NDArray[np.uint32], NDArray[np.integer]]

DIMENSIONS = 256
MAX_STEMS = 30_000
IDF_POWER = 0.7
_PARTS = 4


@dataclass(frozen=True)
class Space:
    table: StemTable

    @classmethod
    def fit(cls, profiles: Sequence[bytes]) -> "Space":
        bags = [(p.stream.keys, p.counts) for p in map(Profile.unpack, profiles)]
        keys, idf = vocabulary(bags, MAX_STEMS)
        axes, strengths = latent_axes(root_counts(bags, keys), idf)
        # Leaning on the strong axes smooths over wording, which finds more of the cited art.
        vectors = axes * np.sqrt(strengths) * idf[:, None] ** IDF_POWER
        return cls(StemTable.quantize(keys, vectors, idf))

    def project(self, profile: bytes) -> Int8s:
        unpacked = Profile.unpack(profile)
        stream = unpacked.stream
        counts = stream.weighted_counts(views(len(stream), unpacked.first_description))
        return patent_vector(self.vector(stream.keys, counts))

    def vector(self, keys: NDArray[np.uint32], counts: Floats) -> Floats:
        places = look_up(self.table.keys, keys)
        known = places >= 0
        return np.sqrt(counts[..., known]) @ self.table.rows(places[known])

    def to_bytes(self) -> bytes:
        return self.table.to_bytes()

    @classmethod
    def from_bytes(cls, packed: bytes) -> "Space":
        return cls(StemTable.from_bytes(packed))


def vocabulary(bags: Sequence[Bag], size: int) -> tuple[NDArray[np.uint32], Floats]:
    """The commonest stems that two or more patents share, and their idf."""
    keys, frequencies = np.unique(np.concatenate([keys for keys, _ in bags]), return_counts=True)
    commonest = np.argsort(-frequencies, kind="stable")[:size]
    kept = np.sort(commonest[frequencies[commonest] > 1])
    return keys[kept], np.log((len(bags) + 1) / frequencies[kept], dtype=np.float32)


def root_counts(bags: Sequence[Bag], keys: NDArray[np.uint32]) -> "csr_array":
    """A row for each bag, a column for each key."""
    from scipy.sparse import csr_array

    columns = look_up(keys, np.concatenate([keys for keys, _ in bags]))
    counts = np.concatenate([counts for _, counts in bags])
    rows = np.repeat(np.arange(len(bags), dtype=np.int32), [len(keys) for keys, _ in bags])
    kept = (columns >= 0) & (counts > 0)
    values = np.sqrt(counts[kept], dtype=np.float32)
    return csr_array((values, (rows[kept], columns[kept])), shape=(len(bags), len(keys)))


def latent_axes(counts: "csr_array", idf: Floats) -> tuple[Floats, Floats]:
    """Right singular vectors (columns) and singular values of the normalised tf-idf matrix.

    By seeded subspace iteration on the patents' side, which is the smaller. Axes beyond the
    matrix's rank are zero.
    """
    weighted = counts.multiply(idf**IDF_POWER).tocsr()
    lengths = np.sqrt(weighted.multiply(weighted).sum(axis=1))
    matrix = weighted.multiply(1 / np.maximum(lengths, 1e-9)[:, None]).tocsr()
    shape = (matrix.shape[0], DIMENSIONS + 16)
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(3):
        basis = np.linalg.qr(_by_columns(lambda part: matrix @ (matrix.T @ part), basis))[0]
    reduced = _by_columns(lambda part: matrix.T @ part, basis)
    squares, rotation = np.linalg.eigh((reduced.T @ reduced).astype(np.float64))
    strongest = np.argsort(-squares)[: min(DIMENSIONS, int((squares > 1e-4).sum()))]
    strengths = np.zeros(DIMENSIONS, np.float32)
    strengths[: len(strongest)] = np.sqrt(squares[strongest])
    axes = np.zeros((len(idf), DIMENSIONS), np.float32)
    axes[:, : len(strongest)] = reduced @ (rotation[:, strongest] / np.sqrt(squares[strongest]))
    return axes, strengths


def _by_columns(product: Callable[[Floats], Floats], basis: Floats) -> Floats:
    """scipy's sparse products use one core each."""
    with ThreadPoolExecutor(usable_cores()) as threads:
        return np.hstack(list(threads.map(product, np.array_split(basis, _PARTS, axis=1))))
