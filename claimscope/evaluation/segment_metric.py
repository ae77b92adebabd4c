"""The thesis's metric for claim segmentation (4.1.4)."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from claimscope.analyzers.conll import label_stacks
from claimscope.analyzers.tokens import TOKEN
from claimscope.evaluation.claim_sets import LabelledClaim
from claimscope.records import Span

# The gold claims come tokenized, with spaces between the tokens.
_GOLD_TOKEN = re.compile(r"\S+")


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def weighted_score(gold: Sequence[str], predicted: Sequence[str]) -> Score:
    """Each class's precision and recall, weighted by its share of the gold tokens."""
    gold_totals, predicted_totals = Counter(gold), Counter(predicted)
    hits = Counter(label for label, guess in zip(gold, predicted, strict=True) if label == guess)
    precision = sum(n / predicted_totals[c] * gold_totals[c] for c, n in hits.items()) / len(gold)
    recall = hits.total() / len(gold)
    return Score(precision, recall, 2 * precision * recall / (precision + recall) if hits else 0.0)


def patent_score(
    claims: Sequence[LabelledClaim], predicted: Sequence[list[Span]], technical: bool = False
) -> Score:
    """The mean over patents. A token's class is its whole stack of labels with their positions."""
    classes: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for claim, spans in zip(claims, predicted, strict=True):
        tokens = list((_GOLD_TOKEN if claim.is_gold else TOKEN).finditer(claim.text))
        starts, ends = [token.start() for token in tokens], [token.end() for token in tokens]
        views = (claim.technical if technical else claim.spans, spans)
        for found, view in zip(classes[claim.patent], views, strict=True):
            found.extend(map("|".join, label_stacks(starts, ends, view)))
    scores = (weighted_score(*pair) for pair in classes.values())
    return Score(*map(fmean, zip(*scores, strict=True)))
