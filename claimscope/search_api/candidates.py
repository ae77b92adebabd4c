"""Gathers a query's candidates from a store, in a fixed number of calls."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

import numpy as np

from claimscope.analyzers.space import Space
from claimscope.analyzers.vectors import quantize
from claimscope.conditions import And, Condition, Keyword, Not, Or
from claimscope.numbers import split_number, without_kind
from claimscope.records import Patent, Query
from claimscope.search_api.cutoff import Cutoff
from claimscope.search_api.families import case_number
from claimscope.search_api.filters import condition_of
from claimscope.search_api.ranking.context_signals import cited_by_voters, votes_of, with_marked
from claimscope.search_api.ranking.pool import Pool, inverse_frequencies
from claimscope.search_api.ranking.probe import Probe
from claimscope.search_api.ranking.scoring import Context, quick_scores
from claimscope.stores.fields import family_keys
from claimscope.stores.protocol import Search, Store

# Candidates from each first-pass list. A search goes to the next depth only for more hits.
DEPTHS = (100, 300, 1_100)
SEARCHED_STEMS = 96
MAX_CITED = 1_500
CITED_CANDIDATES = 100


def scope(query: Query, cutoff: Cutoff, source: Patent | None) -> And:
    """What a hit must meet. The store applies it before it takes any top k."""
    unwanted = [*query.exclude, *query.not_relevant]
    numbers = [without_kind(each) for each in unwanted if not split_number(each)[2]]
    parts = [cutoff.condition, condition_of(query.filters), *map(Not, _with_kinds(unwanted))]
    if source:
        numbers += [source.publication_number, case_number(source.publication_number)]
        if query.hide_cited:
            numbers += [without_kind(cited.publication_number) for cited in source.citations]
        if family := family_keys(source):
            parts.append(Not(Keyword("family", tuple(family))))
    if numbers:
        parts.append(Not(Keyword("number", tuple(dict.fromkeys(numbers)))))
    return And(tuple(parts))


def _with_kinds(numbers: Sequence[str]) -> Iterator[Condition]:
    """As in look-up, B stands for B1 and B2, and a record without a kind code for any kind."""
    by_kind: dict[str, list[str]] = {}
    for number in numbers:
        if kind := split_number(number)[2]:
            by_kind.setdefault(kind, []).append(without_kind(number))
    no_kind = Not(Keyword("kind", tuple(ascii_uppercase)))
    for kind, serials in by_kind.items():
        yield And((Keyword("number", tuple(serials)), Or((Keyword("kind", (kind,)), no_kind))))


def gather(
    store: Store,
    probe: Probe,
    space: Space | None,
    context: Context,
    condition: Condition,
    depth: int,
) -> Pool:
    telling = np.argsort(-probe.totals * probe.general_idf, kind="stable")[:SEARCHED_STEMS]
    by_words, by_vectors = context.mode != "dense", context.mode != "lexical"
    fitted = probe.fitted_vector
    first = store.find(
        Search(
            condition,
            # The store's BM25 is not the final one, and here it is the only list.
            depth if by_vectors else 3 * depth,
            {probe.stems[i]: float(probe.totals[i]) for i in telling} if by_words else {},
            quantize(probe.vector) if by_vectors else None,
            quantize(fitted) if by_vectors and fitted is not None else None,
        )
    )
    frequencies = np.array([first.frequencies.get(stem, np.nan) for stem in probe.stems])
    idf = inverse_frequencies(frequencies, first.patents)
    idf = np.where(np.isnan(idf), probe.general_idf, idf)
    pool = Pool(probe, store.candidates(first.numbers), space, idf)
    if len(pool) and (context.mode == "hybrid" or context.relevant):
        more = store.find(_second_search(pool, context, condition, depth))
        seen = set(first.numbers)
        new = [number for number in more.numbers if number not in seen]
        pool = pool.extended(store.candidates(new[: depth // 2 + CITED_CANDIDATES]))
    return pool


def _second_search(pool: Pool, context: Context, condition: Condition, depth: int) -> Search:
    """Neighbours of the best hits, and what they cite."""
    votes = votes_of(pool, quick_scores(pool), context.cutoff).recent
    if marked := context.relevant:
        pool = pool.extended(marked.candidates)
        votes = with_marked(votes, marked, 2)
    cited = list(cited_by_voters(pool.profiles, votes)) if context.citations else []
    centre = quantize(votes @ (pool.fitted_vectors if pool.space else pool.vectors))
    return Search(
        condition,
        depth // 2,
        vector=None if pool.space else centre,
        fitted_vector=centre if pool.space else None,
        numbers=cited[:MAX_CITED],
    )
