"""One word's links: from the table, through its lemma, or else from its morphemes."""

from collections import defaultdict
from collections.abc import Iterable
from math import hypot
from typing import NamedTuple

from claimscope.analyzers.morphology import decompose
from claimscope.analyzers.tdv_inflections import possible_lemmas
from claimscope.analyzers.tdv_table import DIMENSION_OF, Reading, Table

DIMENSIONS = tuple(dict.fromkeys(DIMENSION_OF.values()))
_DIMENSION_INDEX = {kind: DIMENSIONS.index(name) for kind, name in DIMENSION_OF.items()}
# Beside a unit vector of a word's other links.
OWN_WEIGHT = 0.65
AFFIX_WEIGHT = 0.15
LESSER_STEM_WEIGHT = 0.6
THIN_DEFINITION = 6
NEGATIVE_AFFIXES = ("non", "un", "less")
# "colourized" may point to "colourize", which points to "colorize".
POINTER_DEPTH = 3


class Link(NamedTuple):
    type: str
    term: str
    weight: float


class Definition(NamedTuple):
    """A lemma as one part of speech, with its share of some word's meaning."""

    lemma: int
    reading: Reading
    share: float


def definitions(table: Table, word: str) -> list[Definition]:
    """Empty for a word that the dictionary lacks."""
    if found := _listed(table, table.index(word)):
        return found
    for lemma, pos in possible_lemmas(word):
        allowed = (pos,) if pos else ("NOUN", "VERB")
        if found := [d for d in _listed(table, table.index(lemma)) if d.reading.pos in allowed]:
            return found
    return []


def _listed(table: Table, index: int | None, depth: int = POINTER_DEPTH) -> list[Definition]:
    if index is None or not depth:
        return []
    found = []
    for reading in table.readings(index):
        kind, target, _ = reading.links[0]
        if kind != "inflection":
            found.append(Definition(index, _filled_out(table, reading), reading.share))
            continue
        alike = [d for d in _listed(table, target, depth - 1) if d.reading.pos == reading.pos]
        total = sum(d.share for d in alike)
        found += [d._replace(share=reading.share * d.share / total) for d in alike]
    return found


def _filled_out(table: Table, reading: Reading) -> Reading:
    """A definition as thin as "relating to a filament" borrows the links of its stem."""
    stems = [link for link in reading.links if link[0] == "stem"]
    if len(reading.links) > THIN_DEFINITION or not stems:
        return reading
    _, stem, weight = stems[0]
    likeliest = max(table.readings(stem), key=lambda each: each.share, default=None)
    if not likeliest or likeliest.links[0][0] == "inflection":
        return reading
    scale = weight / hypot(*[each for _, _, each in likeliest.links])
    borrowed = [(kind, term, each * scale) for kind, term, each in likeliest.links]
    return reading._replace(links=[*reading.links, *borrowed])


def column_of(term: int, kind: str) -> int:
    return term * len(DIMENSIONS) + _DIMENSION_INDEX[kind]


def defined_weights(found: list[Definition], pos: str | None = None) -> dict[int, float]:
    """A unit vector by column. A part of speech that the word cannot have is ignored."""
    found = [d for d in found if d.reading.pos == pos] or found
    totals: dict[int, float] = defaultdict(float)
    for _, reading, share in found:
        scale = share / hypot(*[weight for _, _, weight in reading.links])
        for kind, term, weight in reading.links:
            totals[column_of(term, kind)] += weight * scale
    own = OWN_WEIGHT * hypot(*totals.values()) / sum(d.share for d in found)
    for lemma, _, share in found:
        totals[column_of(lemma, "synonym")] += own * share
    length = hypot(*totals.values()) or 1
    return {column: total / length for column, total in totals.items()}


def defined_links(table: Table, found: list[Definition], pos: str | None = None) -> list[Link]:
    """`defined_weights` with each link's type, which the likeliest reading decides."""
    ranked = sorted(found, key=lambda d: (d.reading.pos == pos, d.share))
    named = [(kind, term) for d in ranked for kind, term, _ in d.reading.links]
    named += [("synonym", d.lemma) for d in found]
    names = {column_of(term, kind): (kind, table.terms[term]) for kind, term in named}
    return [Link(*names[column], weight) for column, weight in defined_weights(found, pos).items()]


def undefined_links(word: str) -> list[Link]:
    """The word itself, so that it at least matches its own repeats and its plural."""
    is_plural = len(word) > 4 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return [Link("synonym", word[:-1] if is_plural else word, 1.0)]


def morpheme_links(table: Table, word: str) -> list[Link]:
    """The longest morpheme is taken as the stem. "Non", "un" and "less" reverse it."""
    (own,) = undefined_links(word)
    if own.term.startswith("non") and definitions(table, own.term[3:]):
        morphemes = ["non", own.term[3:]]
    else:
        (morphemes,) = decompose([own.term])
    if len(morphemes) == 1:
        return [own]
    stem = max(range(len(morphemes)), key=lambda at: (len(morphemes[at]), at))
    sign = (-1) ** sum(m in NEGATIVE_AFFIXES for at, m in enumerate(morphemes) if at != stem)
    links = [own._replace(weight=OWN_WEIGHT)]
    for at, morpheme in enumerate(morphemes):
        if at != stem:
            links.append(Link("prefix" if at < stem else "suffix", morpheme, AFFIX_WEIGHT))
        # Short affixes are also unrelated words: a "ness" is a headland.
        if at == stem or len(morpheme) >= (4 if at < stem else 5):
            found = definitions(table, morpheme)
            meaning = defined_links(table, found) if found else [Link("stem", morpheme, 0.5)]
            scale = sign * (1 if at == stem else LESSER_STEM_WEIGHT)
            links += [
                Link("stem" if term == morpheme else kind, term, weight * scale)
                for kind, term, weight in meaning
            ]
    return _unit(links)


def _unit(links: Iterable[Link]) -> list[Link]:
    """Links that share a dimension and a term add up, under the first one's type."""
    kinds: dict[tuple[str, str], str] = {}
    totals: dict[tuple[str, str], float] = {}
    for kind, term, weight in links:
        key = DIMENSION_OF[kind], term
        kinds.setdefault(key, kind)
        totals[key] = totals.get(key, 0) + weight
    length = hypot(*totals.values()) or 1
    return [Link(kinds[key], key[1], total / length) for key, total in totals.items()]
