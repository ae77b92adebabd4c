"""The part-of-speech tagger, from the English Web Treebank and model-labelled claims."""

import random
from pathlib import Path

import numpy as np

from claimscope.analyzers.pos import TAGS
from claimscope.analyzers.pos_priors import dictionary_priors
from claimscope.evaluation.datasets import bulk_patents
from claimscope.evaluation.pos import Tagged, tagged_claims, treebank
from claimscope.models.tagger_network import Design
from claimscope.models.word_vectors import shipped_word_vectors
from claimscope.training.tagger import Example, Knowledge, Trainer
from claimscope.training.usage import usage_profiles

DESIGN = Design(width=96, learned_dimensions=48, dropout=0.3)
EPOCHS = 16
CLAIM_REPEATS = 2
# A word and its tag: how often claim idiom stands in for it, and with what.
IDIOM = {
    ("the", "DET"): (0.05, ["said"]),
    ("The", "DET"): (0.03, ["Said"]),
    ("including", "VERB"): (0.3, ["comprising"]),
    ("has", "VERB"): (0.1, ["comprises"]),
    ("way", "NOUN"): (0.15, ["means"]),
    ("where", "ADV"): (0.2, ["wherein", "whereby"]),
    ("thereof", "ADV"): (0.5, ["thereto", "therewith", "therethrough", "therefor"]),
}


def train_pos(data: Path, out: Path, seed: int) -> None:
    patents = list(bulk_patents(data))
    sentences = treebank(data, "train") + CLAIM_REPEATS * tagged_claims(patents, "train")
    vectors = shipped_word_vectors()
    knowledge = Knowledge(vectors, usage_profiles(patents, vectors), dictionary_priors)
    allowed = np.ones((len(TAGS) + 1, len(TAGS) + 1), np.bool_)
    trainer = Trainer(DESIGN, knowledge, allowed, [sentence.words for sentence in sentences], seed)
    trainer.fit(lambda: list(map(_with_idiom, sentences)), EPOCHS)
    trainer.save(out / "pos")


def _with_idiom(sentence: Tagged) -> Example:
    words = []
    for word, tag in zip(*sentence, strict=True):
        chance, replacements = IDIOM.get((word, tag), (0, []))
        words.append(random.choice(replacements) if random.random() < chance else word)
    return Example(words, [TAGS.index(tag) for tag in sentence.tags])
