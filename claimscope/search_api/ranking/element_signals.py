"""Every element of the query against every passage of every candidate."""

import numpy as np

from claimscope.models.stem_table import Floats
from claimscope.search_api.ranking.pool import Pool
from claimscope.search_api.ranking.text_signals import Signals


def element_signals(pool: Pool) -> Signals:
    probe, idf, scores = pool.probe, pool.idf, pool.passage_scores
    words, meaning = pool.best_of_patents(scores.words), pool.best_of_patents(scores.meaning)
    # An element counts by how much it says, so that "a housing" weighs less than a long clause.
    weights = probe.element_weights * np.sqrt((probe.counts > 0) @ idf)
    levels = np.array([max(element.level, 1) for element in probe.subject.elements])
    novelty = ((probe.counts > 0) * probe.stem_novelty).max(axis=1)
    both = words[:-1] + meaning[:-1]
    titles = pool.first_passages[:-1]

    def mean(values: Floats, shares: Floats) -> Floats:
        return shares @ values / max(float(shares.sum()), 1e-9)

    return {
        "element_words": mean(words[:-1], weights),
        "element_meaning": mean(meaning[:-1], weights),
        "element_levels": mean(both, weights / levels),
        "element_novelty": mean(both, weights * (0.25 + novelty)),
        "passage_words": words[-1],
        "passage_meaning": meaning[-1],
        "preamble": both[0],
        "title": np.where(pool.passage_lengths[titles] > 0, scores.meaning[-1, titles], np.nan),
    }
