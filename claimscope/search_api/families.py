"""Which publications disclose the same invention."""

from collections import Counter
from collections.abc import Sequence

from claimscope.numbers import split_number, without_kind
from claimscope.records import Patent

# Offices whose application and grant share a number. Elsewhere one number can be two inventions.
_ONE_NUMBER_A_CASE = frozenset({"EP", "US", "WO", "GB", "FR", "DE", "CA", "XX"})


def case_number(number: str) -> str:
    """The look-up key that finds every publication of this case."""
    return without_kind(number) if split_number(number)[0] in _ONE_NUMBER_A_CASE else number


def families(patents: Sequence[Patent]) -> list[list[int]]:
    """Places in `patents`, grouped; groups and members keep the given order.

    Without family ids, equal priorities join the filings of different offices. Within one office
    the titles must agree too: a continuation-in-part or a sibling is another disclosure.
    """
    leader = list(range(len(patents)))

    def root(place: int) -> int:
        while leader[place] != place:
            place = leader[place]
        return place

    origins = list(map(_origin, patents))
    cases = {(origin, *_case(patent)) for origin, patent in zip(origins, patents, strict=True)}
    filings = Counter(case[:2] for case in cases)
    crowded = {origin for (origin, _), count in filings.items() if count > 1}
    first_with: dict[object, int] = {}
    for place, patent in enumerate(patents):
        keys = _keys(patent)
        if origin := origins[place]:
            keys.append((origin, origin in crowded and patent.title.casefold()))
        for key in keys:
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
    return keys


def _origin(patent: Patent) -> frozenset[str]:
    claimed = patent.priority_numbers or filter(None, [patent.application_number])
    return frozenset(() if patent.family_id else claimed)


def _case(patent: Patent) -> tuple[str, str]:
    number = patent.publication_number
    return number[:2], patent.application_number or case_number(number)
