"""Term Definition Vectors: what a word or phrase means, as weighted links to dictionary terms.

`pos` is a Universal Dependencies tag. It limits each word that can be that part of speech to
those senses.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from claimscope.analyzers.tdv_space import TdvSpace, content_words
from claimscope.analyzers.tdv_table import DIMENSION_OF, Table
from claimscope.analyzers.tdv_words import Link, definitions
from claimscope.analyzers.words import WORD, stem
from claimscope.models import weights

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ELEMENT_LINKS = 24


@cache
def tdv_space() -> TdvSpace:
    return TdvSpace(Table.load(weights.folder("tdv")))


def element_tdvs(texts: Sequence[str]) -> list[dict[str, float]]:
    """Unit vectors of each text's strongest links, by name; empty for a text with no content."""
    return tdv_space().named(texts, ELEMENT_LINKS)


def tdv_matrix(texts: Sequence[str], pos: str | None = None) -> "csr_array":
    """A unit row for each text, with all its links. Columns are the same in every call."""
    return tdv_space().matrix(texts, pos)


def similarity(a: str, b: str, pos: str | None = None) -> float:
    """The cosine of two words or phrases: near 0 if unrelated, and negative for opposites."""
    return sum(contribution for _, contribution in explain(a, b, pos))


def explain(a: str, b: str, pos: str | None = None) -> list[tuple[str, float]]:
    """The links that two texts share, largest first. Their contributions sum to the cosine.

    A link is named by its type in each text, once if they agree: "hypernym/synonym:fastener".
    """
    first, second = tdv_space().named([a, b], pos=pos)
    types = [_types_by_name(text, pos) for text in (a, b)]
    shared = []
    for name in first.keys() & second.keys():
        dimension, term = name.split(":", 1)
        both = dict.fromkeys(each.get(name, dimension) for each in types)
        shared.append((f"{'/'.join(both)}:{term}", first[name] * second[name]))
    return sorted(shared, key=lambda link: (-abs(link[1]), link[0]))


def _types_by_name(text: str, pos: str | None) -> dict[str, str]:
    links = [link for word in content_words(text) for link in word_links(word, pos)]
    links.sort(key=lambda link: abs(link.weight))
    return {f"{DIMENSION_OF[kind]}:{term}": kind for kind, term, _ in links}


def word_links(word: str, pos: str | None = None) -> list[Link]:
    """One word's typed links, strongest first. The word is its own synonym."""
    return tdv_space().links(word.lower(), pos) if WORD.fullmatch(word) else []


def parts_of_speech(word: str) -> list[str]:
    """The dictionary's tags for a word, likeliest first; none for a word that it lacks."""
    return list(_parts_of_speech(word.lower()))


@lru_cache(maxsize=1 << 16)
def _parts_of_speech(word: str) -> tuple[str, ...]:
    found = sorted(definitions(tdv_space().table, word), key=lambda d: -d.share)
    return tuple(dict.fromkeys(d.reading.pos for d in found))


def related_words(word: str, k: int = 5) -> list[tuple[str, float]]:
    """Up to k lemmas that patents use for much the same thing, with similarities up to 1."""
    return list(_related_words(word.lower())[: max(k, 0)])


@lru_cache(maxsize=1 << 15)
def _related_words(word: str) -> tuple[tuple[str, float], ...]:
    table = tdv_space().table
    if not (found := definitions(table, word)):
        return ()
    likeliest = max(d.share for d in found)
    lemmas = sorted({d.lemma for d in found if 2 * d.share >= likeliest})
    best = {stem(word): (word, 1.0)}
    for pair in sorted(
        (p for lemma in lemmas for p in table.related_to(lemma)), key=lambda p: -p[1]
    ):
        best.setdefault(stem(pair[0]), pair)
    return tuple(best.values())[1:]
