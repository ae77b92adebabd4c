"""Trains the segmenter's scorers on gold and model-labelled claims."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from claimscope.analyzers.segment_boundaries import (
    boundary_rows,
    likely_starts,
    preamble_ends,
    preamble_rows,
)
from claimscope.analyzers.segment_levels import attach, first_path, level_rows, openings
from claimscope.analyzers.segment_marks import possible_cuts
from claimscope.analyzers.segment_rules import body_cuts
from claimscope.analyzers.segment_shape import shape_of
from claimscope.analyzers.segmenter import Segmenter
from claimscope.evaluation.claim_sets import LabelledClaim, requirement_level
from claimscope.models.scorer import Row, Vocabulary, encode, vocabulary_of
from claimscope.models.scorer_network import ScorerNetwork
from claimscope.training.device import seeded_device


@dataclass(frozen=True, slots=True)
class Recipe:
    members: int = 8
    width: int = 16
    dropout: float = 0.2
    epochs: int = 6
    batches: int = 24
    rate: float = 0.01
    decay: float = 1.5
    # A feature value is kept if this many patents have it.
    min_patents: int = 3
    # The gold claims are few, and set the conventions.
    gold_weight: float = 2.0


RECIPE = Recipe()


class Choice(NamedTuple):
    """Which of `rows` is right. A lone row is a yes (0) or no (1) question."""

    patent: str
    is_gold: bool
    rows: list[Row]
    answer: int


class Examples(NamedTuple):
    preambles: list[Choice]
    boundaries: list[Choice]
    levels: list[Choice]


def examples_of(labelled: LabelledClaim) -> Examples:
    claim = labelled.marked()
    shape, dependent = shape_of(claim), claim.opening is not None
    token_at = {start: token for token, start in enumerate(claim.text.starts)}
    levels = {
        token_at[span.start]: requirement_level(span)
        for span in labelled.spans
        if span.label.startswith("REQT") and span.start in token_at
    }
    found, source = Examples([], [], []), (labelled.patent, labelled.is_gold)
    possible = possible_cuts(claim)
    starts = [token for token in possible if token in levels]
    if possible and not dependent:
        ends = preamble_ends(shape, possible)
        if ends and (not starts or starts[0] in ends):
            answer = ends.index(starts[0]) + 1 if starts else 0
            found.preambles.append(Choice(*source, preamble_rows(claim, shape, ends), answer))
    if not starts:
        return found
    later = [token for token in likely_starts(claim, shape, possible) if token > starts[0]]
    rows = boundary_rows(claim, shape, later, body_cuts(claim, [starts[0], *later]))
    for token, row in zip(later, rows, strict=True):
        found.boundaries.append(Choice(*source, [row], token not in levels))
    described = openings(claim, shape, starts)
    path = first_path(described)
    for start in starts[1:]:
        rows = level_rows(described, path, dependent)
        depth = max(1, min(levels[start] - dependent, len(rows)))
        found.levels.append(Choice(*source, rows, depth - 1))
        attach(described, path, depth)
    return found


def fit_segmenter(examples: Sequence[Examples], seed: int, recipe: Recipe = RECIPE) -> Segmenter:
    questions = (list(chain.from_iterable(choices)) for choices in zip(*examples, strict=True))
    return Segmenter(*(fit_network(choices, seed, recipe).as_scorer() for choices in questions))


def fit_network(choices: Sequence[Choice], seed: int, recipe: Recipe = RECIPE) -> ScorerNetwork:
    device = seeded_device(seed)
    vocabulary = _vocabulary(choices, recipe.min_patents)
    network = ScorerNetwork(vocabulary, recipe.members, recipe.width, recipe.dropout).to(device)
    ids = torch.from_numpy(encode(vocabulary, [r for c in choices for r in c.rows])).to(device)
    counts = torch.tensor([len(choice.rows) for choice in choices], device=device)
    answers = torch.tensor([int(choice.answer) for choice in choices], device=device)
    weights = torch.tensor([recipe.gold_weight if c.is_gold else 1 for c in choices], device=device)
    firsts, slots = (
        counts.cumsum(0) - counts,
        torch.arange(max(2, int(counts.max())), device=device),
    )

    def loss(batch: Tensor) -> Tensor:
        is_row = slots < counts[batch, None]
        # The "no" of a lone row scores 0; any other empty slot cannot be chosen.
        is_no = (slots == 1) & (counts[batch, None] == 1)
        scores = torch.where(is_no, 0.0, -1e4)[..., None].repeat(1, 1, recipe.members)
        scores[is_row] = network(ids[(firsts[batch, None] + slots)[is_row]])
        wanted = answers[batch, None].expand(-1, recipe.members)
        losses = functional.cross_entropy(scores, wanted, reduction="none")
        return (losses.sum(dim=1) * weights[batch]).mean()

    _optimise(network, loss, len(choices), recipe)
    return network.eval()


def _vocabulary(choices: Sequence[Choice], min_patents: int) -> Vocabulary:
    patents = [choice.patent for choice in choices for _ in choice.rows]
    values = []
    for column in zip(*(row for choice in choices for row in choice.rows), strict=True):
        counts = Counter(value for value, _ in dict.fromkeys(zip(column, patents, strict=True)))
        values.append([value for value, count in counts.items() if count >= min_patents])
    return vocabulary_of(values)


def _optimise(
    network: ScorerNetwork, loss: Callable[[Tensor], Tensor], size: int, recipe: Recipe
) -> None:
    optimiser = torch.optim.AdamW(
        network.parameters(), recipe.rate, weight_decay=recipe.decay, fused=True
    )
    steps = recipe.epochs * recipe.batches
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, steps)
    for _ in range(recipe.epochs):
        for batch in torch.randperm(size, device=network.output.device).chunk(recipe.batches):
            optimiser.zero_grad()
            loss(batch).backward()
            optimiser.step()
            schedule.step()
