"""Proximity as tantivy queries.

Tantivy's slop ignores order and, past two words, is approximate. So a query here is either exact
by construction, or a tight superset that `spans` then verifies on the stored text.
"""

from collections.abc import Iterator
from itertools import islice

from tantivy import Query

from claimscope.conditions import AnyOf, Near, Positional, Word
from claimscope.stores.embedded.inverted import SCHEMA, all_of, any_of

# Word patterns, any of which may stand at one position.
Slot = tuple[str, ...]
# Slots at fixed offsets from the first.
Layout = list[tuple[int, Slot]]

MAX_LAYOUTS = 48


def positional_query(field: str, words: Positional) -> tuple[Query, bool]:
    """The query, and whether it is exact."""
    if isinstance(words, Word):
        return words_query(field, words), True
    if isinstance(words, AnyOf):
        options = [positional_query(field, option) for option in words.options]
        return any_of(query for query, _ in options), all(exact for _, exact in options)
    if _is_slot(words.left) and _is_slot(words.right):
        return _link(field, words), True
    layouts = _layouts(words)
    if layouts is not None:
        return any_of(_phrase(field, layout) for layout in layouts), True
    sides = [positional_query(field, side)[0] for side in (words.left, words.right)]
    return all_of([_link(field, words), *sides]), False


def words_query(field: str, words: Positional) -> Query:
    """Ignores positions. Unlike a phrase, it lets a wildcard stand for any number of words."""
    match words:
        case Word(pattern) if pattern.isalnum():
            return Query.term_query(SCHEMA, field, pattern, "basic")
        case Word(pattern):
            return Query.regex_query(SCHEMA, field, _regex((pattern,)))
        case AnyOf(options):
            return any_of(words_query(field, option) for option in options)
        case _:
            return all_of(words_query(field, side) for side in (words.left, words.right))


def is_over_limit(error: ValueError) -> bool:
    """Tantivy limits a regular expression's size, and the words that it matches in a phrase."""
    return any(sign in str(error) for sign in ("max expansions", "too many states", "size limit"))


def _link(field: str, near: Near) -> Query:
    """A word that can end one side stands close before a word that can open the other."""
    queries = []
    for first, second in _orders(near):
        before, after = _edge(first, -1), _edge(second, 0)
        # With two words, slop s around offset s + 1 is exactly the distances 1 to 2s + 1.
        slop = (near.distance - 1) // 2
        queries.append(_phrase(field, [(0, before), (slop + 1, after)], slop))
        if near.distance % 2 == 0:
            queries.append(_phrase(field, [(0, before), (near.distance, after)]))
    return any_of(queries)


def _layouts(words: Positional) -> list[Layout] | None:
    """Every way in which the words can stand, or None if there are too many."""
    if _is_slot(words):
        return [[(0, _edge(words, 0))]]
    parts = words.options if isinstance(words, AnyOf) else _sides(words)
    of_parts = []
    for part in parts:
        if (layouts := _layouts(part)) is None:
            return None
        of_parts.append(layouts)
    ways = (
        _joined(words, *of_parts)
        if isinstance(words, Near)
        else (layout for layouts in of_parts for layout in layouts)
    )
    found = list(islice(ways, MAX_LAYOUTS + 1))
    return found if len(found) <= MAX_LAYOUTS else None


def _joined(near: Near, left: list[Layout], right: list[Layout]) -> Iterator[Layout]:
    for firsts, seconds in [(left, right)] if near.ordered else [(left, right), (right, left)]:
        for first in firsts:
            for second in seconds:
                for gap in range(1, near.distance + 1):
                    yield first + [(first[-1][0] + gap + offset, slot) for offset, slot in second]


def _sides(words: Positional) -> tuple[Positional, ...]:
    return (words.left, words.right) if isinstance(words, Near) else ()


def _orders(near: Near) -> list[tuple[Positional, Positional]]:
    return [(near.left, near.right), (near.right, near.left)][: 1 if near.ordered else 2]


def _is_slot(words: Positional) -> bool:
    return isinstance(words, Word) or (
        isinstance(words, AnyOf) and all(map(_is_slot, words.options))
    )


def _edge(words: Positional, end: int) -> Slot:
    """The patterns that can stand first (`end` 0) or last (-1) in a match."""
    if isinstance(words, Word):
        return (words.pattern,)
    parts = words.options if isinstance(words, AnyOf) else [order[end] for order in _orders(words)]
    return tuple(dict.fromkeys(pattern for part in parts for pattern in _edge(part, end)))


def _phrase(field: str, layout: Layout, slop: int = 0) -> Query:
    if all(len(slot) == 1 and slot[0].isalnum() for _, slot in layout):
        return Query.phrase_query(SCHEMA, field, [(at, slot[0]) for at, slot in layout], slop)
    return Query.regex_phrase_query(SCHEMA, field, [(at, _regex(s)) for at, s in layout], slop)


def _regex(slot: Slot) -> str:
    return "|".join(slot).replace("?", ".").replace("*", ".*")
