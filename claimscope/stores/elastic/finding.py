"""`Store.find` as one multi-search."""

from collections.abc import Callable, Iterator, Sequence

from claimscope.conditions import EVERYTHING, And, Keyword
from claimscope.es_mappings.filters import filter_query
from claimscope.es_mappings.index_bodies import Json
from claimscope.es_mappings.queries import any_among, nearest, weighted_terms
from claimscope.stores.elastic.searches import Answer, counting, listing
from claimscope.stores.protocol import Found, Search

KINDS_PER_NUMBER = 32


def find(search: Search, search_all: Callable[[Sequence[Json]], list[Answer]]) -> Found:
    lists = list(_lists(search))
    counts = [counting({"term": {"stems": stem}}) for stem in search.stems]
    total, *answers = search_all([counting({"match_all": {}}), *lists, *counts])
    numbers = (match.number for answer in answers[: len(lists)] for match in answer.hits.hits)
    frequencies = (answer.count for answer in answers[len(lists) :])
    return Found(
        list(dict.fromkeys(numbers)), total.count, dict(zip(search.stems, frequencies, strict=True))
    )


def _lists(search: Search) -> Iterator[Json]:
    condition = None if search.condition == EVERYTHING else filter_query(search.condition)
    if search.k and search.stems:
        yield listing(search.k, query=any_among(weighted_terms("stems", search.stems), condition))
    for field, vector in (("vector", search.vector), ("fitted_vector", search.fitted_vector)):
        if search.k and vector is not None and vector.any():
            yield listing(search.k, knn=nearest(field, vector, search.k, condition))
    if search.numbers:
        named = filter_query(And((Keyword("number", tuple(search.numbers)), search.condition)))
        size = KINDS_PER_NUMBER * len(search.numbers)
        yield listing(size, query=named, sort=["publication_number"])
    if search.newest:
        order = [{"earliest.publication": "desc"}, "publication_number"]
        yield listing(search.newest, query=filter_query(search.condition), sort=order)
