"""Words with their morphemes, and the cuts and edits that turn one into the other."""

import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import takewhile
from operator import eq
from pathlib import Path

from claimscope.analyzers.morphology import Edit
from claimscope.analyzers.morphology_features import Lexicon
from claimscope.training.lexicon.senses import MORPHEME_KINDS, Sense

Segmentations = dict[str, list[str]]
# The edit of the morpheme that ends at each offset.
Cuts = dict[int, Edit]

LETTERS = re.compile(r"[^\W\d_]+")
INFLECTIONS = ("ing", "est", "ed", "er", "s")
DEEPEST_EXPANSION = 6


def read_sigmorphon(paths: Iterable[Path]) -> Segmentations:
    found = {}
    for path in paths:
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                word, morphemes = line.lower().split("\t")[:2]
                found[word] = morphemes.split(" @@")
    return found


def etymology_segmentations(senses: Iterable[Sense], known: Segmentations) -> Segmentations:
    """Splits from etymologies, and inflections of split words, expanded to smallest morphemes."""
    derived: Segmentations = {}
    inflected: Segmentations = {}
    for sense in senses:
        word = sense.word.lower()
        if parts := [r.target.lower() for r in sense.relations if r.kind in MORPHEME_KINDS]:
            derived.setdefault(word, parts)
        for lemma in (r.target for r in sense.relations if r.kind == "inflection"):
            if ending := next(filter(word.endswith, INFLECTIONS), None):
                inflected.setdefault(word, [lemma.lower(), ending])
    splits = derived | known
    # Of any other lemma we cannot tell whether it is one morpheme.
    wanted = {word: parts for word, parts in inflected.items() if parts[0] in splits} | derived

    def expanded(parts: list[str], depth: int) -> Iterator[str]:
        for part in parts:
            # Short parts are affixes, which only look like words: "-ing", "re-".
            if depth and len(part) > 4 and len(splits.get(part, ())) > 1:
                yield from expanded(splits[part], depth - 1)
            else:
                yield part

    return {word: list(expanded(parts, DEEPEST_EXPANSION)) for word, parts in wanted.items()}


def surface_segmentations(analyses: Mapping[str, Sequence[Sequence[str]]]) -> Segmentations:
    """Morpho Challenge's first analysis of each run of letters, with "ax es" cut as "axe s"."""
    found = {}
    for first, *_ in analyses.values():
        for run in re.split(r" - | 's?$", " ".join(first)):
            pieces = re.sub(r" es$", "e s", run).split()
            if LETTERS.fullmatch("".join(pieces)):
                found["".join(pieces)] = pieces
    return found


def word_classes(senses: Iterable[Sense]) -> Lexicon:
    """Noun, verb and modifier make three bits; the count of senses stands in for frequency."""
    bits: dict[str, int] = defaultdict(int)
    counts: Counter[str] = Counter()
    for word, pos, gloss, *_ in senses:
        if gloss and len(word) > 1 and word.isalpha() and word.islower():
            bits[word] |= {"NOUN": 1, "VERB": 2}.get(pos, 4)
            counts[word] += 1
    return {
        word: bits[word] + 8 * sum(n > step for step in (1, 3, 7)) for word, n in counts.items()
    }


def align(word: str, morphemes: Sequence[str]) -> Cuts | None:
    """The cuts that need the fewest letters changed, or None if the morphemes do not fit.

    Each piece starts as its morpheme does. Of equal choices the earlier piece takes the edit:
    "gor(e) ed", not "gore (e)d".
    """

    @cache
    def best(start: int, index: int) -> tuple[float, Cuts] | None:
        if index == len(morphemes) or start == len(word):
            return (0, {}) if (index, start) == (len(morphemes), len(word)) else None
        morpheme = morphemes[index]
        matching = sum(takewhile(bool, map(eq, word[start:], morpheme)))
        options = []
        for end in range(start + 1, min(start + matching + 4, len(word)) + 1) if matching else ():
            if rest := best(end, index + 1):
                kept = min(matching, end - start)
                edit = Edit(end - start - kept, morpheme[kept:])
                cost = (edit.drop + len(edit.append)) * (1 + index / 100)
                options.append((cost + rest[0], {end: edit, **rest[1]}))
        return min(options, key=lambda option: option[0], default=None)

    found = best(0, 0)
    return found[1] if found else None
