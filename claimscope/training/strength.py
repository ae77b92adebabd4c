"""Fits the logistic model behind a chart's strengths."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from claimscope.evaluation.strength import Cell
from claimscope.search_api.evidence import FEATURES

PENALTY = 1e-3
ROUNDS = 3


def train_strength(cells: Sequence[Cell], folder: Path) -> None:
    """A cell scores as its best quote, so choosing quotes and fitting weights take turns.

    No feature may count against a quote. Otherwise a verbatim copy could score below a paraphrase.
    """
    truth = np.array([cell.disclosed for cell in cells])
    weights = np.append(np.ones(len(FEATURES)), 0)
    for _ in range(ROUNDS):
        best = [cell.features[(cell.features @ weights[:-1]).argmax()] for cell in cells]
        table = np.column_stack([best, np.ones(len(cells))])
        bounds = [*[(0, None)] * len(FEATURES), (None, None)]
        weights = minimize(_loss, weights, (table, truth), "L-BFGS-B", jac=True, bounds=bounds).x
    folder.mkdir(parents=True, exist_ok=True)
    named = dict(zip((*FEATURES, "bias"), weights.round(4).tolist(), strict=True))
    (folder / "weights.json").write_text(json.dumps(named, indent=1) + "\n", "utf-8")


def _loss(weights: np.ndarray, table: np.ndarray, truth: np.ndarray) -> tuple[float, np.ndarray]:
    logits, shrunk = table @ weights, np.append(weights[:-1], 0)
    value = np.logaddexp(0, np.where(truth, -logits, logits)).mean() + PENALTY * shrunk @ shrunk
    return value, (expit(logits) - truth) @ table / len(truth) + 2 * PENALTY * shrunk
