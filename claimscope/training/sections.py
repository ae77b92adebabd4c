"""Trains the section segmenter, and beside it the paper's design and the paper's baseline."""

import random
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from claimscope.analyzers.sections.decoding import LABELS, Labels, best_labels
from claimscope.analyzers.sections.model import (
    COLUMNS,
    DESIGNS,
    Encoded,
    Perceptron,
    SectionModel,
    described,
)
from claimscope.analyzers.sections.term_order import Rows, TermOrder, joined, pairs_in_window
from claimscope.evaluation.flattening import LAYOUTS, Block, blocks, flatten
from claimscope.evaluation.sections import labelled, patents_for
from claimscope.models.word_vectors import WordVectors, patent_word_vectors
from claimscope.records import Patent

VOCABULARY = 4000
PAIRS = 100_000
FEATURES = 14_000
EPOCHS = 8
# The right labels must win by this much for each sentence that a rival labelling gets wrong.
MARGIN = {"shipped": 30.0, "top": 0.0, "mean": 0.0}

Example = tuple[list[list[str]], list[list[str]], Labels]


def train(data: Path, out: Path, seed: int, count: int | None = None) -> Path:
    rng = random.Random(seed)
    patents = patents_for("train", data, rng)[:count]
    examples = [
        _example(patent, rng.random() < 0.5, rng.choice(LAYOUTS), rng) for patent in patents
    ]
    # Where an abstract ends is the hard part when neither a heading nor a line break shows it.
    examples += [_example(_opening(patent), False, "run-on", rng) for patent in patents]
    shipped = patent_word_vectors()
    words = WordVectors(shipped.words[:VOCABULARY], shipped.vectors[:VOCABULARY])
    order = term_order([words.rows(row) for rows, _, _ in examples[:1500] for row in rows])
    counts = Counter(name for _, rows, _ in examples for name in {n: 1 for r in rows for n in r})
    ids = {name: number for number, (name, _) in enumerate(counts.most_common(FEATURES))}
    model = SectionModel(words, order, ids, {})
    perceptrons = {}
    for design in DESIGNS:
        full = design == "shipped"
        encoded = [
            (model.encode(rows, names if full else [["bias"]] * len(rows), design), gold)
            for rows, names, gold in (examples if full else examples[:2000])
        ]
        perceptrons[design] = fit(encoded, MARGIN[design], rng)
    replace(model, perceptrons=perceptrons).save(out / "sections")
    return out / "sections"


def term_order(sentences: Sequence[Rows]) -> TermOrder:
    """The probabilities of the most frequent pairs of words, in both their orders."""
    every = np.concatenate([keys for _, keys in pairs_in_window(*joined(sentences), VOCABULARY)])
    counts = np.bincount(every, minlength=VOCABULARY**2).astype(np.int32)
    either = counts + counts.reshape(VOCABULARY, VOCABULARY).T.ravel()
    seen = np.flatnonzero(counts)
    keys = np.sort(seen[np.argsort(-either[seen], kind="stable")[:PAIRS]])
    probabilities = np.rint(255 * counts[keys] / either[keys])
    return TermOrder(keys.astype(np.int32), probabilities.astype(np.uint8))


def fit(examples: list[tuple[Encoded, Labels]], margin: float, rng: random.Random) -> Perceptron:
    """Collins's averaged perceptron, with a margin."""
    features = max(int(text.ids.max()) for text, _ in examples) + 1
    shapes = (features, COLUMNS), (examples[0][0].vectors.shape[1], len(LABELS))
    current, late = (Perceptron(*(np.zeros(s, np.float32) for s in shapes)) for _ in range(2))
    one_hot = np.eye(len(LABELS), dtype=np.float32)
    steps = EPOCHS * len(examples)
    for step in range(steps):
        if step % len(examples) == 0:
            rng.shuffle(examples)
        text, gold = examples[step % len(examples)]
        right = one_hot[gold]
        errors = right - one_hot[best_labels(current.scores(text) - margin * right)]
        if errors.any():
            _update(current, text, errors)
            _update(late, text, errors * (step / steps))
    return Perceptron(*(now - part for now, part in zip(current, late, strict=True)))


def _update(perceptron: Perceptron, text: Encoded, errors: np.ndarray) -> None:
    padded = np.pad(errors, ((1, 1), (0, 0)))
    changes = np.hstack([errors, padded[2:], padded[:-2]])
    owners = np.repeat(np.arange(len(errors)), np.diff(text.starts, append=len(text.ids)))
    wrong = np.count_nonzero(changes, axis=1)[owners] > 0
    np.add.at(perceptron.feature_weights, text.ids[wrong], changes[owners[wrong]])
    perceptron.vector_weights[:] += text.vectors.T @ errors


def _example(patent: Patent, headings: bool, layout: str, rng: random.Random) -> Example:
    parts = _with_clutter(blocks(_varied(patent, rng), headings, rng), patent, rng)
    text, sentences, gold = labelled(flatten(parts, layout, rng))
    words, names = described(text, sentences, "shipped")
    return words, [list(map(sys.intern, row)) for row in names], gold


def _opening(patent: Patent) -> Patent:
    return replace(patent, description=patent.description[:12], claims=patent.claims[:10])


def _varied(patent: Patent, rng: random.Random) -> Patent:
    """Users' texts lack sections, and descriptions repeat the claims as numbered clauses."""
    description, claims = patent.description, patent.claims
    # The middle of a description teaches little and costs most.
    kept = rng.choice((6, 8, 10, 14, 40))
    if len(description) > 2 * kept:
        description = description[:kept] + description[-kept:]
    if rng.random() < 0.06:
        clauses = [claim.replace("claim", rng.choice(("clause", "embodiment"))) for claim in claims]
        cut = rng.choice((len(description), len(description) // 2 + 1))
        description = [*description[:cut], *clauses, *description[cut:]]
    if rng.random() < 0.05:
        claims = [claim.partition(" ")[2] or claim for claim in claims]
    varied = Patent(
        patent.publication_number,
        title=patent.title if rng.random() < 0.85 else "",
        abstract=patent.abstract if rng.random() < 0.88 else "",
        description=description if rng.random() < 0.92 else [],
        claims=claims[: rng.choice((1, 3, 12, 12, 25, 25))] if rng.random() < 0.92 else [],
    )
    return varied if varied.abstract or varied.description or varied.claims else patent


def _with_clutter(parts: list[Block], patent: Patent, rng: random.Random) -> list[Block]:
    """Adds front matter, and after a section what OCR makes of drawings, and the title again."""
    words = [word for word in patent.abstract.split() if word.isalpha()] or ["frame"]
    cluttered: list[Block] = []
    if rng.random() < 0.15:
        lines = (
            patent.publication_number,
            f"Publication number: {patent.publication_number}",
            f"Filed: {patent.filing_date}",
            "United States Patent",
        )
        cluttered += [("other", line) for line in rng.sample(lines, rng.randint(1, 3))]
    for part, (following, _) in zip(parts, [*parts[1:], ("", "")], strict=True):
        cluttered.append(part)
        if part[0] not in ("abstract", "claims") or part[0] == following:
            continue
        if rng.random() < 0.15:
            count = rng.randint(1, rng.choice((6, 30, 30 if following else 250)))
            cluttered += [("other", _drawing_line(words, rng)) for _ in range(count)]
        if (part[0], following) == ("abstract", "description") and rng.random() < 0.1:
            cluttered.append(("title", rng.choice((patent.title, patent.title.upper())) or "TITLE"))
    return cluttered


def _drawing_line(words: list[str], rng: random.Random) -> str:
    number, name = rng.randint(1, 12), " ".join(rng.choices(words, k=rng.randint(1, 6)))
    specks = "".join(rng.choices("OoCcIlrt0123 -.,/()<>_    ", k=rng.randint(2, 30))) + "o"
    labels = (f"FIG. {number}", f"Figure {number}", f"{number}0 {number}2a", f"{name} {number}4")
    return rng.choice((*labels, name, name.upper(), name.capitalize(), specks, specks))
