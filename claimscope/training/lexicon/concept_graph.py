"""Every sense's links to other words, as columns, with the evidence on each link's weight."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from math import log

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.tdv_table import PARTS_OF_SPEECH
from claimscope.analyzers.words import plain_words
from claimscope.training.lexicon.glosses import GlossReader
from claimscope.training.lexicon.senses import Relation, Sense

KINDS = (
    *("synonym", "similar", "see_also", "entailment", "antonym", "opposite", "derivation"),
    *("hypernym", "hypernym_2", "hypernym_3", "hyponym", "context"),
    *("equivalent", "genus", "gloss", "negated", "strong"),
    *("abbreviation", "etymology", "prefix", "stem", "suffix"),
)
_KIND_INDEX = {kind: index for index, kind in enumerate(KINDS)}
_LABELS = (files("claimscope.training.lexicon") / "labels.txt").read_text("utf-8").splitlines()
MARGINAL_LABELS, GRAMMAR_LABELS = (frozenset(line.split(": ")[1].split(", ")) for line in _LABELS)


@dataclass(frozen=True)
class ConceptGraph:
    words: list[str]
    # By sense.
    word: NDArray[np.int32]
    pos: NDArray[np.int32]
    sense_features: NDArray[np.float32]
    # By link.
    sense: NDArray[np.int32]
    kind: NDArray[np.int32]
    target: NDArray[np.int32]
    link_features: NDArray[np.float32]


def is_marginal(sense: Sense) -> bool:
    return not MARGINAL_LABELS.isdisjoint(sense.labels)


def link_term(text: str) -> str:
    """A term as link names spell it: no dots or spaces, which Elasticsearch keys should lack."""
    return "_".join(text.lower().replace(".", "").split())


def concept_graph(wiktionary: Sequence[Sense], wordnet: Sequence[Sense]) -> ConceptGraph:
    reader = GlossReader([*wiktionary, *wordnet])
    index: dict[str, int] = {}
    senses, links, strengths = array("i"), array("i"), array("f")
    features: list[tuple[float, ...]] = []
    for from_wordnet, source in enumerate((wiktionary, wordnet)):
        ranks: Counter[tuple[str, str]] = Counter()
        for sense in source:
            if not sense.word.isalnum():
                continue
            relations = [r for r in _relations(sense, reader) if r.kind in _KIND_INDEX]
            if not relations:
                continue
            for relation in relations:
                target_index = index.setdefault(relation.target, len(index))
                links.extend((len(features), _KIND_INDEX[relation.kind], target_index))
                strengths.append(relation.strength)
            word_index = index.setdefault(sense.word, len(index))
            senses.extend((word_index, PARTS_OF_SPEECH.index(sense.pos)))
            ranks[sense.word, sense.pos] += 1
            features.append(_sense_features(sense, from_wordnet, ranks[sense.word, sense.pos]))
    words, renumbered = np.unique(
        np.array(list(map(link_term, index)), object), return_inverse=True
    )
    word, pos = np.array(senses).reshape(-1, 2).T
    link_sense, kind, target = np.array(links).reshape(-1, 3).T
    word, target = (renumbered.astype(np.int32)[column] for column in (word, target))
    kept = word[link_sense] != target
    link_sense, kind, target = link_sense[kept], kind[kept], target[kept]
    alike = link_sense * np.int64(len(KINDS)) + kind
    link_features = [
        np.log(np.array(strengths)[kept]),
        np.log(np.bincount(alike)[alike]),
        # The more senses link to a word, the less a link to it says.
        np.log(np.log(len(word) / (1 + np.bincount(target)[target] / 4)) / 9),
    ]
    return ConceptGraph(
        words.tolist(),
        word,
        pos,
        np.array(features, np.float32),
        link_sense,
        kind,
        target,
        np.stack(link_features, axis=1, dtype=np.float32),
    )


def _relations(sense: Sense, reader: GlossReader) -> Iterator[Relation]:
    yield from sense.relations
    for kind, target, _ in sense.relations:
        # Texts are matched word by word, so "LED" must link to "light", "emit" and "diode".
        if kind == "abbreviation" or (kind == "synonym" and sense.word.isupper()):
            spelled_out = [
                word for word in plain_words(target) if word not in reader.function_words
            ]
            yield from (Relation("abbreviation", reader.lemma(word)) for word in spelled_out)
    if sense.gloss:
        yield from reader.relations(sense)
        yield from (Relation("context", label) for label in _topics(sense))


def _topics(sense: Sense) -> list[str]:
    return [
        label
        for label in sense.labels
        if label.isalpha() and label not in MARGINAL_LABELS and label not in GRAMMAR_LABELS
    ]


def _sense_features(sense: Sense, from_wordnet: int, rank: int) -> tuple[float, ...]:
    return (
        from_wordnet,
        from_wordnet * log(rank),
        (1 - from_wordnet) * log(rank),
        is_marginal(sense),
        bool(_topics(sense)),
        not sense.word.islower(),
    )
