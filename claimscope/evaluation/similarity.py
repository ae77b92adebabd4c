"""Word and phrase similarity: Term Definition Vectors, word2vec, and a ranker over both."""

from collections.abc import Sequence
from math import log1p
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata, spearmanr

from claimscope.analyzers import tdv
from claimscope.analyzers.tdv_space import content_words
from claimscope.analyzers.vectors import unit
from claimscope.analyzers.words import stems
from claimscope.evaluation.figures import Figure
from claimscope.models.word_vectors import patent_word_vectors

FOLDS = 10
# Of the ranker's features, these say how strongly one word links to the other.
DIRECT_LINKS = ("synonym", "antonym", "hypernym", "hyponym", "strong", "weak")
_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "j": "ADJ"}
_TDV, _ELEMENT, _WORD2VEC = range(3)

Floats = NDArray[np.float64]


class Pair(NamedTuple):
    a: str
    b: str
    score: float
    pos: str | None = None


def read_pairs(data: Path, name: str) -> list[Pair]:
    lines = (data / "similarity" / name).read_text("utf-8").splitlines()
    if name.startswith("men"):
        rows = [line.split() for line in lines[1:]]
        return [
            Pair(a[:-2], b[:-2], float(s), _TAGS[a[-1]] if a[-1] == b[-1] else None)
            for a, b, s in rows
        ]
    rows = [line.split("\t") for line in lines[0 if name.startswith("rg") else 1 :]]
    if name.startswith("simlex"):
        return [Pair(row[0], row[1], float(row[3]), _TAGS[row[2].lower()]) for row in rows]
    return [Pair(row[0], row[1], float(row[-1])) for row in rows]


def similarity_figures(data: Path) -> list[Figure]:
    """Spearman correlations, with word2vec as the baseline."""
    simlex = read_pairs(data, "simlex-999.tsv")
    features, gold = pair_features(simlex), _scores(simlex)
    combined = cross_validated(features, gold)
    figures = []
    # The table's weights were chosen on the first, third, fifth... pairs.
    for name, rows in (("SimLex-999, held-out half", np.s_[1::2]), ("SimLex-999", np.s_[:])):
        figures += _figures(name, features[rows], combined[rows], gold[rows], (0.56, 0.62))
        figures.append(
            Figure(
                f"{name}: element vectors",
                _rho(features[rows, _ELEMENT], gold[rows]),
                figures[-1].baseline,
            )
        )
    for name, file, published in (
        ("WordSim-353", "wordsim-353.tsv", (0.36, 0.75)),
        ("RG-65", "rg-65.tsv", (0.68, 0.72)),
    ):
        pairs = read_pairs(data, file)
        # These sets score relatedness, and opposites are related.
        features, gold = pair_features(pairs, signed=False), _scores(pairs)
        figures += _figures(name, features, cross_validated(features, gold), gold, published)
    for name, train_file, test_file, paper in (
        ("MEN test", "men.dev.txt", "men.test.txt", (0.42, 0.78)),
        ("Patent phrases dev", "patent-phrases.train.tsv", "patent-phrases.dev.tsv", (None, None)),
    ):
        train, test = read_pairs(data, train_file), read_pairs(data, test_file)
        signed = not name.startswith("MEN")
        features = pair_features(test, signed)
        combined = features @ fit_ranker(pair_features(train, signed), _scores(train))
        figures += _figures(name, features, combined, _scores(test), paper)
    return [*figures, _related_words_figure(train + test)]


def pair_features(pairs: Sequence[Pair], signed: bool = True) -> Floats:
    firsts, seconds = [pair.a for pair in pairs], [pair.b for pair in pairs]
    cosines = np.zeros(len(pairs))
    for pos in {pair.pos for pair in pairs}:
        rows = [row for row, pair in enumerate(pairs) if pair.pos == pos]
        a, b = (tdv.tdv_matrix([texts[row] for row in rows], pos) for texts in (firsts, seconds))
        cosines[rows] = (a * b).sum(axis=1)
    elements = [
        sum(weight * b.get(link, 0) for link, weight in a.items())
        for a, b in zip(tdv.element_tdvs(firsts), tdv.element_tdvs(seconds), strict=True)
    ]
    definitional = np.column_stack([cosines, elements])
    definitional = definitional if signed else np.abs(definitional)
    distributional = (_mean_vectors(firsts) * _mean_vectors(seconds)).sum(axis=1)
    # People tell a small overlap from none more sharply than a large one from a larger.
    squashed = np.arcsinh(30 * definitional[:, _TDV]) / 4
    direct = np.array([_direct_links(pair) for pair in pairs])
    tags = np.array([[pair.pos == "VERB", pair.pos == "ADJ"] for pair in pairs])
    interactions = squashed[:, None] * np.column_stack([tags, squashed < 0, distributional])
    return np.column_stack(
        [definitional, distributional, distributional == 0, squashed, direct, tags, interactions]
    )


def _mean_vectors(texts: Sequence[str]) -> Floats:
    words = patent_word_vectors()
    sums = np.array([words.vectors[words.rows(content_words(t))].sum(axis=0) for t in texts])
    return unit(sums).astype(np.float64)


def _direct_links(pair: Pair) -> list[float]:
    """Also each word's count of links, since short definitions overlap less by chance."""
    weights = dict.fromkeys(DIRECT_LINKS, 0.0)
    counts = []
    for word, other in ((pair.a, pair.b), (pair.b, pair.a)):
        links = tdv.word_links(word, pair.pos)
        counts.append(log1p(len(links)) / 3)
        for kind, term, weight in links:
            if term == other and kind in weights:
                weights[kind] += abs(weight)
    return [*weights.values(), *sorted(counts)]


def fit_ranker(features: Floats, scores: Floats) -> Floats:
    """A linear ranker. Least squares over all pairs' differences is ridge on centred data."""
    centred, ranks = features - features.mean(axis=0), rankdata(scores) / len(scores) - 0.5
    return np.linalg.solve(centred.T @ centred + 0.1 * np.eye(features.shape[1]), centred.T @ ranks)


def cross_validated(features: Floats, scores: Floats) -> Floats:
    """Each pair's score from a ranker that has not seen it."""
    fold = np.random.default_rng(0).permutation(len(scores)) % FOLDS
    predicted = np.zeros(len(scores))
    for held_out in (fold == number for number in range(FOLDS)):
        train = features[~held_out]
        ranker = fit_ranker(train, scores[~held_out])
        predicted[held_out] = (features[held_out] - train.mean(axis=0)) @ ranker
    return predicted


def _figures(
    name: str, features: Floats, combined: Floats, gold: Floats, published: Sequence[float | None]
) -> list[Figure]:
    baseline = _rho(features[:, _WORD2VEC], gold)
    return [
        Figure(f"{name}: TDV", _rho(features[:, _TDV], gold), baseline, published[0]),
        Figure(f"{name}: TDV + word2vec + ranker", _rho(combined, gold), baseline, published[1]),
    ]


def _related_words_figure(pairs: Sequence[Pair]) -> Figure:
    """Of the rated word pairs that `related_words` offers, the share rated 0.5 or more of 1.

    The baseline offers as many pairs, those nearest by word2vec.
    """
    words = [p for p in pairs if " " not in p.a + p.b and stems(p.a) != stems(p.b)]
    offered = [stems(p.b) in (stems(word) for word, _ in tdv.related_words(p.a, 8)) for p in words]
    good = _scores(words) >= 0.5
    nearness = (_mean_vectors([p.a for p in words]) * _mean_vectors([p.b for p in words])).sum(1)
    nearest = np.argsort(-nearness)[: sum(offered)]
    name = f"Patent phrases: precision of {sum(offered)} related words"
    return Figure(name, float(good[offered].mean()), float(good[nearest].mean()))


def _scores(pairs: Sequence[Pair]) -> Floats:
    return np.array([pair.score for pair in pairs])


def _rho(predicted: Floats, gold: Floats) -> float:
    return float(spearmanr(predicted, gold).statistic)
