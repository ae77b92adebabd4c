"""Skip-gram word2vec on running text."""

import os
import tempfile
from collections.abc import Iterable

import numpy as np
from gensim.models import Word2Vec

from claimscope.analyzers.tokens import TOKEN
from claimscope.models.word_vectors import WordVectors, word_key

DIMENSIONS = 128
VOCABULARY = 40_000
EPOCHS = 3
# A few chemistry descriptions would otherwise make up much of the corpus.
MAX_CHARACTERS = 50_000


def train_word_vectors(texts: Iterable[str], seed: int) -> WordVectors:
    """Each text is one document. gensim's threads make runs with one seed differ slightly."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as corpus:
        for text in texts:
            for line in word_key(text[:MAX_CHARACTERS]).splitlines():
                corpus.write(" ".join(TOKEN.findall(line)) + "\n")
        corpus.flush()
        model = Word2Vec(
            corpus_file=corpus.name,
            vector_size=DIMENSIONS,
            sg=1,
            window=4,
            sample=1e-4,
            min_count=5,
            max_final_vocab=VOCABULARY,
            epochs=EPOCHS,
            seed=seed,
            workers=os.cpu_count() or 1,
        )
    vectors = model.wv.vectors - model.wv.vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    unknown = np.zeros((1, DIMENSIONS), np.float32)
    return WordVectors(["", *model.wv.index_to_key], np.vstack([unknown, vectors]))
