"""Search bodies for a client of your own, such as `client.search(index=name, body=body)`."""

from collections.abc import Mapping, Sequence
from functools import cache
from heapq import nlargest
from typing import TYPE_CHECKING

from claimscope.analyzers.enriched import EnrichedPatent, Int8s
from claimscope.analyzers.words import plain_words, stem
from claimscope.errors import InputError
from claimscope.es_mappings.index_bodies import Json
from claimscope.records import Patent

if TYPE_CHECKING:
    from claimscope.analyzers.enrich import Enricher

# A cluster may allow as few as 1,024 clauses, and the filter needs some of them.
CLAUSES = 640
MAX_ELEMENTS = 64
MAX_NEIGHBOURS = 10_000
SHOWN_FIELDS = ["publication_number", "title", "priority_date", "filing_date", "publication_date"]
_TDV_ESCAPES = str.maketrans({"%": "%25", ".": "%2E"})


def knn_query(
    text: str, *, k: int = 10, filter: Json | None = None, encoder: str | None = None
) -> Json:
    """The `k` patents nearest to the text among those that match `filter`.

    `encoder` is what the index was built with.
    """
    vector = _enriched(text, encoder).vector
    return {"size": k, "_source": SHOWN_FIELDS, "knn": nearest("vector", vector, k, filter)}


def element_query(
    claim: str,
    *,
    k: int = 10,
    filter: Json | None = None,
    within: str = "elements",
    inner_hits: bool = True,
    encoder: str | None = None,
) -> Json:
    """Scores a patent by the sum, over the claim's elements, of its best match for each.

    `within` is "elements" or "passages". The inner hits `words_N` and `vector_N` are the best
    matches for element N, counted from 1. Of over 64 elements, the first 64 are used.
    """
    if within not in ("elements", "passages"):
        raise InputError(f'within is "elements" or "passages", not "{within}".')
    elements = _elements(_enriched(claim, encoder))
    by_words: list[Json] = []
    by_vector: list[Json] = []
    for number, (text, vector) in enumerate(elements, 1):
        words = [word for word in dict.fromkeys(plain_words(text)) if stem(word)]
        del words[CLAUSES // len(elements) - 2 :]
        # BM25 grows with the number of words, and a cosine does not.
        match = {"query": " ".join(words), "boost": 0.25 / max(len(words), 1)}
        nested: Json = {
            "path": within,
            "score_mode": "max",
            "query": {"match": {f"{within}.text": match}},
        }
        neighbours = nearest(f"{within}.vector", vector, 10 * k, filter)
        if inner_hits:
            nested["inner_hits"] = {"name": f"words_{number}", "size": 1}
            neighbours["inner_hits"] = {"name": f"vector_{number}", "size": 1}
        by_words.append({"nested": nested})
        if vector.any():
            by_vector.append(neighbours)
    body = {"size": k, "_source": SHOWN_FIELDS, "query": any_among(by_words, filter)}
    return body | {"knn": by_vector} if by_vector else body


def tdv_query(
    claim: str, *, k: int = 10, filter: Json | None = None, encoder: str | None = None
) -> Json:
    """Scores a patent by the sum, over the claim's elements, of its best TDV dot product."""
    tdvs = _enriched(claim, encoder).tdvs[:MAX_ELEMENTS]
    elements = []
    for tdv in tdvs:
        terms = weighted_terms("elements.tdv", tdv_features(tdv), CLAUSES // len(tdvs) - 1)
        query = any_among(terms, None)
        elements.append({"nested": {"path": "elements", "score_mode": "max", "query": query}})
    return {"size": k, "_source": SHOWN_FIELDS, "query": any_among(elements, filter)}


def nearest(field: str, vector: Int8s, k: int, filter: Json | None) -> Json:
    """A `knn` section. Only a filter inside it applies before the top k is taken."""
    section = {
        "field": field,
        "query_vector": vector.tolist(),
        "k": min(k, MAX_NEIGHBOURS),
        "num_candidates": min(2 * k + 100, MAX_NEIGHBOURS),
    }
    return section | {"filter": filter} if filter else section


def weighted_terms(field: str, weights: Mapping[str, float], limit: int = CLAUSES) -> list[Json]:
    """A boosted clause for each of the heaviest terms."""
    return [
        {"term": {field: {"value": term, "boost": float(weights[term])}}}
        for term in nlargest(limit, weights, key=weights.__getitem__)
        if weights[term] > 0
    ]


def any_among(clauses: Sequence[Json], filter: Json | None) -> Json:
    """Sums the scores of the clauses, for documents that match the filter and at least one."""
    if not clauses:
        return {"match_none": {}}
    # With the filter beside the clauses, Lucene takes nearly twice as long.
    any_clause = {"bool": {"should": clauses}}
    return {"bool": {"must": any_clause, "filter": filter}} if filter else any_clause


def tdv_features(tdv: Mapping[str, float]) -> dict[str, float]:
    """A sparse vector takes only positive weights, and in 8.15 no dots: the key has the sign."""
    return {
        ("+" if weight > 0 else "-") + link.translate(_TDV_ESCAPES): size
        for link, weight in tdv.items()
        if (size := round(abs(float(weight)), 4))
    }


def _elements(query: EnrichedPatent) -> list[tuple[str, Int8s]]:
    rows = zip(query.passages, query.passage_vectors, strict=True)
    elements = [(passage.text, vector) for passage, vector in rows if passage.section == "claim"]
    return elements[:MAX_ELEMENTS]


def _enriched(claim: str, encoder: str | None) -> EnrichedPatent:
    enriched = _enricher(encoder).enrich(Patent("US1", claims=[claim]))
    if not enriched.vector.any():
        raise InputError("The text has no word to search for. Give a claim or a description.")
    return enriched


@cache
def _enricher(encoder: str | None) -> "Enricher":
    from claimscope.analyzers.enrich import Enricher

    return Enricher(encoder)
