"""Turns scored candidates into hits: one a family, flagged by date, with quotes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from claimscope.models.stem_table import Floats
from claimscope.records import Hit, Patent, Query, Status
from claimscope.search_api.cutoff import Cutoff
from claimscope.search_api.families import families
from claimscope.search_api.limits import DISCLOSED
from claimscope.search_api.quoting import Reference, best_evidence
from claimscope.search_api.ranking.pool import Pool
from claimscope.stores.protocol import Stored

Fetch = Callable[[Sequence[str]], dict[str, Stored]]
_SAFEST_FIRST = (None, *get_args(Status))


@dataclass(frozen=True, slots=True)
class Placed:
    """A hit, and its place in the pool."""

    place: int
    hit: Hit


def ranked(patents: Sequence[Patent], scores: Floats, cutoff: Cutoff) -> list[Placed]:
    order = sorted(range(len(patents)), key=lambda i: (-scores[i], patents[i].publication_number))
    return [Placed(i, hit_of(patents[i], float(scores[i]), cutoff)) for i in order]


def hit_of(patent: Patent, score: float, cutoff: Cutoff) -> Hit:
    dates = (patent.priority_date, patent.filing_date, patent.publication_date)
    number, rounded = patent.publication_number, round(score, 5)
    return Hit(number, 0, rounded, patent.title, *dates, patent.assignees, *cutoff.status(patent))


def collapsed(hits: Sequence[Placed], patents: Sequence[Patent]) -> list[Placed]:
    """A family stands at its best score, and shows the member whose date is safest to rely on."""
    heads = []
    for family in families([patents[placed.place] for placed in hits]):
        members = [hits[i] for i in family]
        head = min(members, key=lambda member: _SAFEST_FIRST.index(member.hit.status))
        if others := [m.hit.publication_number for m in members if m is not head]:
            hit = replace(head.hit, score=members[0].hit.score, family_members=others)
            head = Placed(head.place, hit)
        heads.append(head)
    return heads


def page(hits: Sequence[Placed], query: Query) -> list[Placed]:
    shown = enumerate(hits[query.offset : query.offset + query.k], query.offset + 1)
    return [Placed(placed.place, replace(placed.hit, rank=rank)) for rank, placed in shown]


def with_evidence(
    hits: Sequence[Placed], pool: Pool, fetch: Fetch, elements: Sequence[int] | None = None
) -> list[Placed]:
    """For the elements at these places, or all. A patent deleted meanwhile is left out."""
    stored = fetch([placed.hit.publication_number for placed in hits]) if hits else {}
    present = [placed for placed in hits if placed.hit.publication_number in stored]
    rows = list(range(len(pool.probe.subject.elements)) if elements is None else elements)
    references = []
    for placed in present:
        found = stored[placed.hit.publication_number]
        references.append(Reference(found.patent, found.analysis, pool.leads(placed.place)[rows]))
    texts = [pool.probe.subject.elements[row].text for row in rows]
    return [
        Placed(placed.place, replace(placed.hit, evidence=evidence))
        for placed, evidence in zip(present, best_evidence(texts, references), strict=True)
    ]


def meeting_required(hits: Sequence[Placed], pool: Pool, fetch: Fetch) -> list[Placed]:
    """Those with no gap at a required element."""
    required = [i for i, element in enumerate(pool.probe.subject.elements) if element.required]
    if not required:
        return list(hits)
    judged = with_evidence(hits, pool, fetch, required)
    met = {each.place for each in judged if min(e.score for e in each.hit.evidence) >= DISCLOSED}
    return [placed for placed in hits if placed.place in met]
