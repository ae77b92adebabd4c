"""A score for each candidate, in each mode."""

from dataclasses import dataclass, field

import numpy as np

from claimscope.models.stem_table import Floats
from claimscope.records import Mode, Patent
from claimscope.search_api.cutoff import Cutoff
from claimscope.search_api.ranking.context_signals import (
    citation_signals,
    cited_by_voters,
    class_signal,
    date_signals,
    likeness,
    votes_of,
    with_marked,
)
from claimscope.search_api.ranking.element_signals import element_signals
from claimscope.search_api.ranking.pool import Pool
from claimscope.search_api.ranking.ranker import (
    Ranker,
    shipped_ranker,
    standardized,
    trust_in_space,
    weighted,
)
from claimscope.search_api.ranking.text_signals import (
    Signals,
    definition_signals,
    field_signals,
    quick_signals,
    term_signals,
)

# The best text match stays first if it has this many times the winner's share of the elements'
# words. Any candidate with this coverage comes before all others.
_CLEARLY_BETTER = 1.3
_NEARLY_VERBATIM = 0.88
# In standard deviations of the score. The searcher's marks outweigh the query's own wording.
_RELEVANT_WEIGHT = 1.5
_NOT_RELEVANT_WEIGHT = 0.6
_MARKED_VOTES = 0.25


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
    if context.mode == "lexical":
        scores = quick_signals(pool)["bm25"]
    elif context.mode == "dense":
        scores = _dense_scores(pool)
    elif context.mode == "element":
        scores = coverage(element_signals(pool))
    else:
        ranker = shipped_ranker()
        signals = text_signals(pool, tdv=bool(ranker.plain.get("tdv") or ranker.fitted.get("tdv")))
        scores = hybrid_scores(pool, signals, context, ranker)
    return _with_marks(pool, scores, context)


def quick_scores(pool: Pool) -> Floats:
    """Good enough to choose whose neighbours and citations to fetch."""
    signals = {name: standardized(values) for name, values in quick_signals(pool).items()}
    return standardized(weighted(signals, {"bm25": 1, "dense": 0.5, "fitted": 2}))


def text_signals(pool: Pool, tdv: bool = True) -> Signals:
    signals = quick_signals(pool) | field_signals(pool) | term_signals(pool) | element_signals(pool)
    return signals | definition_signals(pool) if tdv else signals


def coverage(signals: Signals) -> Floats:
    return (signals["element_words"] + signals["element_meaning"]) / 2


def hybrid_scores(pool: Pool, signals: Signals, context: Context, ranker: Ranker) -> Floats:
    relative = {name: standardized(values) for name, values in signals.items()}
    text = ranker.text_scores(relative, pool.described)
    scores = ranker.final_scores(context_signals(pool, text, context))
    # Citations and dates order comparable matches. They never bury a far better one.
    strong, words = coverage(signals) >= _NEARLY_VERBATIM, signals["element_words"]
    strong[text.argmax()] |= words[text.argmax()] > _CLEARLY_BETTER * words[scores.argmax()]
    if strong.any() and not strong.all():
        scores[strong] += max(scores[~strong].max() - scores[strong].min() + 0.1, 0)
    return scores


def context_signals(pool: Pool, text: Floats, context: Context) -> Signals:
    votes, recent = votes_of(pool, text, context.cutoff)
    signals = {
        "text": text,
        "feedback": standardized(likeness(pool, pool, votes)),
        "classes": standardized(class_signal(pool, votes, context.source)),
        **date_signals(pool, recent, context.cutoff),
    }
    if context.citations:
        voters = pool.profiles
        if marked := context.relevant:
            voters, recent = voters + marked.profiles, with_marked(recent, marked, _MARKED_VOTES)
        signals |= citation_signals(pool, cited_by_voters(voters, recent), votes)
    return signals


def _dense_scores(pool: Pool) -> Floats:
    """A mean of cosines: whole patent, best passage, and each element's best passage."""
    signals = quick_signals(pool) | element_signals(pool)
    shipped = weighted(signals, {"dense": 0.4, "passage_meaning": 0.3, "element_meaning": 0.3})
    if "fitted" not in signals:
        return shipped
    share = 0.75 * trust_in_space(signals["fitted"], shipped)
    return share * signals["fitted"] + (1 - share) * shipped


def _with_marks(pool: Pool, scores: Floats, context: Context) -> Floats:
    spread = float(scores.std()) or 1.0
    for marked, weight in (
        (context.relevant, _RELEVANT_WEIGHT),
        (context.not_relevant, -_NOT_RELEVANT_WEIGHT),
    ):
        if marked:
            scores = scores + weight * spread * standardized(
                likeness(pool, marked, _evenly(marked))
            )
    return scores


def _evenly(pool: Pool) -> Floats:
    return np.full(len(pool), 1 / len(pool), np.float32)
