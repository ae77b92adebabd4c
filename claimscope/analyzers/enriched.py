"""A patent with everything that the analyzers add to it: what a store keeps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from claimscope.records import Analysis, Passage, Patent

Int8s = NDArray[np.int8]


@dataclass(frozen=True, slots=True)
class EnrichedPatent:
    """Vectors are int8 directions, compared by cosine; one with no words behind it is zero.

    `passages` are the title, the abstract, each claim's `limitations` (or the whole claim, if it
    was not analysed), then the description; `passage_vectors` has a row for each. `tdvs` has an
    item for each limitation: signed weights by link name.

    `profile` is all that ranking needs of a candidate, packed by `analyzers.profile`. It holds
    the passage vectors too, so a store need not keep those apart to rank.
    """

    patent: Patent
    analysis: Analysis
    passages: list[Passage]
    passage_vectors: Int8s
    tdvs: list[dict[str, float]]
    vector: Int8s
    stems: str
    profile: bytes
