"""All that ranking needs of a candidate, in one value that a store fetches without parsing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.enriched import Int8s
from claimscope.analyzers.stream import Stream, stem_keys
from claimscope.analyzers.vectors import quantize, unit
from claimscope.models.stem_table import Floats
from claimscope.numbers import without_kind
from claimscope.records import Patent

TDV_LINKS = 128
# Title and abstract come before the claims' elements in a profile's stream.
FIRST_CLAIM_PASSAGE = 2
# The whole text; title, abstract and claims; title and abstract.
_VIEW_WEIGHTS = np.array([1, 0.6, 0.2], np.float32)


def views(passages: int, first_description: int) -> Floats:
    """For each view of a patent, which of its passages belong to it."""
    stops = np.array([passages, first_description, FIRST_CLAIM_PASSAGE])
    return (np.arange(passages) < stops[:, None]).astype(np.float32)


def patent_vector(view_vectors: Floats) -> Int8s:
    """Leans towards what is claimed, which a long description would drown."""
    return quantize(_VIEW_WEIGHTS @ unit(view_vectors))


@dataclass(frozen=True, slots=True)
class Links:
    """A TDV of unit length: sorted link keys and their signed weights."""

    keys: NDArray[np.uint32]
    weights: Floats

    @classmethod
    def summing(cls, tdvs: Sequence[Mapping[str, float]]) -> "Links":
        all_keys = stem_keys(link for tdv in tdvs for link in tdv)
        keys, places = np.unique(all_keys, return_inverse=True)
        sums = np.bincount(places, [w for tdv in tdvs for w in tdv.values()], len(keys))
        kept = np.sort(np.argsort(-np.abs(sums), kind="stable")[:TDV_LINKS])
        weights = sums[kept] / max(float(np.linalg.norm(sums[kept])), 1e-9)
        return cls(keys[kept], weights.astype(np.float32))


class _Packed(msgspec.Struct, array_like=True):
    facts: Patent
    cited: str
    first_description: int
    keys: memoryview
    counts: memoryview
    ids: memoryview
    offsets: memoryview
    vector: memoryview
    passage_vectors: memoryview
    link_keys: memoryview
    link_weights: memoryview


_decoder = msgspec.msgpack.Decoder(_Packed)


@dataclass(frozen=True, slots=True)
class Profile:
    """`facts` is the record without its long texts and citations.

    `cited` has the cited numbers without kind codes, with spaces between them. `counts` has the
    frequency of each of the stream's keys.
    """

    facts: Patent
    cited: str
    first_description: int
    stream: Stream
    counts: NDArray[np.integer]
    vector: Int8s
    passage_vectors: Int8s
    links: Links

    @classmethod
    def of(
        cls,
        patent: Patent,
        first_description: int,
        stream: Stream,
        vectors: tuple[Int8s, Int8s],
        links: Links,
    ) -> "Profile":
        facts = replace(
            patent, abstract="", description=[], paragraph_numbers=[], claims=[], citations=[]
        )
        cited = dict.fromkeys(without_kind(c.publication_number) for c in patent.citations)
        passage_vectors, vector = vectors
        return cls(
            facts,
            " ".join(cited),
            first_description,
            stream,
            stream.counts(),
            vector,
            passage_vectors,
            links,
        )

    def pack(self) -> bytes:
        def raw(array: NDArray[np.number], dtype: str) -> memoryview:
            return memoryview(array.astype(dtype).tobytes())

        packed = _Packed(
            self.facts,
            self.cited,
            self.first_description,
            raw(self.stream.keys, "<u4"),
            raw(np.minimum(self.counts, 0xFFFF), "<u2"),
            raw(self.stream.ids, _id_type(len(self.stream.keys))),
            raw(self.stream.offsets, "<i4"),
            raw(self.vector, "i1"),
            raw(self.passage_vectors, "i1"),
            raw(self.links.keys, "<u4"),
            raw(self.links.weights, "<f4"),
        )
        return msgspec.msgpack.encode(packed)

    @classmethod
    def unpack(cls, profile: bytes) -> "Profile":
        packed = _decoder.decode(profile)
        keys = np.frombuffer(packed.keys, "<u4")
        offsets = np.frombuffer(packed.offsets, "<i4")
        return cls(
            packed.facts,
            packed.cited,
            packed.first_description,
            Stream(keys, np.frombuffer(packed.ids, _id_type(len(keys))), offsets),
            np.frombuffer(packed.counts, "<u2"),
            np.frombuffer(packed.vector, "i1"),
            np.frombuffer(packed.passage_vectors, "i1").reshape(len(offsets) - 1, -1),
            Links(
                np.frombuffer(packed.link_keys, "<u4"), np.frombuffer(packed.link_weights, "<f4")
            ),
        )


def _id_type(keys: int) -> str:
    return "<u2" if keys <= 0x10000 else "<u4"
