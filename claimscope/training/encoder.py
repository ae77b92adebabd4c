"""The static passage encoder: latent semantic axes, then tuning on pairs that patents give free."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch.nn import functional

from claimscope.analyzers.encoders import PASSAGE_DIMENSIONS
from claimscope.analyzers.passages import extents, quote
from claimscope.analyzers.profile import FIRST_CLAIM_PASSAGE
from claimscope.analyzers.space import DIMENSIONS, IDF_POWER, latent_axes, root_counts, vocabulary
from claimscope.analyzers.stream import Stream, look_up, stem_keys
from claimscope.analyzers.vectors import unit
from claimscope.analyzers.words import WORD, stem
from claimscope.errors import InputError
from claimscope.models.stem_table import Floats, StemTable
from claimscope.models.word_vectors import WordVectors
from claimscope.records import Analysis, Claim, Patent
from claimscope.training.device import seeded_device

STEMS = 33_000
FEWEST_PATENTS = 50
MOST_PATENTS = 50_000
STEPS = 60
BATCH = 512
LEARNING_RATE = 0.003
TEMPERATURE = 0.05
WORD_DROPOUT = 0.3
# The other sources of meaning, relative to the corpus's own axes.
WORD2VEC_SHARE = 0.4
INHERITED_SHARE = 0.5


@dataclass(frozen=True)
class Corpus:
    """Root counts of stems, a row a patent. `passages` has one passage of each."""

    keys: NDArray[np.uint32]
    idf: Floats
    wholes: csr_array
    titles: csr_array
    abstracts: csr_array
    first_claims: csr_array
    descriptions: csr_array
    passages: csr_array


class _Parts(NamedTuple):
    stream: Stream
    first_description: int


def corpus_of(patents: Iterable[Patent], seed: int, base: StemTable | None = None) -> Corpus:
    """The stems of `base` stay in the vocabulary, so that an adapted encoder forgets no field."""
    parts = [_parts(patent) for patent in islice(patents, MOST_PATENTS)]
    if len(parts) < FEWEST_PATENTS:
        raise InputError(
            f"Training needs {FEWEST_PATENTS} patents or more; there are {len(parts)}."
        )
    keys, idf = vocabulary([(p.stream.keys, p.stream.counts()) for p in parts], STEMS)
    if base:
        merged = np.union1d(keys, base.keys)
        places = look_up(keys, merged)
        keys, idf = merged, np.where(places < 0, idf.max(), idf[places])

    def rows(spans: Iterable[tuple[int, int | None]]) -> csr_array:
        bags = [
            (p.stream.keys, p.stream.counts(*span)) for p, span in zip(parts, spans, strict=True)
        ]
        return root_counts(bags, keys)

    picks = np.random.default_rng(seed).integers([len(p.stream) for p in parts]).tolist()
    return Corpus(
        keys,
        idf,
        rows((0, None) for _ in parts),
        rows((0, 1) for _ in parts),
        rows((1, 2) for _ in parts),
        rows((FIRST_CLAIM_PASSAGE, min(3, p.first_description)) for p in parts),
        rows((p.first_description, None) for p in parts),
        rows((pick, pick + 1) for pick in picks),
    )


def train_encoder(
    corpus: Corpus, words: WordVectors, seed: int, base: StemTable | None
) -> StemTable:
    vectors = _tuned(corpus, _initial_vectors(corpus, words, base), seed)
    return StemTable.quantize(corpus.keys, vectors, corpus.idf)


def _parts(patent: Patent) -> _Parts:
    analysis = Analysis([Claim(place, text) for place, text in enumerate(patent.claims)])
    stream = Stream.of(quote(patent, analysis, extent).text for extent in extents(patent, analysis))
    return _Parts(stream, FIRST_CLAIM_PASSAGE + len(patent.claims))


def _initial_vectors(corpus: Corpus, words: WordVectors, base: StemTable | None) -> Floats:
    axes, strengths = latent_axes(corpus.wholes, corpus.idf)
    weights = corpus.idf[:, None] ** IDF_POWER
    reach = np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-4)
    if base:
        places = look_up(base.keys, corpus.keys)
        inherited = base.rows(places) * (places >= 0)[:, None]
        sources = [(1.0, axes * np.sqrt(strengths) * weights), (INHERITED_SHARE, inherited)]
    else:
        # Rare stems barely touch a broad corpus's axes, yet they tell a field's patents apart.
        neighbours = _stem_vectors(words, corpus.keys) * weights * reach**0.3
        sources = [(1.0, axes * weights / np.sqrt(reach)), (WORD2VEC_SHARE, neighbours)]
    joined = np.hstack(
        [share * v / np.linalg.norm(corpus.wholes @ v, axis=1).mean() for share, v in sources]
    )
    samples = unit(
        np.vstack([m @ joined for m in (corpus.passages, corpus.first_claims, corpus.abstracts)])
    )
    principal = np.linalg.eigh(samples.T @ samples)[1][:, ::-1]
    return joined @ principal[:, :DIMENSIONS]


def _stem_vectors(words: WordVectors, keys: NDArray[np.uint32]) -> Floats:
    """A stem's words, the frequent ones counting most."""
    rows = np.array([row for row, word in enumerate(words.words) if WORD.fullmatch(word)])
    places = look_up(keys, stem_keys(stem(words.words[row]) for row in rows))
    rows, places = rows[places >= 0], places[places >= 0]
    sums = np.zeros((len(keys), words.vectors.shape[1]), np.float32)
    np.add.at(sums, places, words.vectors[rows] / (rows[:, None] + 100))
    return unit(sums)


def _tuned(corpus: Corpus, vectors: Floats, seed: int) -> Floats:
    """Learns a weight for each dimension and for each stem.

    The directions stay: a few thousand patents are too few to move them without overfitting.
    """
    device = seeded_device(seed)
    random = np.random.default_rng(seed)
    table = torch.tensor(vectors, device=device)
    by_dimension = torch.zeros(DIMENSIONS, device=device, requires_grad=True)
    by_stem = torch.zeros(len(vectors), device=device, requires_grad=True)
    optimizer = torch.optim.AdamW([by_dimension, by_stem], lr=LEARNING_RATE)

    def encode(rows: csr_array) -> torch.Tensor:
        stems, offsets, counts = (
            torch.tensor(part, device=device)
            for part in (rows.indices, rows.indptr[:-1], rows.data)
        )
        shares = functional.dropout(counts, WORD_DROPOUT) * by_stem[stems].exp()
        sums = functional.embedding_bag(
            stems, table, offsets, mode="sum", per_sample_weights=shares
        )
        return sums * by_dimension.exp()

    pairs: Sequence[tuple[csr_array, csr_array, int]] = (
        (corpus.first_claims, corpus.descriptions, DIMENSIONS),
        (corpus.titles, corpus.abstracts, DIMENSIONS),
        (corpus.first_claims, corpus.passages, PASSAGE_DIMENSIONS),
    )
    for _ in range(STEPS):
        batch = random.permutation(corpus.wholes.shape[0])[:BATCH]
        optimizer.zero_grad()
        for left, right, size in pairs:
            rows = batch[(np.diff(left.indptr)[batch] > 0) & (np.diff(right.indptr)[batch] > 0)]
            if len(rows):
                a, b = (
                    functional.normalize(encode(side[rows])[:, :size]) for side in (left, right)
                )
                functional.cross_entropy(
                    a @ b.T / TEMPERATURE, torch.arange(len(rows), device=device)
                ).backward()
        optimizer.step()
    return (table * by_dimension.exp() * by_stem.exp()[:, None]).detach().cpu().numpy()
