"""The novelty paper's approaches (table 3), and position alone."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from claimscope.analyzers.novelty import (
    keyword_scores,
    linear_support,
    log_support,
    shipped_scores,
    structure_of,
)
from claimscope.analyzers.novelty_keywords import Unit
from claimscope.analyzers.words import stems

Scores = dict[str, float]
_K1, _B = 1.2, 0.75


class Collection:
    """Document frequencies for BM25, a document being a patent's first claim."""

    def __init__(self, texts: Iterable[str]) -> None:
        documents = list(map(stems, texts))
        self.size = len(documents)
        self.mean_length = sum(map(len, documents)) / max(1, self.size) or 1.0
        self.frequencies = Counter(word for words in documents for word in set(words))

    def bm25(self, keyword: str, count: int, length: int) -> float:
        """A term is taken to be as rare as its rarest word."""
        frequency = min(self.frequencies[word] for word in keyword.split())
        idf = math.log(1 + (self.size - frequency + 0.5) / (frequency + 0.5))
        return idf * count * (_K1 + 1) / (count + _K1 * (1 - _B + _B * length / self.mean_length))


def approaches(
    text: str,
    keywords: Sequence[str],
    units: list[Unit],
    dependents: Sequence[Sequence[str]],
    collection: Collection,
) -> dict[str, Scores]:
    """Each approach's scores for the keywords of one claim."""
    structure = structure_of(units, dependents)
    locality, words = structure.locality, stems(text)
    line = f" {' '.join(words)} "
    first: Scores = defaultdict(float)
    second: Scores = defaultdict(float)
    per_element: Scores = defaultdict(float)
    for own in (unit.keywords for unit in units if unit.keywords):
        total = sum(map(locality.__getitem__, own))
        # Equations 5 and 6.
        mean, damped = total / len(own), total / math.log(len(own) + 1)
        for keyword in own:
            first[keyword] += locality[keyword] * mean
            second[keyword] += locality[keyword] * damped
            score = damped * collection.bm25(keyword, 1, len(own))
            per_element[keyword] = max(per_element[keyword], score)
    return {
        "S2 as shipped": shipped_scores(structure),
        "S1": keyword_scores(structure, linear_support),
        "S2": keyword_scores(structure, log_support),
        "BM25": {k: collection.bm25(k, line.count(f" {k} "), len(words)) for k in keywords},
        "BM25perEle": per_element,
        "Locality": locality,
        "Loc*Ele1": first,
        "Loc*Ele2": second,
        "position": {keyword: line.find(f" {keyword} ") for keyword in keywords},
    }
