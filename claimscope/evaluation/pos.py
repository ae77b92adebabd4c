"""Part-of-speech accuracy."""

import lzma
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec

from claimscope.analyzers.pos import tag
from claimscope.analyzers.tokens import tokenize
from claimscope.evaluation.datasets import bulk_patents, data_file, patents_numbered, read_labels
from claimscope.evaluation.figures import Figure
from claimscope.records import Patent


class Tagged(NamedTuple):
    words: list[str]
    tags: list[str]


def treebank(data: Path, split: str) -> list[Tagged]:
    path = data_file(data, f"pos/en_ewt-ud-{split}.conllu.xz")
    sentences = []
    with lzma.open(path, "rt", encoding="utf-8") as file:
        for block in file.read().strip().split("\n\n"):
            # Ranges ("3-4") and empty nodes ("8.1") are not words.
            rows = [row for line in block.split("\n") if (row := line.split("\t"))[0].isdigit()]
            sentences.append(Tagged([row[1] for row in rows], [row[3] for row in rows]))
    return sentences


class _LabelledClaim(msgspec.Struct):
    """`claim` indexes the record's claims, and `tags` has a tag for each of that claim's tokens."""

    publication_number: str
    split: str
    claim: int
    tags: str


def tagged_claims(patents: Iterable[Patent], split: str) -> list[Tagged]:
    """The model-labelled claims, their text taken from `patents`."""
    labels = [claim for claim in read_labels("pos", _LabelledClaim) if claim.split == split]
    patent_of = patents_numbered(patents, {claim.publication_number for claim in labels})
    return [
        Tagged(tokenize(patent_of[c.publication_number].claims[c.claim]).words, c.tags.split())
        for c in labels
    ]


def accuracy(gold: Sequence[Tagged], tags: Sequence[Sequence[str]]) -> float:
    pairs = zip(chain.from_iterable(s.tags for s in gold), chain.from_iterable(tags), strict=True)
    return fmean(expected == found for expected, found in pairs)


def evaluate_pos(data: Path) -> list[Figure]:
    """The baseline gives each word its commonest tag in the treebank, and a new word NOUN."""
    counts = Counter(pair for s in treebank(data, "train") for pair in zip(*s, strict=True))
    commonest = dict(pair for pair, _ in reversed(counts.most_common()))
    return [
        Figure(
            f"Accuracy, {name}",
            accuracy(gold, tag([sentence.words for sentence in gold])),
            accuracy(gold, [[commonest.get(word, "NOUN") for word in s.words] for s in gold]),
        )
        for name, gold in (
            ("EWT test", treebank(data, "test")),
            ("test claims (model-labelled)", tagged_claims(bulk_patents(data), "test")),
        )
    ]
