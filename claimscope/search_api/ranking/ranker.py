"""The learned weights that turn signals into one score."""

import numpy as np

from claimscope.models.stem_table import Floats
from claimscope.search_api.ranking.text_signals import Signals


def standardized(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    if len(known) < 2 or known.std() < 1e-9:
        return np.zeros(len(values), np.float32)
    return np.nan_to_num((values - known.mean()) / known.std())


def text_scores(signals: Signals) -> Floats:
    return standardized(sum(standardized(v) for v in signals.values()))


def votes_of(scores: Floats, voters: "np.ndarray") -> Floats:
    votes = np.exp((scores - scores.max()) * 1.5) * voters
    votes[np.argsort(-votes)[40:]] = 0
    return votes / max(votes.sum(), 1e-9)
