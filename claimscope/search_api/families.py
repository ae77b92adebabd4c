"""Which publications disclose the same invention."""

from collections.abc import Sequence

from claimscope.numbers import split_number, without_kind
from claimscope.records import Patent

# Offices whose application and grant share a number. Elsewhere one number can be two inventions.
_ONE_NUMBER_A_CASE = frozenset({"EP", "US", "WO", "GB", "FR", "DE", "CA"})


def case_number(number: str) -> str:
    """The look-up key that finds every publication of this case."""
    return without_kind(number) if split_number(number)[0] in _ONE_NUMBER_A_CASE else number


def families(patents: Sequence[Patent]) -> list[list[int]]:
    """Places in `patents`, grouped; groups and members keep the given order.

    These are simple families. Sharing only some priorities, as a continuation-in-part does with
    its parent, is not enough: collapsing those would hide a different disclosure.
    """
    leader = list(range(len(patents)))

    def root(place: int) -> int:
        while leader[place] != place:
            place = leader[place]
        return place

    first_with: dict[object, int] = {}
    for place, patent in enumerate(patents):
        for key in _keys(patent):
            low, high = sorted((root(first_with.setdefault(key, place)), root(place)))
            leader[high] = low
    groups: dict[int, list[int]] = {}
    for place in range(len(patents)):
        groups.setdefault(root(place), []).append(place)
    return list(groups.values())


def _keys(patent: Patent) -> list[object]:
    keys: list[object] = [case_number(patent.publication_number)]
    if patent.application_number:
        keys.append(("application", patent.application_number))
    if patent.family_id:
        keys.append(("family", patent.family_id))
    elif origin := set(patent.priority_numbers) or {patent.application_number} - {None}:
        keys.append(frozenset(origin))
    return keys
