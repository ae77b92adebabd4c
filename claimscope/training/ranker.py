"""Fits the ranker's weights to judged topics by a listwise softmax loss."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import replace
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from claimscope.errors import InputError
from claimscope.evaluation.figures import Figure
from claimscope.evaluation.signals import Judged, mean_average_precision
from claimscope.models.stem_table import Floats
from claimscope.search_api.ranking.pool import Pool
from claimscope.search_api.ranking.ranker import Ranker, Weights, standardized
from claimscope.search_api.ranking.scoring import context_signals, hybrid_scores
from claimscope.search_api.ranking.text_signals import Signals

FEWEST_TOPICS = 20
FOLDS = 3
# The chance that a signal is hidden from a topic, as when a dump lacks its field.
DROPOUT = 0.05
THINNED_TOPICS = 0.2
# Each topic is seen this often, so that the weights depend little on one draw.
DRAWS = 2
# Spreads weight over signals that agree, which carries better to other fields.
TEXT_PENALTY = 0.01
CONTEXT_PENALTY = 1e-4
# Offices search by class, so a shared class is worth about a third of the text match. It is
# fixed because collections with citations to learn from often have no classes.
CLASS_WEIGHT = 0.25

ABLATIONS = {
    "BM25, all fields": ("bm25", "bm25_abstract", "bm25_claims"),
    "multi-word terms": ("terms",),
    "TDVs": ("tdv",),
    "shipped vectors": ("dense", "passage_meaning", "title"),
    "fitted space": ("fitted",),
    "element coverage": (
        "element_words",
        "element_meaning",
        "element_levels",
        "element_novelty",
        "preamble",
    ),
    "requirement levels": ("element_levels", "preamble"),
    "novelty": ("element_novelty",),
    "feedback": ("feedback", "forerunner"),
    "age": ("settled",),
    "citations": ("citations",),
}


def fit_ranker(topics: Sequence[Judged], seed: int) -> Ranker:
    _require_enough(topics)
    return _fitted(topics, seed, ())


def _require_enough(topics: Sequence[Judged]) -> None:
    useful = sum(bool(topic.relevant.any()) for topic in topics)
    if useful < FEWEST_TOPICS:
        raise InputError(
            f"Training needs {FEWEST_TOPICS} topics that find a relevant patent in the index;"
            f" there are {useful}. Give more, and check the numbers in the qrels."
        )


def _fitted(topics: Sequence[Judged], seed: int, without: Collection[str]) -> Ranker:
    random = np.random.default_rng(seed)
    topics = [*topics] * DRAWS

    def fit(signals: Sequence[Signals], hidden: Collection[str], penalty: float) -> Weights:
        names = sorted({name for own in signals for name in own} - {*hidden, *without})
        kept = np.transpose([_kept(name, len(signals), seed) for name in names])
        tables = [_table(own, names) * mask for own, mask in zip(signals, kept, strict=True)]
        return dict(zip(names, _softmax_weights(tables, topics, penalty), strict=True))

    texts = [{name: standardized(v) for name, v in topic.signals.items()} for topic in topics]
    plain, fitted = fit(texts, ["fitted"], TEXT_PENALTY), fit(texts, [], TEXT_PENALTY)
    ranker = Ranker(plain, fitted, {}, {})
    contexts = [
        context_signals(
            _thinned(topic.pool, random),
            ranker.text_scores(text, topic.pool.described),
            topic.context,
        )
        for topic, text in zip(topics, texts, strict=True)
    ]
    stages = (
        fit(contexts, ["classes", *hidden], CONTEXT_PENALTY)
        for hidden in (["citations"], ["forerunner"])
    )
    context, cited = (own | {"classes": CLASS_WEIGHT} for own in stages)
    return replace(ranker, context=context, cited=cited)


def cross_validated(
    topics: Sequence[Judged], seed: int, without: Collection[str] = ()
) -> tuple[float, float]:
    """MAP@100 with citations and without."""
    _require_enough(topics)
    held_out: list[Judged] = []
    scores: dict[bool, list[Floats]] = {True: [], False: []}
    for fold in range(FOLDS):
        ranker = _fitted([t for i, t in enumerate(topics) if i % FOLDS != fold], seed, without)
        for topic in topics[fold::FOLDS]:
            held_out.append(topic)
            for citations, own in scores.items():
                context = replace(topic.context, citations=citations)
                own.append(hybrid_scores(topic.pool, topic.signals, context, ranker))
    cited, uncited = (mean_average_precision(held_out, own) for own in scores.values())
    return cited, uncited


def ablation(topics: Sequence[Judged], seed: int) -> Iterator[Figure]:
    """The ranker refitted without each kind of signal. The baseline is BM25 with k1=4 and b=1."""
    baseline = mean_average_precision(topics, (topic.signals["bm25"] for topic in topics))
    for name, without in {"": (), **ABLATIONS}.items():
        cited, uncited = cross_validated(topics, seed, without)
        label = f"MAP@100 without {name}" if without else "MAP@100, all signals"
        yield Figure(label, cited, baseline)
        if name != "citations":
            yield Figure(f"{label}, --no-citations", uncited, baseline)


def _thinned(pool: Pool, random: np.random.Generator) -> Pool:
    """Now and then most candidates lose their citations, as in a dump with a sparse graph."""
    if random.random() >= THINNED_TOPICS:
        return pool
    thin = copy(pool)
    thin.profiles = [p if random.random() < 0.2 else replace(p, cited="") for p in pool.profiles]
    return thin


def _kept(name: str, topics: int, seed: int) -> NDArray[np.bool_]:
    """Drawn by the signal's name, so that leaving one out does not change the others' draws."""
    chances = np.random.default_rng([seed, crc32(name.encode())]).random(topics)
    return chances >= (0 if name in ("text", "citations") else DROPOUT)


def _table(signals: Signals, names: Sequence[str]) -> Floats:
    absent = np.zeros(len(next(iter(signals.values()))), np.float32)
    return np.column_stack([signals.get(name, absent) for name in names])


def _softmax_weights(
    tables: Sequence[Floats], topics: Sequence[Judged], penalty: float
) -> list[float]:
    """Weights are never negative: no collection may teach that a better match is worse."""
    table = np.vstack(tables).astype(np.float64)
    sizes = np.array([len(own) for own in tables])
    starts = np.cumsum(sizes) - sizes
    targets = np.concatenate([topic.relevant / topic.wanted for topic in topics]) / len(topics)
    masses = np.add.reduceat(targets, starts)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
        sums = np.add.reduceat(np.exp(scores), starts)
        value = masses @ np.log(sums) - targets @ scores + penalty * weights @ weights
        errors = np.exp(scores) * np.repeat(masses / sums, sizes) - targets
        return value, errors @ table + 2 * penalty * weights

    count = table.shape[1]
    found = minimize(loss, np.zeros(count), jac=True, method="L-BFGS-B", bounds=[(0, None)] * count)
    return found.x.round(4).tolist()
