"""The learned weights that turn signals into one score."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from claimscope.models import weights
from claimscope.models.stem_table import Floats
from claimscope.search_api.ranking.text_signals import Signals

Weights = dict[str, float]
_FILE = "weights.json"


@dataclass(frozen=True, slots=True)
class Ranker:
    """Two linear stages, so more of any signal never lowers a score.

    The text stage has weights for an index without a fitted space and for one with it; the
    context stage, for searches without citations and with them.
    """

    plain: Weights
    fitted: Weights
    context: Weights
    cited: Weights

    def text_scores(self, signals: Signals, described: float) -> Floats:
        """`signals` are standardized, and so is the result.

        `described` is the share of candidates with a description. A space that was fitted to
        abstracts alone is weaker, and never has the whole say.
        """
        plain = standardized(weighted(signals, self.plain))
        if "fitted" not in signals:
            return plain
        trust = trust_in_space(signals["fitted"], plain) * (0.4 + 0.5 * described)
        return standardized(
            trust * standardized(weighted(signals, self.fitted)) + (1 - trust) * plain
        )

    def final_scores(self, signals: Signals) -> Floats:
        return weighted(signals, self.cited if "citations" in signals else self.context)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _FILE).write_text(json.dumps(asdict(self), indent=1) + "\n", "utf-8")


@cache
def shipped_ranker() -> Ranker:
    return Ranker(**json.loads((weights.folder("ranker") / _FILE).read_text("utf-8")))


def weighted(signals: Signals, by_name: Weights) -> Floats:
    shares = np.array([by_name.get(name, 0.0) for name in signals], np.float32)
    return shares @ np.nan_to_num(np.array(list(signals.values()), np.float32))


def standardized(values: Floats) -> Floats:
    """Relative to the other candidates, so no scale of the corpus remains. NaN is average."""
    known = values[~np.isnan(values)]
    if len(known) < 2 or (spread := known.std()) < 1e-6:
        return np.zeros(len(values), np.float32)
    return np.nan_to_num((values - known.mean()) / spread).astype(np.float32)


def trust_in_space(fitted: Floats, plain: Floats) -> float:
    """From 0 to 1. A space fitted to another field disagrees with the other signals."""
    agreement = float(standardized(fitted) @ standardized(plain)) / len(plain)
    return float(np.interp(agreement, [0.2, 0.5], [0, 1]))
