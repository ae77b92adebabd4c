"""What the best text matches say about the other candidates: likeness, citations and classes.

The best text matches vote, with weights that sum to 1. Only candidates that the cut-off
admits get votes, so nothing here is hindsight.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from claimscope.analyzers.profile import Profile
from claimscope.classes import class_levels
from claimscope.dates import days
from claimscope.models.stem_table import Floats
from claimscope.numbers import without_kind
from claimscope.records import Patent
from claimscope.search_api.cutoff import Cutoff
from claimscope.search_api.ranking.pool import Pool
from claimscope.search_api.ranking.text_signals import Signals

VOTERS = 40
# Each standard deviation of text score multiplies a vote by e to this power.
_VOTE_SHARPNESS = 1.5
# A voter passes its vote on to patents whose cosine with it is about this or more.
_ALIKE = 0.6
_ALIKE_SHARPNESS = 20


class Votes(NamedTuple):
    """`recent` favours voters near the cut-off, whose examiners saw much the same art."""

    by_text: Floats
    recent: Floats


def votes_of(pool: Pool, text: Floats, cutoff: Cutoff) -> Votes:
    admitted = [not cutoff.rules_out(profile.facts) for profile in pool.profiles]
    strengths = np.exp(_VOTE_SHARPNESS * (text - text.max())) * admitted
    ages = _ages(pool, cutoff)
    known = ages[~np.isnan(ages)]
    ages = np.nan_to_num(ages, nan=float(np.median(known)) if len(known) else 0)
    return Votes(_shares(strengths), _shares(strengths / (1 + np.maximum(ages, 0))))


def _shares(strengths: Floats) -> Floats:
    votes = strengths.copy()
    votes[np.argsort(-votes, kind="stable")[VOTERS:]] = 0
    return (votes / max(votes.sum(), 1e-30)).astype(np.float32)


def likeness(pool: Pool, examples: Pool, votes: Floats) -> Floats:
    """How like the voters among `examples` each candidate is."""
    alike = pool.vectors @ (votes @ examples.vectors)
    return alike + pool.fitted_vectors @ (votes @ examples.fitted_vectors)


def cited_by_voters(profiles: Sequence[Profile], votes: Floats) -> dict[str, float]:
    """The votes behind each cited number, the most cited first."""
    cited: dict[str, float] = defaultdict(float)
    for profile, vote in zip(profiles, votes.tolist(), strict=True):
        for number in profile.cited.split() if vote else ():
            cited[number] += vote
    return dict(sorted(cited.items(), key=itemgetter(1), reverse=True))


def with_marked(votes: Floats, marked: Pool, share: float) -> Floats:
    """The votes of a pool extended by patents that the searcher marked, who split `share`."""
    return np.append(votes, np.full(len(marked), share / len(marked), np.float32))


def citation_signals(pool: Pool, cited: dict[str, float], own_votes: Floats) -> Signals:
    """A share of the votes, never a count, so the graph's density does not set its scale.

    A voter also counts for itself; otherwise it would lift all that it cites above itself.
    Where no voter cites a candidate, there is no signal.
    """
    numbers = (without_kind(profile.facts.publication_number) for profile in pool.profiles)
    shares = np.array([cited.get(number, 0) for number in numbers], np.float32)
    return {"citations": np.sqrt(shares + own_votes)} if shares.any() else {}


def date_signals(pool: Pool, votes: Floats, cutoff: Cutoff) -> Signals:
    """`settled` is low for a patent so new that it may not have been published by the cut-off.

    `forerunner` is for patents that are like a voter and a year older: those it could have cited.
    """
    ages = _ages(pool, cutoff)
    voters = np.flatnonzero(votes)
    vectors = pool.fitted_vectors if pool.space else pool.vectors
    alike = np.exp(_ALIKE_SHARPNESS * (vectors[voters] @ vectors.T - _ALIKE))
    alike *= ages > ages[voters, None] + 1
    forerunner = np.sqrt(votes[voters] @ (alike / (alike.sum(axis=1, keepdims=True) + 1)))
    patents = (profile.facts for profile in pool.profiles)
    # Later art is there by the searcher's rules, and is not marked down for being late.
    known = [bool(patent.publication_date) or cutoff.rules_out(patent) for patent in patents]
    ages[np.isnan(ages) | known] = np.inf
    return {"settled": -np.exp(-np.maximum(ages, 0)), "forerunner": forerunner}


def class_signal(pool: Pool, votes: Floats, own: Patent | None) -> Floats:
    """How far a candidate shares the classes of the voters and of the searched patent.

    A class counts by its rarity in the pool. A candidate without classes gets NaN.
    """
    classes = [_classes(profile.facts) for profile in pool.profiles]
    places = {code: place for place, code in enumerate(dict.fromkeys(chain(*classes)))}
    codes = np.fromiter(map(places.__getitem__, chain(*classes)), np.intp)
    owners = np.repeat(np.arange(len(pool)), list(map(len, classes)))
    rarity = np.log1p(len(pool) / np.bincount(codes))
    lengths = np.sqrt(np.bincount(owners, rarity[codes] ** 2, len(pool)))
    directions = rarity[codes] / lengths[owners]
    wanted = np.bincount(codes, votes[owners] * directions)
    if own and (shared := [places[code] for code in _classes(own) if code in places]):
        wanted[shared] += rarity[shared] / np.linalg.norm(rarity[shared])
    agreement = np.bincount(owners, wanted[codes] * directions, len(pool))
    # A voter's agreement with itself says nothing.
    return np.where(lengths > 0, agreement - votes, np.nan)


def _ages(pool: Pool, cutoff: Cutoff) -> Floats:
    """Years from each candidate's first date to the cut-off; NaN where it has none."""
    patents = (profile.facts for profile in pool.profiles)
    firsts = (p.priority_date or p.filing_date or p.publication_date for p in patents)
    years = np.array([_years(days(date)[0]) if date else np.nan for date in firsts])
    return (_years(cutoff.latest) - years).astype(np.float32)


def _years(day: int) -> float:
    return day // 10_000 + day // 100 % 100 / 12


def _classes(patent: Patent) -> list[str]:
    """CPC extends IPC, so the two are taken together."""
    return list(dict.fromkeys(chain(*map(_levels, patent.cpc + patent.ipc))))


@lru_cache(maxsize=1 << 14)
def _levels(code: str) -> tuple[str, ...]:
    """Subclass, group and subgroup."""
    return tuple(class_levels(code)[2:])
