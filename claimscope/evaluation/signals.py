"""Judged topics with their signals worked out once, for fitting a ranker and for ablation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from claimscope.evaluation.retrieval import Qrels, as_judged
from claimscope.models.stem_table import Floats
from claimscope.search_api.index import Index
from claimscope.search_api.ranking.pool import Pool
from claimscope.search_api.ranking.scoring import Context, text_signals
from claimscope.search_api.ranking.text_signals import Signals
from claimscope.search_api.topics import Topic
from claimscope.stores.protocol import Candidate


@dataclass(frozen=True, slots=True)
class Judged:
    """`relevant` marks the pool's candidates; `wanted` counts the topic's relevant patents."""

    pool: Pool
    context: Context
    signals: Signals
    relevant: NDArray[np.bool_]
    wanted: int


def judged_topics(index: Index, topics: Iterable[Topic], qrels: Qrels) -> Iterator[Judged]:
    # Topics share most of their candidates, so each profile is held once.
    shared: dict[str, Candidate] = {}
    for topic in topics:
        grades = qrels.get(topic.id, {})
        wanted = {number for number, grade in grades.items() if grade > 0}
        pool, context = index.searcher(topic.query).gathered()
        if wanted and len(pool):
            kept = [shared.setdefault(each.number, each) for each in pool.candidates]
            numbers = [as_judged(each.number, grades) for each in kept]
            relevant = np.array([number in wanted for number in numbers])
            total = int(relevant.sum()) + len(wanted.difference(numbers))
            lean = Pool(pool.probe, kept, pool.space, pool.idf)
            yield Judged(lean, context, text_signals(pool), relevant, total)


def mean_average_precision(topics: Sequence[Judged], scores: Iterable[Floats]) -> float:
    """At depth 100, without collapsing families."""
    total = 0.0
    for topic, own in zip(topics, scores, strict=True):
        ranks = np.flatnonzero(topic.relevant[np.argsort(-own, kind="stable")[:100]]) + 1
        total += float((np.arange(1, len(ranks) + 1) / ranks).sum()) / topic.wanted
    return total / len(topics)
