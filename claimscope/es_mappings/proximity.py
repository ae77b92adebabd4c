"""Phrases and proximity as span queries.

Interval queries see only minimal intervals, so `a ADJ5 b ADJ2 c` would miss "a b x x b c", and
8.15 lets a truncated word in them stand for only 128 words.
"""

from dataclasses import dataclass
from itertools import product

from claimscope.conditions import AnyOf, Near, Positional, Word
from claimscope.errors import LimitError
from claimscope.es_mappings.index_bodies import Json

# Elasticsearch breaks tokens at 255 UTF-16 units, which would shift the words after them.
LONGEST_WORD = 127
MAX_CHAINS = 256

Slot = tuple[str, ...]  # The patterns that may stand at one position.
Phrase = tuple[Slot, ...]


@dataclass(frozen=True, slots=True)
class Chain:
    """Phrases in order, each starting within its distance of the end of the one before."""

    phrases: tuple[Phrase, ...]
    distances: tuple[int, ...] = ()

    def then(self, other: "Chain", distance: int) -> "Chain":
        if distance > 1:
            phrases = self.phrases + other.phrases
            return Chain(phrases, (*self.distances, distance, *other.distances))
        joined = self.phrases[-1] + other.phrases[0]
        phrases = (*self.phrases[:-1], joined, *other.phrases[1:])
        return Chain(phrases, self.distances + other.distances)


def positional_queries(field: str, words: Positional) -> list[Json]:
    """Alternative queries: the words are in the field if any one matches."""
    queries = []
    for chain in _chains(words):
        if (slot := _lone_slot(chain)) is None:
            queries.append(_chain_query(field, chain))
            continue
        queries += [{"wildcard": {field: pattern}} for pattern in slot if _is_truncated(pattern)]
        if whole := [pattern for pattern in slot if not _is_truncated(pattern)]:
            queries.append({"terms": {field: whole}})
    return queries


def _chains(words: Positional) -> list[Chain]:
    match words:
        case Word(pattern):
            return [Chain((((pattern[:LONGEST_WORD],),),))]
        case AnyOf(options):
            chains = [chain for option in options for chain in _chains(option)]
            slot = tuple(pattern for chain in chains for pattern in _lone_slot(chain) or ())
            longer = [chain for chain in chains if _lone_slot(chain) is None]
            return [Chain(((slot,),)), *longer] if slot else longer
        case Near(left, right, distance, ordered):
            lefts, rights = _chains(left), _chains(right)
            if len(lefts) * len(rights) * (1 if ordered else 2) > MAX_CHAINS:
                raise LimitError(
                    f"This proximity search can be arranged in over {MAX_CHAINS} ways. "
                    "Nest fewer NEAR operators, or use ADJ."
                )
            pairs = list(product(lefts, rights))
            pairs += [] if ordered else [(second, first) for first, second in pairs]
            return list(dict.fromkeys(first.then(second, distance) for first, second in pairs))


def _lone_slot(chain: Chain) -> Slot | None:
    first = chain.phrases[0]
    return first[0] if len(chain.phrases) == len(first) == 1 else None


def _chain_query(field: str, chain: Chain) -> Json:
    """Nested from the right, since `span_near` tries every first span but only the nearest next."""
    *earlier, matched = (_phrase_query(field, phrase) for phrase in chain.phrases)
    for phrase, distance in zip(reversed(earlier), reversed(chain.distances), strict=True):
        matched = _in_order([phrase, matched], distance - 1)
    return matched


def _phrase_query(field: str, phrase: Phrase) -> Json:
    slots = [_slot_query(field, slot) for slot in phrase]
    return slots[0] if len(slots) == 1 else _in_order(slots, 0)


def _slot_query(field: str, slot: Slot) -> Json:
    options: list[Json] = [
        {"span_multi": {"match": {"wildcard": {field: pattern}}}}
        if _is_truncated(pattern)
        else {"span_term": {field: pattern}}
        for pattern in slot
    ]
    return options[0] if len(options) == 1 else {"span_or": {"clauses": options}}


def _in_order(clauses: list[Json], words_between: int) -> Json:
    return {"span_near": {"clauses": clauses, "slop": words_between, "in_order": True}}


def _is_truncated(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern
