"""Retrieval measures with confidence intervals, and topics made from an index's own citations."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from claimscope.analyzers.claim_tree import claim_tree
from claimscope.analyzers.words import stems
from claimscope.dates import IN_ORDER, bounds, date_of, days
from claimscope.errors import InputError, MissingExtraError
from claimscope.indexer.readers.decoding import decoded
from claimscope.numbers import canonical_number, without_kind
from claimscope.records import DateField, Patent, Query
from claimscope.search_api.families import families
from claimscope.search_api.index import Index
from claimscope.search_api.topics import Topic
from claimscope.stores.protocol import Store

Qrels = dict[str, dict[str, int]]
# The numbers found for each topic, best first.
Run = Mapping[str, Sequence[str]]
_RESAMPLES = 2_000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean over topics with its 95% bootstrap interval."""

    measure: str
    mean: float
    low: float
    high: float


def read_qrels(path: Path) -> Qrels:
    qrels: Qrels = {}
    for number, line in enumerate(decoded(path.read_bytes()).splitlines(), 1):
        if cells := line.split():
            try:
                topic, _, document, grade = cells
                qrels.setdefault(topic, {})[canonical_number(document)] = int(grade)
            except ValueError:
                raise InputError(
                    f"{path}: line {number}: write it as TOPIC 0 PUBLICATION_NUMBER GRADE."
                ) from None
    return qrels


def run_of(index: Index, topics: Iterable[Topic]) -> Run:
    return {t.id: [hit.publication_number for hit in index.search(t.query)] for t in topics}


def measure(run: Run, qrels: Qrels, depth: int) -> list[Estimate]:
    """Over the run's topics that have a relevant patent. One with no hits scores 0."""
    try:
        import ir_measures
    except ImportError:
        raise MissingExtraError("Measuring retrieval", "evaluate") from None
    judged = {
        topic: qrels[topic] for topic in run if max(qrels.get(topic, {}).values(), default=0) > 0
    }
    if not judged:
        raise InputError("No topic has a relevant patent in the qrels. Check that their ids agree.")
    run = {t: list(dict.fromkeys(as_judged(n, judged[t]) for n in run[t])) for t in judged}
    scored = {t: {number: -float(rank) for rank, number in enumerate(run[t])} for t in judged}
    names = {
        ir_measures.AP @ depth: f"MAP@{depth}",
        ir_measures.nDCG @ 10: "nDCG@10",
        ir_measures.R @ 10: "Recall@10",
        ir_measures.R @ depth: f"Recall@{depth}",
    }
    by_topic = {name: dict.fromkeys(judged, 0.0) for name in names.values()}
    for metric in ir_measures.iter_calc(list(names), judged, scored):
        by_topic[names[metric.measure]][metric.query_id] = metric.value
    by_topic[f"PRES@{depth}"] = {t: pres(run[t], judged[t], depth) for t in judged}
    return [_estimate(name, list(values.values())) for name, values in by_topic.items()]


def as_judged(number: str, judged: Container[str]) -> str:
    """A judgement without a kind code covers every kind."""
    bare = without_kind(number)
    return bare if bare in judged and number not in judged else number


def pres(found: Sequence[str], grades: Mapping[str, int], depth: int) -> float:
    """Magdy and Jones's score. Missed patents count as ranked last among depth + n."""
    relevant = sum(grade > 0 for grade in grades.values())
    ranks = [rank for rank, number in enumerate(found[:depth], 1) if grades.get(number, 0) > 0]
    missed = range(depth + len(ranks) + 1, depth + relevant + 1)
    return 1 - ((sum(ranks) + sum(missed)) / relevant - (relevant + 1) / 2) / depth


def _estimate(name: str, values: Sequence[float]) -> Estimate:
    random = np.random.default_rng(0)
    array = np.array(values)
    means = [random.choice(array, len(array)).mean() for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5]).tolist()
    return Estimate(name, float(array.mean()), low, high)


def citation_topics(store: Store, defaults: Query, most: int) -> tuple[list[Topic], Qrels]:
    """A topic for each patent that cites older ones in the index: its first claim, and those.

    The topic excludes the patent and its family, so its own citations cannot help find them.
    """
    facts: dict[str, list[Patent]] = {}
    citing: list[Patent] = []
    for patent in store.scan():
        light = _without_text(patent)
        facts.setdefault(without_kind(patent.publication_number), []).append(light)
        if patent.citations:
            citing.append(light)
    everyone = [patent for same_number in facts.values() for patent in same_number]
    relatives = {
        everyone[member].publication_number: [
            everyone[other].publication_number for other in family
        ]
        for family in families(everyone)
        for member in family
    }
    np.random.default_rng(0).shuffle(citing)
    topics: list[Topic] = []
    qrels: Qrels = {}
    for patent in _in_full(store, citing):
        number = patent.publication_number
        before = next(filter(None, (date_of(patent, field) for field in IN_ORDER)), None)
        field: DateField = "publication" if patent.publication_date else "priority"
        cited = (facts.get(without_kind(c.publication_number), []) for c in patent.citations)
        answers = {
            other.publication_number: 1
            for same_number in cited
            for other in same_number
            if before
            and bounds(other, field)[0] < days(before)[0]
            and other.publication_number not in relatives[number]
        }
        claims = claim_tree(patent.claims)
        text = claims[0].text.text if claims else f"{patent.title}. {patent.abstract}"
        if answers and stems(text):
            query = replace(
                defaults, text=text, before=before, date_field=field, exclude=relatives[number]
            )
            topics.append(Topic(number, query))
            qrels[number] = answers
        if len(topics) == most:
            break
    if not topics:
        raise InputError("No patent in the index cites an older one in it. Give topics and qrels.")
    return topics, qrels


def _without_text(patent: Patent) -> Patent:
    return replace(
        patent, title="", abstract="", description=[], paragraph_numbers=[], claims=[], citations=[]
    )


def _in_full(store: Store, patents: Sequence[Patent]) -> Iterator[Patent]:
    for start in range(0, len(patents), 100):
        numbers = [patent.publication_number for patent in patents[start : start + 100]]
        stored = store.get(numbers)
        yield from (stored[number].patent for number in numbers if number in stored)
