"""--weight, --require and --drop, which name elements by the numbers that `search` prints."""

from dataclasses import replace

import claimscope
from claimscope.errors import InputError
from claimscope.records import Query


def edited(
    query: Query, location: str, weights: list[str], required: list[str], dropped: list[str]
) -> Query:
    with claimscope.open(location) as index:
        elements = index.elements(query)

    def place_of(name: str) -> int:
        number = name.strip().upper().removeprefix("E")
        if not number.isdecimal() or not 1 <= int(number) <= len(elements):
            raise InputError(f'There is no element "{name}". The query has {len(elements)}.')
        return int(number) - 1

    for pair in weights:
        name, _, weight = pair.partition("=")
        try:
            value = float(weight)
        except ValueError:
            raise InputError(f'Write --weight "{pair}" as N=WEIGHT, such as 2=1.5.') from None
        elements[place_of(name)] = replace(elements[place_of(name)], weight=value)
    for place in (place_of(name) for names in required for name in names.split(",")):
        elements[place] = replace(elements[place], required=True)
    for place in (place_of(name) for names in dropped for name in names.split(",")):
        elements[place] = replace(elements[place], weight=0.0, required=False)
    return replace(query, elements=elements)
