"""A score for each candidate, in each mode."""

from dataclasses import dataclass, field

import numpy as np

from claimscope.models.stem_table import Floats
from claimscope.records import Mode, Patent
from claimscope.search_api.cutoff import Cutoff
from claimscope.search_api.ranking.element_signals import element_signals
from claimscope.search_api.ranking.pool import Pool
from claimscope.search_api.ranking.ranker import text_scores
from claimscope.search_api.ranking.text_signals import quick_signals


@dataclass(frozen=True, slots=True)
class Context:
    """What ranking may use besides the candidates. `source` is the searched patent."""

    mode: Mode = "hybrid"
    cutoff: Cutoff = field(default_factory=Cutoff)
    citations: bool = True
    source: Patent | None = None
    relevant: Pool | None = None
    not_relevant: Pool | None = None


def score(pool: Pool, context: Context) -> Floats:
    return text_scores(quick_signals(pool) | element_signals(pool))
