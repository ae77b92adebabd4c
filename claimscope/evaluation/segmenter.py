"""The segmenter in use, beside the rules."""

from collections.abc import Callable, Sequence

from claimscope.analyzers.elements import Cut, segments, spans_of
from claimscope.analyzers.segment_marks import MarkedClaim, possible_cuts
from claimscope.analyzers.segment_rules import rule_cuts
from claimscope.analyzers.segment_technical import technical_spans
from claimscope.analyzers.segmenter import shipped_segmenter
from claimscope.evaluation.claim_sets import LabelledClaim
from claimscope.evaluation.figures import Figure
from claimscope.evaluation.segment_metric import Score, patent_score
from claimscope.records import Span

THESIS = Score(0.76, 0.72, 0.74)


def spans_by(
    cuts: Callable[[MarkedClaim], list[Cut]],
    claims: Sequence[LabelledClaim],
    technical: bool = False,
) -> list[list[Span]]:
    view = technical_spans if technical else spans_of
    marked = (claim.marked() for claim in claims)
    return [view(claim, segments(claim, cuts(claim))) for claim in marked]


def baseline_spans(claims: Sequence[LabelledClaim], technical: bool = False) -> list[list[Span]]:
    return spans_by(lambda claim: rule_cuts(claim, possible_cuts(claim)), claims, technical)


def score_figures(
    name: str, ours: Score, baseline: Score, published: Score | None = None
) -> list[Figure]:
    return [
        Figure(f"{name}: {measure}", ours[n], baseline[n], published[n] if published else None)
        for n, measure in enumerate(("precision", "recall", "F1"))
    ]


def shipped_figures(gold: Sequence[LabelledClaim], test: Sequence[LabelledClaim]) -> list[Figure]:
    """On the model-labelled test claims, and the technical view on the gold claims."""
    cuts = shipped_segmenter().cuts
    ours, baseline = (patent_score(test, s) for s in (spans_by(cuts, test), baseline_spans(test)))
    views = (spans_by(cuts, gold, True), baseline_spans(gold, True))
    technical = (patent_score(gold, spans, technical=True).f1 for spans in views)
    return [
        *score_figures("model-labelled test claims", ours, baseline),
        Figure("gold, technical view (claims seen in training): F1", *technical),
    ]
