"""The trained segmenter: the preamble's end, then where elements start, then their levels."""

from bisect import bisect_left
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from claimscope.analyzers.elements import Cut
from claimscope.analyzers.segment_boundaries import (
    boundary_rows,
    likely_starts,
    preamble_ends,
    preamble_rows,
)
from claimscope.analyzers.segment_levels import (
    attach,
    first_path,
    level_rows,
    main_transition,
    numbered_depth,
    openings,
)
from claimscope.analyzers.segment_lists import completed_lists
from claimscope.analyzers.segment_marks import MarkedClaim, possible_cuts
from claimscope.analyzers.segment_rules import body_cuts
from claimscope.analyzers.segment_shape import shape_of
from claimscope.models import weights
from claimscope.models.scorer import Scorer

# An element longer than this many tokens is cut at its likeliest place, on weaker evidence.
LONG_ELEMENT = 70
LONG_PREAMBLE = 50
WEAK_EVIDENCE = -4.0
_SHORTEST_PIECE = 8


class Segmenter(NamedTuple):
    preambles: Scorer
    boundaries: Scorer
    levels: Scorer

    def cuts(self, claim: MarkedClaim) -> list[Cut]:
        possible = possible_cuts(claim)
        if not possible:
            return []
        shape = shape_of(claim)
        edges = possible[:1] if claim.opening else self._preamble_ends(claim, shape, possible)
        likely = likely_starts(claim, shape, possible)
        cuts: list[Cut] = []
        for start, end in pairwise([*edges, len(claim.text.words)]):
            if later := [token for token in likely if start < token < end]:
                rows = boundary_rows(claim, shape, later, body_cuts(claim, [start, *later]))
                later = _chosen(
                    list(zip(self.boundaries.scores(rows), later, strict=True)), start, end
                )
            cuts += self.levelled(
                claim, shape, completed_lists(claim.text, shape, [start, *later], end)
            )
        return cuts

    def _preamble_ends(self, claim: MarkedClaim, shape: str, possible: list[int]) -> list[int]:
        """A long preamble recites limitations, so it is also cut earlier."""
        ends = preamble_ends(shape, possible)
        rows = preamble_rows(claim, shape, ends)
        size, limit = len(claim.text.words), claim.text.body + LONG_PREAMBLE
        scored = list(zip(self.preambles.scores(rows), [size, *ends], strict=True))
        best = max(scored)[1]
        early = [option for option in scored if option[1] <= limit] if best > limit else []
        chosen = [max(early)[1], best] if early else [best]
        return [token for token in chosen if token < size]

    def levelled(self, claim: MarkedClaim, shape: str, starts: list[int]) -> list[Cut]:
        """Each element goes under the one before it or an ancestor of that, so spans nest."""
        dependent = claim.opening is not None
        cuts = [Cut(start, 1 + dependent) for start in starts[:1]]
        if len(starts) < 2:
            return cuts
        found = openings(claim, shape, starts)
        path, main = first_path(found), main_transition(claim, shape, found)
        for place, start in enumerate(starts[1:], 2):
            certain = 1 if place == main else numbered_depth(found, path)
            depth = certain or self.levels.best(level_rows(found, path, dependent)) + 1
            attach(found, path, depth)
            cuts.append(Cut(start, depth + dependent))
        return cuts

    def save(self, folder: Path) -> None:
        for name, scorer in self._asdict().items():
            scorer.save(folder, name)

    @classmethod
    def load(cls, folder: Path) -> "Segmenter":
        return cls(*(Scorer.load(folder, name) for name in cls._fields))


def _chosen(scored: list[tuple[float, int]], start: int, end: int) -> list[int]:
    chosen = [token for score, token in scored if score > 0]
    if end - start <= LONG_ELEMENT:
        return chosen
    edges = [start, *chosen, end]
    for score, token in sorted(scored, reverse=True):
        if WEAK_EVIDENCE < score <= 0:
            place = bisect_left(edges, token)
            left, right = token - edges[place - 1], edges[place] - token
            if left + right > LONG_ELEMENT and min(left, right) >= _SHORTEST_PIECE:
                edges.insert(place, token)
    return edges[1:-1]


@cache
def shipped_segmenter() -> Segmenter:
    return Segmenter.load(weights.folder("segmenter"))
