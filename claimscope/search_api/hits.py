"""Turns scored candidates into hits: one a family, flagged by date, with quotes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import get_args

from claimscope.analyzers.profile import Profile
from claimscope.models.stem_table import Floats
from claimscope.records import Hit, Patent, Status
from claimscope.search_api.cutoff import Cutoff
from claimscope.search_api.families import families
from claimscope.search_api.limits import DISCLOSED
from claimscope.search_api.quoting import Reference, best_evidence
from claimscope.search_api.ranking.pool import Pool
from claimscope.stores.protocol import Stored

Fetch = Callable[[Sequence[str]], dict[str, Stored]]
_JUDGED_AT_ONCE = 40
_SAFEST_FIRST = (None, *get_args(Status))


@dataclass(frozen=True, slots=True)
class Placed:
    """A hit, and the candidate that it came from."""

    pool: Pool
    place: int
    hit: Hit

    @property
    def profile(self) -> Profile:
        return self.pool.profiles[self.place]


def placed(pool: Pool, scores: Floats, cutoff: Cutoff) -> list[Placed]:
    return [
        Placed(pool, place, hit_of(profile.facts, score, cutoff))
        for place, (profile, score) in enumerate(zip(pool.profiles, scores.tolist(), strict=True))
    ]


def best_first(hits: Iterable[Placed]) -> list[Placed]:
    return sorted(hits, key=lambda each: (-each.hit.score, each.hit.publication_number))


def hit_of(patent: Patent, score: float, cutoff: Cutoff) -> Hit:
    dates = (patent.priority_date, patent.filing_date, patent.publication_date)
    number, rounded = patent.publication_number, round(score, 5)
    return Hit(number, 0, rounded, patent.title, *dates, patent.assignees, *cutoff.status(patent))


def collapsed(hits: Sequence[Hit], profiles: Sequence[Profile]) -> dict[int, Hit]:
    """A hit for each family, by its place in `hits`, in the order of their best members.

    A family shows the member whose date is safest to rely on, unless that one lacks the text.
    """
    heads = {}
    for family in families([profile.facts for profile in profiles]):
        safest = sorted(family, key=lambda member: _SAFEST_FIRST.index(hits[member].status))
        enough = len(profiles[family[0]].stream.ids) / 2
        head = next(member for member in safest if len(profiles[member].stream.ids) >= enough)
        hit = hits[head]
        if hit.status != hits[safest[0]].status == "prior_art":
            earlier = hits[safest[0]].publication_number
            hit = replace(hit, note=f"{hit.note} Its family member {earlier} is dated in time.")
        others = [hits[member].publication_number for member in family if member != head]
        heads[head] = (
            replace(hit, score=hits[family[0]].score, family_members=others) if others else hit
        )
    return heads


def one_a_family(hits: Sequence[Placed]) -> list[Placed]:
    heads = collapsed([each.hit for each in hits], [each.profile for each in hits])
    return [Placed(hits[i].pool, hits[i].place, hit) for i, hit in heads.items()]


def continued(shown: list[Placed], deeper: Sequence[Placed]) -> list[Placed]:
    """Adds the hits of a deeper search below those shown, so that pages never overlap or skip."""

    def numbers(each: Placed) -> list[str]:
        return [each.hit.publication_number, *each.hit.family_members]

    seen = {number for each in shown for number in numbers(each)}
    new = [each for each in deeper if seen.isdisjoint(numbers(each))]
    if shown and new and (excess := new[0].hit.score - shown[-1].hit.score) > 0:
        lowered = (replace(each.hit, score=round(each.hit.score - excess, 5)) for each in new)
        new = [replace(each, hit=hit) for each, hit in zip(new, lowered, strict=True)]
    return shown + new


def numbered(hits: Iterable[Hit], offset: int = 0) -> list[Hit]:
    return [replace(hit, rank=rank) for rank, hit in enumerate(hits, offset + 1)]


def with_evidence(
    hits: Sequence[Placed], fetch: Fetch, only_required: bool = False
) -> list[Placed]:
    """A patent that was deleted meanwhile is left out."""
    if not hits:
        return []
    elements = hits[0].pool.probe.subject.elements
    rows = [row for row, element in enumerate(elements) if element.required or not only_required]
    stored = fetch([each.hit.publication_number for each in hits])
    present = [(each, found) for each in hits if (found := stored.get(each.hit.publication_number))]
    references = [
        Reference(found.patent, found.analysis, each.pool.leads(each.place)[rows])
        for each, found in present
    ]
    columns = best_evidence([elements[row].text for row in rows], references)
    return [
        replace(each, hit=replace(each.hit, evidence=evidence))
        for (each, _), evidence in zip(present, columns, strict=True)
    ]


def meeting_required(
    hits: list[Placed], fetch: Fetch, enough: int, verdicts: dict[str, bool]
) -> list[Placed]:
    """Those with no gap at a required element, complete down to `enough` families.

    `verdicts` keeps what was judged, for a deeper search.
    """
    if not hits or not any(element.required for element in hits[0].pool.probe.subject.elements):
        return hits

    def met(place: int) -> bool:
        return verdicts.get(hits[place].hit.publication_number, False)

    groups = families([each.profile.facts for each in hits])
    for stop in range(_JUDGED_AT_ONCE, len(groups) + _JUDGED_AT_ONCE, _JUDGED_AT_ONCE):
        members = (hits[place] for place in chain(*groups[stop - _JUDGED_AT_ONCE : stop]))
        new = [each for each in members if each.hit.publication_number not in verdicts]
        for each in with_evidence(new, fetch, only_required=True):
            weakest = min(cell.score for cell in each.hit.evidence)
            verdicts[each.hit.publication_number] = weakest >= DISCLOSED
        unjudged = groups[stop][0] if stop < len(groups) else len(hits)
        if sum(any(met(p) for p in group if p < unjudged) for group in groups[:stop]) >= enough:
            break
    return [each for place, each in enumerate(hits) if met(place)]
