"""The Morpho Challenge pair metric, on its English words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean, harmonic_mean
from typing import NamedTuple

from claimscope.analyzers.morphology import decompose, morphemes_by
from claimscope.analyzers.words import stem
from claimscope.evaluation.figures import Figure

PUBLISHED = (0.8705, 0.7615, 0.8124)
# A word's alternative analyses, each a list of morphemes.
Analyses = Mapping[str, Sequence[Sequence[str]]]


class PairScore(NamedTuple):
    precision: float
    recall: float
    f: float


def read_analyses(path: Path) -> dict[str, list[list[str]]]:
    rows = (line.split("\t") for line in path.read_text("latin-1").splitlines() if line.strip())
    return {word: [analysis.split() for analysis in text.split(", ")] for word, text in rows}


def challenge_training_words(data: Path) -> dict[str, list[list[str]]]:
    return read_analyses(data / "morphology" / "morphochallenge-2010.train.segments")


def challenge_test_words(data: Path) -> dict[str, list[list[str]]]:
    return read_analyses(data / "morphology" / "morphochallenge-2010.dev.labels")


def morphology_figures(data: Path) -> list[Figure]:
    """The baseline cuts off the ending that the Snowball stemmer would."""
    gold = challenge_test_words(data)
    ours = pair_score({w: [m] for w, m in zip(gold, decompose(gold), strict=True)}, gold)
    baseline = split_score(_stem_and_ending, gold)
    names = (
        f"Morpho Challenge, {len(gold)} words: {name}" for name in ("precision", "recall", "F")
    )
    return [Figure(*row) for row in zip(names, ours, baseline, PUBLISHED, strict=True)]


def _stem_and_ending(run: str) -> list[str]:
    root = stem(run) or run
    return list(filter(None, (root, run[len(root) :])))


def split_score(split: Callable[[str], Iterable[str]], gold: Analyses) -> PairScore:
    return pair_score({word: [morphemes_by(split, word)] for word in gold}, gold)


def pair_score(proposed: Analyses, gold: Analyses) -> PairScore:
    precision, recall = _confirmed(proposed, gold), _confirmed(gold, proposed)
    return PairScore(precision, recall, harmonic_mean([precision, recall]))


def _confirmed(source: Analyses, judge: Analyses) -> float:
    """The share of word pairs with morphemes in common in `source` that `judge` confirms.

    The challenge draws one partner at random for each morpheme of a word. This averages over all
    partners, which is the expected value of its figure.
    """
    words_with = defaultdict(set)
    for word, analyses in source.items():
        for analysis in analyses:
            for morpheme in analysis:
                words_with[morpheme].add(word)
    counts = {word: [Counter(analysis) for analysis in source[word]] for word in source}
    judged = {word: [Counter(analysis) for analysis in judge[word]] for word in source}

    def points(word: str, analysis: Counter[str], partner: str) -> float:
        claimed = _in_common([analysis], counts[partner])
        return min(_in_common(judged[word], judged[partner]) / claimed, 1)

    by_word = []
    for word, alternatives in counts.items():
        by_analysis = []
        for counted in alternatives:
            partners = filter(None, (words_with[m] - {word} for m in counted.elements()))
            if scores := [fmean(points(word, counted, p) for p in each) for each in partners]:
                by_analysis.append(fmean(scores))
        if by_analysis:
            by_word.append(fmean(by_analysis))
    return fmean(by_word) if by_word else 0.0


def _in_common(first: list[Counter[str]], second: list[Counter[str]]) -> int:
    return max(sum(min(n, b.get(m, 0)) for m, n in a.items()) for a in first for b in second)
