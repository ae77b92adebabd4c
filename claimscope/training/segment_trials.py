"""Figures that need training: cross-validation on the gold patents, and the thesis's ablation."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from claimscope.evaluation.claim_sets import LabelledClaim
from claimscope.evaluation.figures import Figure
from claimscope.evaluation.segment_metric import patent_score
from claimscope.evaluation.segmenter import THESIS, baseline_spans, score_figures, spans_by
from claimscope.records import Span
from claimscope.training.segment_attributes import Attribute
from claimscope.training.segment_thesis import Design, thesis_spans
from claimscope.training.segmenter import examples_of, fit_segmenter

Claims = Sequence[LabelledClaim]
FOLDS = 4
_ALL: tuple[Attribute, ...] = ("Morpho", "POS", "W2V", "TDV")
# With the F1 of the thesis's tables 4.2 and 4.1, window 1.
ABLATION: tuple[tuple[Design, tuple[Attribute, ...], float | None], ...] = (
    ("hierarchical", (), 0.30),
    ("hierarchical", ("POS",), 0.41),
    ("hierarchical", ("W2V",), 0.72),
    ("hierarchical", ("TDV",), 0.68),
    ("hierarchical", _ALL, 0.74),
    ("joint", _ALL, 0.64),
    ("technical", _ALL, None),
)


def held_out(
    gold: Claims, folds: int, predict: Callable[[Claims, Claims], list[list[Span]]]
) -> list[list[Span]]:
    """Each claim's spans by `predict(train, test)`, with its patent kept out of `train`."""
    patents = list(dict.fromkeys(claim.patent for claim in gold))
    fold_of = [patents.index(claim.patent) % folds for claim in gold]
    results = []
    for fold in range(min(folds, len(patents))):
        train = [claim for claim, own in zip(gold, fold_of, strict=True) if own != fold]
        test = [claim for claim, own in zip(gold, fold_of, strict=True) if own == fold]
        results.append(iter(predict(train, test)))
    return [next(results[fold]) for fold in fold_of]


def cross_validation(gold: Claims, labelled: Claims, seed: int) -> list[Figure]:
    """The shipped design, leave-one-patent-out."""
    examples = {claim.text: examples_of(claim) for claim in (*gold, *labelled)}

    def predict(extra: Claims, train: Claims, test: Claims) -> list[list[Span]]:
        segmenter = fit_segmenter([examples[claim.text] for claim in (*train, *extra)], seed)
        return spans_by(segmenter.cuts, test)

    spans = held_out(gold, len(gold), partial(predict, labelled))
    alone = patent_score(gold, held_out(gold, FOLDS, partial(predict, ())))
    baseline = patent_score(gold, baseline_spans(gold))
    return [
        *score_figures("gold, leave-one-patent-out", patent_score(gold, spans), baseline, THESIS),
        Figure(f"gold, {FOLDS} folds, no model-labelled claims: F1", alone.f1, baseline.f1),
    ]


def thesis_ablation(gold: Claims, labelled: Claims, seed: int) -> Iterator[Figure]:
    """The thesis's networks on the gold claims, then its best with the model-labelled ones too."""
    for design, attributes, published in ABLATION:
        predict = partial(thesis_spans, design=design, attributes=attributes, seed=seed)
        score = patent_score(gold, held_out(gold, FOLDS, predict), design == "technical")
        name = " + ".join(("characters", *attributes))
        yield Figure(f"BiLSTM-CRF, {design}, {name}: F1", score.f1, published=published)

    def with_labelled(train: Claims, test: Claims) -> list[list[Span]]:
        return thesis_spans([*train, *labelled], test, "hierarchical", _ALL, seed, epochs=8)

    score = patent_score(gold, held_out(gold, FOLDS, with_labelled))
    yield Figure("BiLSTM-CRF, hierarchical, all inputs, with model-labelled claims: F1", score.f1)
