from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from claimscope.models.viterbi import FORBIDDEN, viterbi

LABELS = 3


def path_scores(scores, transitions):
    return {
        path: sum(scores[range(len(path)), path])
        + sum(transitions[a, b] for a, b in pairwise((-1, *path, -1)))
        for path in product(range(LABELS), repeat=len(scores))
    }


@given(st.lists(st.integers(0, 4), max_size=5), st.integers(0, 1000))
def test_viterbi_finds_the_best_allowed_path_of_each_sequence(lengths, seed):
    random = np.random.default_rng(seed)
    scores = random.normal(size=(sum(lengths), LABELS)).astype(np.float32)
    transitions = random.normal(size=(LABELS + 1, LABELS + 1)).astype(np.float32)
    transitions[0, 1] = transitions[-1, 2] = FORBIDDEN
    expected = []
    for sequence in np.split(scores, np.cumsum(lengths, dtype=int)):
        if len(sequence):
            paths = path_scores(sequence, transitions)
            expected += max(paths, key=paths.get)
    assert viterbi(scores, lengths, transitions).tolist() == expected


def test_crf_loss_is_the_negative_log_likelihood_over_all_allowed_paths():
    torch = pytest.importorskip("torch")
    from claimscope.models.crf import CRF

    torch.manual_seed(0)
    allowed = np.ones((LABELS + 1, LABELS + 1), bool)
    allowed[0, 1] = allowed[1, -1] = False
    crf = CRF(allowed)
    torch.nn.init.normal_(crf.weights)
    scores = 3 * torch.randn(2, 4, LABELS)
    labels = torch.tensor([[1, 0, 2, 0], [2, 2, 0, 1]])
    mask = torch.tensor([[True] * 4, [True, True, False, False]])
    expected = 0
    for row, length in enumerate((4, 2)):
        paths = path_scores(scores[row, :length].numpy(), crf.transitions())
        expected += logsumexp(list(paths.values())) - paths[tuple(labels[row, :length].tolist())]
    assert crf(scores, labels, mask).item() == pytest.approx(expected, rel=1e-4)
