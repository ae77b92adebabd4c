"""The paper's comparison: patent against general word vectors, with and without a character CNN."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from claimscope.evaluation.pos import treebank
from claimscope.models.tagger_network import Design
from claimscope.models.word_vectors import shipped_word_vectors
from claimscope.records import Patent
from claimscope.training.lexicon.dictionaries import read_wiktionaries, wiktionaries_in
from claimscope.training.tagger import Knowledge, Trainer
from claimscope.training.terms import fit_on_labels, labelled_examples
from claimscope.training.words import train_word_vectors

EPOCHS = 8


def paper_designs(data: Path, patents: Sequence[Patent], seed: int) -> dict[str, Trainer]:
    """Four BiLSTM-CRFs, with neither the usage profiles nor the learned embeddings of ours."""
    general = [sense.gloss for sense in read_wiktionaries(wiktionaries_in(data))]
    general += [" ".join(sentence.words) for sentence in treebank(data, "train")]
    gold = labelled_examples(data, patents)
    trained = {}
    for source, vectors in (
        ("patent", shipped_word_vectors()),
        ("general", train_word_vectors(general, seed)),
    ):
        knowledge = Knowledge(vectors, np.zeros((len(vectors.words), 0), np.int8))
        for name, filters in (("with CNN", 64), ("no CNN", 0)):
            design = Design(width=96, character_filters=filters, learned_dimensions=0)
            trained[f"BiLSTM, {source} vectors, {name}"] = fit_on_labels(
                design, knowledge, gold, EPOCHS, seed
            )
    return trained
