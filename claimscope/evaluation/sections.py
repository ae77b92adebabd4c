"""Section segmentation on flattened patents, by the thesis's per-class accuracy."""

import json
import lzma
import random
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from claimscope.analyzers.claim_tree import claim_tree
from claimscope.analyzers.sections import segment
from claimscope.analyzers.sections.assembly import assemble
from claimscope.analyzers.sections.decoding import LABELS, Labels, best_labels, labels_of
from claimscope.analyzers.sections.furniture import blank_furniture
from claimscope.analyzers.sections.labelling import labels_for
from claimscope.analyzers.sections.model import section_model
from claimscope.analyzers.sections.sentences import Sentence, split_sentences
from claimscope.evaluation.datasets import bulk_patents
from claimscope.evaluation.figures import Figure
from claimscope.evaluation.flattening import LAYOUTS, Flattened, blocks, flatten
from claimscope.records import Patent

PUBLISHED = 0.879


def part_of(patent: Patent) -> str:
    return {0: "test", 1: "dev"}.get(zlib.crc32(patent.publication_number.encode()) % 10, "train")


def patents_for(part: str, data: Path, rng: random.Random) -> list[Patent]:
    patents = [p for p in bulk_patents(data) if part_of(p) == part and p.description and p.claims]
    rng.shuffle(patents)
    return patents


def labelled(flat: Flattened) -> tuple[str, list[Sentence], Labels]:
    """The text without furniture, its sentences, and for each the label of its middle."""
    text = blank_furniture(flat.text)
    found = split_sentences(text)
    middles = ((sentence.start + sentence.end) // 2 for sentence in found)
    sections = (flat.sections[bisect_right(flat.starts, middle) - 1] for middle in middles)
    runs = [labels_of(section, len(list(run))) for section, run in groupby(sections)]
    return text, found, np.concatenate(runs)


def per_class_accuracy(gold: Labels, predicted: Labels) -> float:
    """The mean over the labels of the share of their sentences that get that label."""
    present = [label for label in range(len(LABELS)) if (gold == label).any()]
    return float(np.mean([(predicted[gold == label] == label).mean() for label in present]))


def evaluate(data: Path, count: int | None = None) -> Iterator[Figure]:
    """Each patent is flattened once with headings and once without, the layouts taking turns."""
    rng = random.Random(0)
    patents = patents_for("test", data, rng)[:count]
    for headings in (True, False):
        name = "with headings" if headings else "without headings"
        layouts = [LAYOUTS[place % len(LAYOUTS)] for place in range(len(patents))]
        flat = (
            flatten(blocks(p, headings, rng), x, rng) for p, x in zip(patents, layouts, strict=True)
        )
        yield from _figures(name, patents, layouts, [labelled(text) for text in flat])


def on_scans(data: Path) -> Iterator[Figure]:
    """Real OCR text has no labels, but an unbroken run of claim numbers is seldom luck."""
    path = data / "patents" / "scanned-text.jsonl.xz"
    if path.exists():
        with lzma.open(path) as lines:
            found = [segment(json.loads(line)["text"]) for line in lines]
        numbers = [[claim.number for claim in claim_tree(text.claims)] for text in found]
        unbroken = [bool(run) and run == list(range(1, len(run) + 1)) for run in numbers]
        yield Figure("Scans: claims found", float(np.mean([bool(run) for run in numbers])))
        yield Figure("Scans: claims numbered 1 to N without a gap", float(np.mean(unbroken)))
        yield Figure("Scans: abstract found", float(np.mean([bool(s.abstract) for s in found])))


def _figures(
    name: str,
    patents: Sequence[Patent],
    layouts: Sequence[str],
    texts: Sequence[tuple[str, list[Sentence], Labels]],
) -> Iterator[Figure]:
    model = section_model()
    labels = {"shipped": [labels_for(text, found) for text, found, _ in texts]}
    for design in ("top", "mean"):
        labels[design] = [best_labels(model.scores(t, found, design)) for t, found, _ in texts]

    def accuracy(design: str, layout: str | None = None) -> float:
        chosen = [place for place, own in enumerate(layouts) if layout in (None, own)]
        gold = np.concatenate([texts[place][2] for place in chosen])
        return per_class_accuracy(gold, np.concatenate([labels[design][p] for p in chosen]))

    yield Figure(f"Per-class accuracy, {name}", accuracy("shipped"), accuracy("mean"), PUBLISHED)
    yield Figure("- the paper's design", accuracy("top"), accuracy("mean"), PUBLISHED)
    for layout in LAYOUTS:
        yield Figure(f"- {layout} only", accuracy("shipped", layout), accuracy("mean", layout))
    results = [assemble(t, s, own) for (t, s, _), own in zip(texts, labels["shipped"], strict=True)]
    pairs = list(zip(patents, results, strict=True))
    abstracts = [_letters(patent.abstract) == _letters(ours.abstract) for patent, ours in pairs]
    claims = [
        _letters(claim) in found
        for patent, ours in pairs
        for found in [set(map(_letters, ours.claims))]
        for claim in patent.claims
    ]
    yield Figure("- abstracts recovered exactly", float(np.mean(abstracts)))
    yield Figure("- claims recovered exactly", float(np.mean(claims)))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
