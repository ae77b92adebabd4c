"""A query in the form that signals compare with profiles."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.encoders import Encoder, shipped_encoder
from claimscope.analyzers.profile import Links
from claimscope.analyzers.space import Space
from claimscope.analyzers.stream import Stream, look_up, stem_keys
from claimscope.analyzers.tdv import element_tdvs
from claimscope.analyzers.vectors import unit
from claimscope.analyzers.words import stems
from claimscope.models.stem_table import Floats
from claimscope.search_api.subject import Subject

# A longer query is scored on its most telling stems.
MAX_STEMS = 512
REQUIRED_WEIGHT = 2.0


class Probe:
    """Stems are in the order of `keys`. `counts` has a row of stem counts for each element."""

    def __init__(self, subject: Subject, encoder: Encoder, space: Space | None) -> None:
        self.subject = subject
        texts = [element.text for element in subject.elements]
        stemmed = [stems(text) for text in texts]
        stream = Stream.of_stems(stemmed)
        weights = np.array([e.weight for e in subject.elements], np.float64)
        required = np.array([e.required for e in subject.elements])
        weights = np.where(required, REQUIRED_WEIGHT * np.maximum(weights, 1), weights)
        self.element_weights: Floats = (weights / weights.mean()).astype(np.float32)

        counts = stream.count_matrix(0, len(stream))[1]
        totals = self.element_weights @ counts
        general_idf = shipped_encoder().idf(stream.keys)
        kept = np.sort(np.argsort(-totals * general_idf, kind="stable")[:MAX_STEMS])
        self.keys, self.counts = stream.keys[kept], counts[:, kept]
        self.totals: Floats = totals[kept]
        self.general_idf: Floats = general_idf[kept]
        every_stem = list(dict.fromkeys(chain.from_iterable(stemmed)))
        self._places = dict(zip(every_stem, self._places_of(every_stem), strict=True))
        self.stems = sorted(
            (s for s in every_stem if self._places[s] >= 0), key=self._places.__getitem__
        )

        element_vectors, vector = encoder.encode(texts, stream, self.element_weights)
        self.element_vectors, self.vector = unit(element_vectors), unit(vector)
        fitted = space.vector(stream.keys, totals) if space else None
        self.fitted_vector = unit(fitted) if fitted is not None and fitted.any() else None

    @cached_property
    def links(self) -> Links:
        return Links.summing(element_tdvs([element.text for element in self.subject.elements]))

    @cached_property
    def stem_novelty(self) -> Floats:
        """From 0 to 1."""
        novelty = np.zeros(len(self.keys), np.float32)
        for keyword in self.subject.novelty:
            for place in (self._places.get(stem, -1) for stem in stems(keyword.term)):
                if place >= 0:
                    novelty[place] = max(novelty[place], keyword.score)
        return novelty / max(float(novelty.max()), 1e-9)

    @cached_property
    def pairs(self) -> "Pairs":
        terms = (
            [self._places.get(stem, -1) for stem in stems(term)] for term in self.subject.terms
        )
        adjacent = chain.from_iterable(map(pairwise, terms))
        codes = [a * len(self.keys) + b for a, b in adjacent if a >= 0 and b >= 0]
        return Pairs(*np.unique(np.array(codes, np.uint32), return_counts=True))

    def _places_of(self, words: list[str]) -> list[int]:
        return look_up(self.keys, stem_keys(words)).tolist()


@dataclass(frozen=True, slots=True)
class Pairs:
    """Stems that follow one another in the query's terms, coded as first * len(keys) + second."""

    codes: NDArray[np.uint32]
    counts: NDArray[np.intp]
