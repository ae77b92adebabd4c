"""The candidates of one query, laid side by side so that each signal is a few array operations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.profile import Profile
from claimscope.analyzers.space import DIMENSIONS, Space
from claimscope.analyzers.vectors import unit
from claimscope.models.stem_table import Floats
from claimscope.search_api.ranking.probe import Probe
from claimscope.stores.protocol import Candidate

Places = NDArray[np.intp]
# About this many passages are scored at a time, which keeps the work in the processor's cache.
_BLOCK = 1536


def inverse_frequencies(frequencies: NDArray[np.number], patents: int) -> Floats:
    return np.log1p((patents - frequencies + 0.5) / (frequencies + 0.5)).astype(np.float32)


@dataclass(frozen=True, slots=True)
class PassageScores:
    """A row for each element and a last one for the whole query; a column for each passage.

    `words` is the share of a row's idf that the passage has; `meaning` is a cosine.
    """

    words: Floats
    meaning: Floats


@dataclass(frozen=True, slots=True)
class Matches:
    """Every occurrence of a query stem in the pool, in text order."""

    stems: NDArray[np.integer]
    passages: Places
    # Whether the next match is the very next stem of the same passage.
    joins_next: NDArray[np.bool_]


class Pool:
    """Passages are numbered through the pool; patent i's start at `first_passages[i]`."""

    def __init__(
        self, probe: Probe, candidates: Sequence[Candidate], space: Space | None, idf: Floats
    ) -> None:
        self.probe = probe
        self.candidates = candidates
        self.space = space
        self.idf = idf
        self.profiles = [Profile.unpack(candidate.profile) for candidate in candidates]

    def extended(self, more: Sequence[Candidate]) -> "Pool":
        if not more:
            return self
        pool = Pool(self.probe, more, self.space, self.idf)
        pool.candidates = [*self.candidates, *more]
        pool.profiles = self.profiles + pool.profiles
        return pool

    def with_own_idf(self) -> "Pool":
        """For want of an index: rarity in all fields, averaged with rarity in the pool."""
        own = inverse_frequencies((self.key_places >= 0).sum(axis=0), len(self))
        return Pool(self.probe, self.candidates, self.space, (own + self.probe.general_idf) / 2)

    def __len__(self) -> int:
        return len(self.profiles)

    @cached_property
    def described(self) -> float:
        """The share of candidates that have a description."""
        return sum(len(p.stream) > p.first_description for p in self.profiles) / len(self)

    @cached_property
    def vectors(self) -> Floats:
        return unit(np.array([profile.vector for profile in self.profiles]))

    @cached_property
    def fitted_vectors(self) -> Floats:
        """Zero without a space. One that a writer has yet to fill in is worked out here."""
        vectors = np.zeros((len(self), DIMENSIONS), np.float32)
        if self.space:
            for row, candidate in zip(vectors, self.candidates, strict=True):
                stored = candidate.fitted_vector
                row[:] = self.space.project(candidate.profile) if stored is None else stored
        return unit(vectors)

    @cached_property
    def first_keys(self) -> Places:
        return np.cumsum([0, *(len(profile.stream.keys) for profile in self.profiles)])

    @cached_property
    def keys(self) -> NDArray[np.uint32]:
        return np.concatenate([profile.stream.keys for profile in self.profiles])

    @cached_property
    def key_counts(self) -> Floats:
        return np.concatenate([profile.counts for profile in self.profiles], dtype=np.float32)

    @cached_property
    def key_places(self) -> Places:
        """For each patent and query stem, the stem's place in `keys`, or -1."""
        wanted = self.probe.keys
        within = np.array([profile.stream.keys.searchsorted(wanted) for profile in self.profiles])
        places = within + self.first_keys[:-1, None]
        found = (places < self.first_keys[1:, None]) & (
            np.append(self.keys, np.uint32(0))[places] == wanted
        )
        return np.where(found, places, -1)

    @cached_property
    def frequencies(self) -> Floats:
        """For each patent and query stem, how often the patent has it."""
        return np.append(self.key_counts, np.float32(0))[self.key_places]

    @cached_property
    def lengths(self) -> Floats:
        return np.array([len(profile.stream.ids) for profile in self.profiles], np.float32)

    @cached_property
    def first_passages(self) -> Places:
        return np.cumsum([0, *(len(profile.stream) for profile in self.profiles)])

    @cached_property
    def passage_patents(self) -> Places:
        return np.repeat(np.arange(len(self)), np.diff(self.first_passages))

    @cached_property
    def passage_lengths(self) -> Places:
        ends = np.concatenate([profile.stream.offsets[1:] for profile in self.profiles])
        return ends - np.concatenate([profile.stream.offsets[:-1] for profile in self.profiles])

    @cached_property
    def matches(self) -> Matches:
        stem_of_key = np.full(len(self.keys) + 1, -1, np.int16)
        stem_of_key[self.key_places] = np.arange(len(self.probe.keys))
        firsts = self.first_keys.tolist()
        stems = np.concatenate(
            [
                stem_of_key[first:].take(p.stream.ids)
                for first, p in zip(firsts, self.profiles, strict=False)
            ]
        )
        positions = np.flatnonzero(stems >= 0)
        in_passage = np.diff(positions.searchsorted(np.cumsum(self.passage_lengths)), prepend=0)
        passages = np.repeat(np.arange(len(in_passage)), in_passage)
        joins_next = (np.diff(positions) == 1) & (np.diff(passages) == 0)
        return Matches(stems[positions], passages, joins_next)

    @cached_property
    def passage_scores(self) -> PassageScores:
        probe, matches = self.probe, self.matches
        wanted = (np.vstack([probe.counts > 0, np.sqrt(probe.totals)]) * self.idf).astype(
            np.float32
        )
        wanted /= np.maximum(wanted.sum(axis=1, keepdims=True), 1e-9)
        whole = unit(probe.vector[: probe.element_vectors.shape[1]])
        directions = np.column_stack([*probe.element_vectors, whole])
        firsts = self.first_passages
        scores = PassageScores(*np.empty((2, len(wanted), firsts[-1]), np.float32))
        cuts = np.unique([*firsts.searchsorted(range(0, firsts[-1], _BLOCK)), len(self)])
        for start, stop in pairwise(cuts.tolist()):
            first, end = firsts[start], firsts[stop]
            columns = slice(first, end)
            vectors = [profile.passage_vectors for profile in self.profiles[start:stop]]
            block = np.concatenate(vectors, dtype=np.float32)
            lengths = np.maximum(np.sqrt(np.vecdot(block, block)), 1)
            np.divide((block @ directions).T, lengths, out=scores.meaning[:, columns])
            inside = slice(*matches.passages.searchsorted([first, end]))
            present = np.zeros((len(block), len(self.idf)), np.float32)
            present[matches.passages[inside] - first, matches.stems[inside]] = 1
            scores.words[:, columns] = wanted @ present.T
        return scores

    def leads(self, place: int) -> Floats:
        """How promising each passage of one candidate is for each element. Equals tie."""
        own, scores = slice(*self.first_passages[place : place + 2]), self.passage_scores
        return (scores.words[:-1, own] + scores.meaning[:-1, own]).round(5)

    def best_of_patents(self, passage_scores: Floats) -> Floats:
        """The highest score among each patent's passages, which run along the last axis."""
        return np.maximum.reduceat(passage_scores, self.first_passages[:-1], axis=-1)
