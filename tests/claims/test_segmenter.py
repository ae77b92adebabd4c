import json
from collections import Counter
from importlib.resources import files

import numpy as np
import pytest

from claimscope.analyzers.segmenter import Segmenter, shipped_segmenter
from claimscope.evaluation.claim_sets import LabelledClaim, gold_claims
from claimscope.evaluation.segment_metric import patent_score, weighted_score
from claimscope.evaluation.segmenter import baseline_spans, spans_by
from claimscope.models.scorer import Scorer, encode

PARTS = ("lever", "wheel", "valve", "shaft", "plate", "screw")
TEXTS = [
    text
    for part in PARTS
    for text in (
        f"1. A pump, comprising: a {part} (4), the {part} being red; a hose; and a tap.",
        f"2. The pump of claim 1, wherein the {part} is steel, tin or zinc, and the tap is brass.",
    )
]


@pytest.fixture(scope="module")
def claims():
    bare = [LabelledClaim(f"P{place}", text, [], []) for place, text in enumerate(TEXTS)]
    return [c._replace(spans=spans) for c, spans in zip(bare, baseline_spans(bare), strict=True)]


def test_the_metric_weighs_classes_by_gold_frequency():
    score = weighted_score(list("aaab"), list("aabb"))
    assert (score.precision, score.recall) == (1 * 3 / 4 + 1 / 2 * 1 / 4, 3 / 4)


def test_the_saved_runtime_agrees_with_torch(claims, tmp_path):
    torch = pytest.importorskip("torch")
    from claimscope.training.segmenter import examples_of, fit_network

    choices = [choice for claim in claims for choice in examples_of(claim).levels]
    network = fit_network(choices, seed=0)
    network.as_scorer().save(tmp_path, "levels")
    rows = [row for choice in choices for row in choice.rows]
    expected = network(torch.from_numpy(encode(network.vocabulary, rows))).mean(dim=1).detach()
    assert np.ptp(expected.numpy()) > 1
    np.testing.assert_allclose(Scorer.load(tmp_path, "levels").scores(rows), expected, atol=0.01)


def test_training_learns_its_examples(claims, tmp_path):
    pytest.importorskip("torch")
    from claimscope.training.segmenter import Recipe, examples_of, fit_segmenter

    fit_segmenter(list(map(examples_of, claims)), 0, Recipe(batches=6)).save(tmp_path)
    assert spans_by(Segmenter.load(tmp_path).cuts, claims) == [claim.spans for claim in claims]


@pytest.mark.parametrize("design", ["hierarchical", "joint"])
def test_the_thesis_networks_learn(claims, design):
    pytest.importorskip("torch")
    from claimscope.training.segment_thesis import thesis_spans

    spans = thesis_spans(claims[:-2], claims[-2:], design, ["POS", "W2V", "TDV"], 0, epochs=60)
    assert patent_score(claims[-2:], spans).f1 > 0.9


def test_the_shipped_weights_fit_the_features(data):
    gold = gold_claims(data)
    assert len({claim.patent for claim in gold}) == 17
    ours = patent_score(gold, spans_by(shipped_segmenter().cuts, gold))
    assert ours.f1 > patent_score(gold, baseline_spans(gold)).f1 + 0.05


def test_the_model_labelled_set_is_split_by_patent():
    lines = (files("claimscope.evaluation") / "labels" / "claims.jsonl").read_text().splitlines()
    rows = list(map(json.loads, lines))
    splits = {(row["publication_number"], row["split"]) for row in rows}
    assert len(splits) == len({number for number, _ in splits})
    assert len(rows) >= 400
    assert Counter(row["split"] for row in rows)["test"] == pytest.approx(len(rows) / 4, rel=0.05)
    assert {row["section"] for row in rows} >= set("ABCDEFGH")


def test_cross_validation_keeps_a_patent_out_of_its_own_training(claims):
    pytest.importorskip("torch")
    from claimscope.training.segment_trials import held_out

    def leaks(train, test):
        return [(claim.text, claim.patent in {other.patent for other in train}) for claim in test]

    paired = [claim._replace(patent=f"P{place // 2}") for place, claim in enumerate(claims)]
    assert held_out(paired, 4, leaks) == [(claim.text, False) for claim in claims]
