"""Words that take another word's meaning: inflections and variant spellings."""

from collections.abc import Iterator, Sequence
from math import exp
from typing import NamedTuple

from claimscope.analyzers.tdv_inflections import possible_lemmas
from claimscope.analyzers.tdv_table import PARTS_OF_SPEECH
from claimscope.models.word_vectors import UNKNOWN, WordVectors
from claimscope.training.lexicon.concept_graph import is_marginal
from claimscope.training.lexicon.senses import Sense

# The share of its target's weight that a pointer has beside the word's own senses.
INFLECTION, VARIANT, MARGINAL = 0.5, 0.1, 0.02


class Pointer(NamedTuple):
    """`replaces` marks a mere spelling, whose own WordNet senses would only set it apart."""

    word: str
    pos: int
    target: str
    weight: float
    replaces: bool


def find_pointers(
    wiktionary: Sequence[Sense], wordnet: Sequence[Sense], usage: WordVectors
) -> list[Pointer]:
    defined = {s.word.lower() for s in wiktionary if s.gloss and not is_marginal(s)}
    pointers = []
    for sense in (*wiktionary, *wordnet):
        if sense.gloss or not sense.relations or not sense.word.isalnum():
            continue
        kind, target, _ = sense.relations[0]
        word, target = sense.word.lower(), target.lower().replace("-", "")
        if kind in ("inflection", "variant") and word != target:
            marginal = is_marginal(sense) or not sense.word.islower()
            weight = MARGINAL if marginal else INFLECTION if kind == "inflection" else VARIANT
            replaces = weight == VARIANT and word not in defined and target in defined
            pointers.append(
                Pointer(word, PARTS_OF_SPEECH.index(sense.pos), target, weight, replaces)
            )
    pointers += list(_unlisted_inflections([*wiktionary, *wordnet], pointers))
    return [p._replace(weight=p.weight * _used_alike(p, usage)) for p in pointers]


def _used_alike(pointer: Pointer, usage: WordVectors) -> float:
    """In patents "coupled" is a form of "couple", but "LED" is seldom one of "lead"."""
    rows = usage.rows([pointer.word, pointer.target])
    if UNKNOWN in rows:
        return 1.0
    return exp(8 * min(float(usage.vectors[rows[0]] @ usage.vectors[rows[1]]) - 0.5, 0.1))


def _unlisted_inflections(senses: Sequence[Sense], listed: list[Pointer]) -> Iterator[Pointer]:
    """A dictionary may define "threaded" and not say that it is a form of "thread"."""
    readings = {(s.word, s.pos) for s in senses if s.gloss and not is_marginal(s)}
    words = {s.word.lower() for s in senses if s.word.isalpha()} - {p.word for p in listed}
    for word in sorted(words):
        for lemma, pos in possible_lemmas(word):
            if len(lemma) > 3 and (lemma, pos or "NOUN") in readings:
                yield Pointer(word, PARTS_OF_SPEECH.index(pos or "NOUN"), lemma, VARIANT, False)
                break
