"""The recipe for the table of Term Definition Vectors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from claimscope.analyzers.tdv_inflections import possible_lemmas
from claimscope.analyzers.tdv_table import (
    DIMENSION_OF,
    HEADER,
    LINK_TYPES,
    MAX_TERMS,
    PARTS_OF_SPEECH,
    Table,
    pack_cells,
)
from claimscope.errors import LimitError
from claimscope.models.word_vectors import UNKNOWN, WordVectors
from claimscope.training.lexicon.concept_graph import KINDS, ConceptGraph, concept_graph
from claimscope.training.lexicon.pointers import Pointer, find_pointers
from claimscope.training.lexicon.related import related_pairs
from claimscope.training.lexicon.senses import Sense

# Each relation's link type and base weight.
LINKS = {
    "synonym": ("synonym", 1.0),
    "equivalent": ("synonym", 1.0),
    "similar": ("synonym", 0.6),
    "see_also": ("strong", 0.5),
    "entailment": ("strong", 0.3),
    "antonym": ("antonym", -0.7),
    "opposite": ("antonym", -0.3),
    "negated": ("antonym", -0.3),
    "hypernym": ("hypernym", 0.6),
    "genus": ("hypernym", 0.6),
    "hypernym_2": ("hypernym", 0.2),
    "hypernym_3": ("hypernym", 0.07),
    "hyponym": ("hyponym", 0.2),
    "derivation": ("stem", 0.3),
    "stem": ("stem", 0.6),
    "abbreviation": ("abbreviation", 1.0),
    "strong": ("strong", 0.3),
    "gloss": ("weak", 0.25),
    "context": ("context", 0.08),
    "etymology": ("etymology", 0.02),
    "prefix": ("prefix", 0.05),
    "suffix": ("suffix", 0.05),
}
# Log-linear weights of the concept graph's sense features and link features.
SENSE_WEIGHTS = np.array([0.1, -0.7, -0.7, -1.5, 0.0, -1.5], np.float32)
LINK_WEIGHTS = np.array([1.0, -0.6, 2.0], np.float32)
# How far a sense gains by fitting its word's use in patents.
USAGE_WEIGHT = 6.0
# The factor on links to terms that patents do not use.
UNUSED_TARGET = 0.4
# The power to which a link's summed weight is raised.
DAMPING = 0.5
# To keep the table small, a reading keeps links in proportion to its word's senses.
LINKS_FOR_A_SENSE, FEWEST_FOR_A_PATENT_WORD, MOST_LINKS = 4, 20, 52

Array = NDArray[Any]


class Links(NamedTuple):
    """A reading is a word's index times the number of parts of speech, plus its own."""

    reading: Array
    type: Array
    target: Array
    weight: Array

    def take(self, rows: Array) -> "Links":
        return Links(*(column[rows] for column in self))


def train_tdv(wiktionary: Sequence[Sense], wordnet: Sequence[Sense], usage: WordVectors) -> Table:
    graph = concept_graph(wiktionary, wordnet)
    table = build_table(graph, find_pointers(wiktionary, wordnet, usage), usage)
    return replace(table, related=related_pairs(table, usage))


def build_table(graph: ConceptGraph, pointers: Sequence[Pointer], usage: WordVectors) -> Table:
    """`usage` tells which words and senses patents use. The table has no related words yet."""
    terms = sorted({*graph.words, *(pointer.word for pointer in pointers)})
    index = {term: at for at, term in enumerate(terms)}
    moved = np.array([index[word] for word in graph.words])
    parts = len(PARTS_OF_SPEECH)
    readings = moved[graph.word] * parts + graph.pos
    weights = np.exp(graph.link_features @ LINK_WEIGHTS)
    weights *= np.array([LINKS[kind][1] for kind in KINDS], np.float32)[graph.kind]
    fit = _fit_to_usage(graph, np.abs(weights), usage)
    sense_weights = np.exp(graph.sense_features @ SENSE_WEIGHTS + USAGE_WEIGHT * fit)
    mass = np.bincount(readings, sense_weights, len(terms) * parts).reshape(-1, parts)
    rarity = _rarity(index, usage.words)

    weights *= sense_weights[graph.sense]
    weights[rarity[moved[graph.target]] == 255] *= UNUSED_TARGET
    types = np.array([LINK_TYPES.index(LINKS[kind][0]) for kind in KINDS])[graph.kind]
    links = _merged(Links(readings[graph.sense], types, moved[graph.target], weights))

    in_patents = rarity < 255
    allowed = np.bincount(readings // parts, minlength=len(terms)) * LINKS_FOR_A_SENSE + 1
    allowed = np.clip(allowed, in_patents * FEWEST_FOR_A_PATENT_WORD, MOST_LINKS)
    # Words with only obsolete, slang or proper-name senses are left out, unless patents use them.
    allowed[(mass.sum(axis=1) < 0.3) & ~in_patents] = 0
    allowed[[index[pointer.word] for pointer in pointers if pointer.replaces]] = 0
    links = _strongest(links, allowed)
    mass[allowed == 0] = 0
    return _packed(terms, links, mass, _pointer_links(pointers, index, mass), rarity)


def _fit_to_usage(graph: ConceptGraph, weights: Array, usage: WordVectors) -> Array:
    """How near each sense's terms lie to its word in patents, beside the word's average sense.

    This is what makes a screw a fastener first and a prison guard last.
    """
    rows = usage.rows(graph.words)
    # A stem is near its word whatever the sense.
    telling = ~np.isin(graph.kind, [KINDS.index("stem"), KINDS.index("derivation")])
    shape = len(graph.word), len(usage.words)
    mixtures = csr_array((weights * telling, (graph.sense, rows[graph.target])), shape)
    used = np.flatnonzero(rows[graph.word] != UNKNOWN)
    centres = mixtures[used] @ usage.vectors
    centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 0.1
    words = graph.word[used]
    nearness = np.einsum("ij,ij->i", centres, usage.vectors[rows[words]])
    fit = np.zeros(len(graph.word), np.float32)
    fit[used] = nearness - np.bincount(words, nearness)[words] / np.bincount(words)[words]
    return fit


def _rarity(index: dict[str, int], patent_words: Sequence[str]) -> NDArray[np.uint8]:
    """Like inverse document frequency, with Zipf's law for the counts."""
    counts: Counter[str] = Counter()
    for rank, word in enumerate(patent_words):
        lemma = next((lemma for lemma, _ in possible_lemmas(word) if lemma in index), word)
        for term in {word, lemma} & index.keys():
            counts[term] += 10**7 // (rank + 10)
    rarity = np.full(len(index), 255, np.uint8)
    for term, count in counts.items():
        rarity[index[term]] = np.clip(np.log(10**6 / count) / np.log(10**4) * 255, 50, 254)
    return rarity


def _groups(keys: Array) -> Array:
    return np.flatnonzero(np.diff(keys, prepend=-1))


def _merged(links: Links) -> Links:
    """Sums the senses. A link takes its largest part's type, and repeats count ever less."""
    names = list(DIMENSION_OF.values())
    dimension = np.array([names.index(name) for name in names])[links.type]
    keys = (links.reading * len(names) + dimension) * (links.target.max() + 1) + links.target
    order = np.lexsort((-np.abs(links.weight), keys))
    firsts = _groups(keys[order])
    totals = np.add.reduceat(links.weight[order], firsts)
    merged = links.take(order[firsts])._replace(weight=np.sign(totals) * np.abs(totals) ** DAMPING)
    return merged.take(totals != 0)


def _strongest(links: Links, allowed: Array) -> Links:
    """Weights become shares of their reading's largest."""
    links = links.take(np.lexsort((-np.abs(links.weight), links.reading)))
    first = links.reading.searchsorted(links.reading)
    links = links._replace(weight=links.weight / np.abs(links.weight[first]))
    return links.take(
        np.arange(len(first)) - first < allowed[links.reading // len(PARTS_OF_SPEECH)]
    )


def _pointer_links(pointers: Sequence[Pointer], index: dict[str, int], mass: Array) -> Links:
    """Weights are masses. Forms that the inflection rules resolve anyway are left out."""
    reach = mass.copy()
    for pointer in pointers:
        if pointer.replaces and pointer.target in index:
            reach[index[pointer.word]] = mass[index[pointer.target]]
    rows: dict[tuple[int, int], float] = {}
    for word, pos, target, weight, _ in pointers:
        if target not in index or not reach[index[target], pos]:
            continue
        by_rule = next(
            (w for w, _ in possible_lemmas(word) if w in index and reach[index[w]].any()), ""
        )
        if by_rule != target or reach[index[word]].any():
            reading = index[word] * len(PARTS_OF_SPEECH) + pos
            rows.setdefault((reading, index[target]), weight * reach[index[target], pos])
    readings, targets = np.array(list(rows), np.int64).reshape(-1, 2).T
    types = np.full(len(rows), LINK_TYPES.index("inflection"))
    return Links(readings, types, targets, np.array(list(rows.values())))


def _packed(
    terms: list[str], links: Links, mass: Array, pointers: Links, rarity: NDArray[np.uint8]
) -> Table:
    parts = len(PARTS_OF_SPEECH)
    own = np.unique(links.reading)
    readings = np.concatenate([own, pointers.reading])
    masses = np.concatenate([mass.ravel()[own], pointers.weight])
    largest = np.zeros(len(terms))
    np.maximum.at(largest, readings // parts, masses)

    used = np.unique(np.concatenate([readings // parts, links.target, pointers.target]))
    if len(used) > MAX_TERMS:
        raise LimitError(f"The dictionaries have over {MAX_TERMS:,} terms. Give fewer of them.")
    shares = masses / largest[readings // parts]
    cells = [
        pack_cells(readings % parts, np.full(len(readings), HEADER), shares),
        pack_cells(used.searchsorted(links.target), links.type, links.weight),
        pack_cells(used.searchsorted(pointers.target), pointers.type, np.ones(len(pointers.type))),
    ]
    numbers = np.arange(len(readings))
    header = np.concatenate([numbers, own.searchsorted(links.reading), numbers[len(own) :]])
    word = readings[header] // parts
    order = np.lexsort((header, word))
    starts = np.append(word[order].searchsorted(used), len(word)).astype(np.uint32)
    no_related = np.zeros((3, 0), np.int32)
    return Table(
        [terms[i] for i in used], starts, np.concatenate(cells)[order], rarity[used], no_related
    )
