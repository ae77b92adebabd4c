"""Gathers a query's candidates from a store, in a fixed number of calls."""

import numpy as np

from claimscope.analyzers.space import Space
from claimscope.analyzers.vectors import quantize
from claimscope.conditions import And, Condition, Keyword, Not
from claimscope.numbers import split_number, without_kind
from claimscope.records import Patent, Query
from claimscope.search_api.cutoff import Cutoff
from claimscope.search_api.families import case_number
from claimscope.search_api.filters import condition_of
from claimscope.search_api.ranking.context_signals import cited_by_voters, votes_of
from claimscope.search_api.ranking.pool import Pool, inverse_frequencies
from claimscope.search_api.ranking.probe import Probe
from claimscope.search_api.ranking.scoring import quick_scores
from claimscope.stores.fields import family_keys
from claimscope.stores.protocol import Search, Store

# Candidates from each first-pass list. It grows in steps, so that pages of one search agree.
DEPTHS = (100, 300, 1_100)
SEARCHED_STEMS = 96
MAX_CITED = 1_500
CITED_CANDIDATES = 100


def scope(query: Query, cutoff: Cutoff, source: Patent | None) -> Condition:
    """What a hit must meet. The store applies it before it takes any top k."""
    unwanted = [*query.exclude, *query.not_relevant]
    numbers = [each if split_number(each)[2] else without_kind(each) for each in unwanted]
    parts = [cutoff.condition, condition_of(query.filters)]
    if source:
        numbers += [source.publication_number, case_number(source.publication_number)]
        if query.hide_cited:
            numbers += [without_kind(cited.publication_number) for cited in source.citations]
        if family := family_keys(source):
            parts.append(Not(Keyword("family", tuple(family))))
    if numbers:
        parts.append(Not(Keyword("number", tuple(dict.fromkeys(numbers)))))
    return And(tuple(parts))


def depth_for(query: Query) -> int:
    return next(depth for depth in DEPTHS if depth >= query.offset + query.k)


def gather(
    store: Store,
    probe: Probe,
    space: Space | None,
    query: Query,
    cutoff: Cutoff,
    condition: Condition,
    relevant: Pool | None,
) -> Pool:
    depth = depth_for(query)
    telling = np.argsort(-probe.totals * probe.general_idf, kind="stable")[:SEARCHED_STEMS]
    by_words, by_vectors = query.mode != "dense", query.mode != "lexical"
    fitted = probe.fitted_vector
    first = store.find(
        Search(
            condition,
            depth,
            {probe.stems[i]: float(probe.totals[i]) for i in telling} if by_words else {},
            quantize(probe.vector) if by_vectors else None,
            quantize(fitted) if by_vectors and fitted is not None else None,
        )
    )
    frequencies = np.array([first.frequencies.get(stem, np.nan) for stem in probe.stems])
    idf = inverse_frequencies(frequencies, first.patents)
    idf = np.where(np.isnan(idf), probe.general_idf, idf)
    pool = Pool(probe, store.candidates(first.numbers), space, idf)
    if len(pool) and (query.mode == "hybrid" or relevant):
        more = store.find(_second_search(pool, query, cutoff, condition, relevant))
        seen = set(first.numbers)
        new = [number for number in more.numbers if number not in seen]
        pool = pool.extended(store.candidates(new[: depth // 2 + CITED_CANDIDATES]))
    return pool


def _second_search(
    pool: Pool, query: Query, cutoff: Cutoff, condition: Condition, marked: Pool | None
) -> Search:
    """Neighbours of the best hits, and what they cite."""
    votes = votes_of(pool, quick_scores(pool), cutoff).recent
    if marked:
        pool = pool.extended(marked.candidates)
        votes = np.append(votes, np.full(len(marked), 2 / len(marked), np.float32))
    cited = cited_by_voters(pool.profiles, votes).most_common(MAX_CITED) if query.citations else []
    centre = quantize(votes @ (pool.fitted_vectors if pool.space else pool.vectors))
    return Search(
        condition,
        depth_for(query) // 2,
        vector=None if pool.space else centre,
        fitted_vector=centre if pool.space else None,
        numbers=[number for number, _ in cited],
    )
