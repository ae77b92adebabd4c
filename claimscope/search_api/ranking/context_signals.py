"""What the best text matches say about the other candidates: likeness, citations and classes.

`votes` has a weight for each candidate and sums to 1 or less. Only candidates that the cut-off
admits get votes, so nothing here is hindsight.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from claimscope.classes import class_levels
from claimscope.dates import FIRST_DAY, IN_ORDER, LAST_DAY, bounds
from claimscope.models.stem_table import Floats
from claimscope.numbers import without_kind
from claimscope.records import Patent
from claimscope.search_api.ranking.pool import Pool
from claimscope.search_api.ranking.text_signals import Signals


def likeness_signals(pool: Pool, votes: Floats) -> Signals:
    """Pseudo-relevance feedback."""
    signals = {"feedback": pool.vectors @ (votes @ pool.vectors)}
    if pool.space:
        signals["fitted_feedback"] = pool.fitted_vectors @ (votes @ pool.fitted_vectors)
    return signals


def citation_votes(pool: Pool, votes: Floats) -> Floats:
    """A voter shares its vote among its references, so a long list says less about each."""
    cited: Counter[str] = Counter()
    for voter in np.flatnonzero(votes):
        references = pool.profiles[voter].cited.split()
        share = float(votes[voter]) / max(len(references), 1) ** 0.5
        for reference in references:
            cited[reference] += share
    numbers = (without_kind(profile.facts.publication_number) for profile in pool.profiles)
    return np.array([cited[number] for number in numbers], np.float32)


def class_votes(pool: Pool, votes: Floats, own: Patent | None) -> Floats:
    """How far a candidate shares the classes of the voters and of the searched patent.

    A class counts by its rarity in the pool. A candidate without classes gets NaN.
    """
    classes = [_classes(profile.facts) for profile in pool.profiles]
    spread = Counter(code for codes in classes for code in codes)
    rarity = {code: float(np.log1p(len(pool) / count)) for code, count in spread.items()}

    def direction(codes: set[str]) -> dict[str, float]:
        length = sum(rarity.get(code, 0) ** 2 for code in codes) ** 0.5
        return {code: rarity[code] / length for code in codes if code in rarity}

    directions = list(map(direction, classes))
    wanted: Counter[str] = Counter(direction(_classes(own)) if own else {})
    for voter in np.flatnonzero(votes):
        for code, value in directions[voter].items():
            wanted[code] += float(votes[voter]) * value
    shared = [sum(wanted[code] * value for code, value in own.items()) for own in directions]
    # A voter's agreement with itself says nothing.
    return np.where([bool(codes) for codes in classes], np.array(shared) - votes, np.nan)


def ages(patents: Sequence[Patent], cutoff: int) -> Floats:
    """Years from each patent's first date to the cut-off; NaN where either is unknown."""
    if cutoff == LAST_DAY:
        return np.full(len(patents), np.nan, np.float32)
    firsts = (next(filter(None, (bounds(p, f)[0] for f in IN_ORDER)), FIRST_DAY) for p in patents)
    days = np.fromiter(firsts, np.float64)
    return np.where(days > FIRST_DAY, np.maximum(_years(cutoff) - _years(days), 0), np.nan)


def _years(day: "int | np.ndarray") -> "np.ndarray":
    return np.asarray(day // 10_000 + day // 100 % 100 / 12)


def _classes(patent: Patent) -> set[str]:
    """Subclasses, groups and subgroups. CPC extends IPC, so the two are taken together."""
    return {level for code in (*patent.cpc, *patent.ipc) for level in class_levels(code)[2:]}
