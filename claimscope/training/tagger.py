"""Training and saving a word tagger."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from claimscope.models.tagger import Priors, WordInputs
from claimscope.models.tagger_network import Design, TaggerNetwork, WordEncoder
from claimscope.models.word_vectors import WordVectors, word_key
from claimscope.training.device import mixed_precision, seeded_device
from claimscope.training.export import export_onnx, store_as_int8

log = logging.getLogger(__name__)

BATCH_TOKENS = 1000
# A batch's longest sentence is at most this many times its shortest.
SLACK = 1.15
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.05
WARM_UP = 0.05
# How often a word loses its learned embedding, and its fixed vectors, as an unseen word would.
FORGET_LEARNED = 0.2
FORGET_VECTORS = 0.04
PADDING = ""


class Example(NamedTuple):
    words: list[str]
    labels: list[int]


class Knowledge(NamedTuple):
    """What a tagger is told of words before it sees a label."""

    vectors: WordVectors
    usage: NDArray[np.int8]
    priors: Priors | None = None


class Trainer:
    def __init__(
        self,
        design: Design,
        knowledge: Knowledge,
        allowed: NDArray[np.bool_],
        sentences: Sequence[list[str]],
        seed: int,
    ) -> None:
        """Words that occur twice in `sentences` get a learned embedding."""
        self.device = seeded_device(seed)
        counts = Counter(map(word_key, chain.from_iterable(sentences)))
        vocabulary = [key for key, count in counts.most_common() if count > 1]
        self.inputs = WordInputs(vocabulary, knowledge.vectors, knowledge.priors)
        self._number_of = {PADDING: 0}
        self._table = self._tensors([PADDING])
        features = self._table["features"].shape[1]
        encoder = WordEncoder(design, len(vocabulary), features, knowledge.usage)
        self.network = TaggerNetwork(encoder, design, allowed).to(self.device)

    @property
    def transitions(self) -> NDArray[np.float32]:
        return self.network.crf.transitions()

    def fit(self, draw: Callable[[], Sequence[Example]], epochs: int) -> None:
        """`draw` gives an epoch's examples, and may vary them each time."""
        optimizer = torch.optim.AdamW(
            self.network.parameters(), betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True
        )
        self.network.train()
        for epoch in range(epochs):
            examples = list(draw())
            self._learn_words([example.words for example in examples])
            batches = list(_batches(examples))
            random.shuffle(batches)
            total = 0.0
            for number, batch in enumerate(batches, 1):
                done = (epoch + number / len(batches)) / epochs
                optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(done / WARM_UP, 1.01 - done)
                scores, mask = self._scores([example.words for example in batch])
                labels = self._padded([example.labels for example in batch])
                loss = self.network.crf(scores, labels, mask) / BATCH_TOKENS
                optimizer.zero_grad()
                loss.backward()
                torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
                optimizer.step()
                total += loss.item()
            log.info("Epoch %d of %d: loss %.4f", epoch + 1, epochs, total / len(batches))
        self.network.eval()

    def scores(self, sentences: Sequence[list[str]]) -> NDArray[np.float32]:
        """As `Tagger.scores`, from the torch network."""
        self._learn_words(sentences)
        self.network.eval()
        with torch.no_grad():
            rows = [self._scores([words])[0][0] for words in sentences if words]
        return torch.cat(rows).cpu().numpy()

    def save(self, folder: Path) -> None:
        """Writes what `Tagger` loads."""
        inputs = self._tensors(["a", "word"])
        free = dict.fromkeys(inputs, (0,))
        export_onnx(self.network.words, inputs, ["words"], folder / "words.onnx", free)
        words = self.network.words(**{name: value.cpu() for name, value in inputs.items()})
        inputs = {"words": words.detach()[None], "mask": torch.ones(1, 2, 1)}
        free = dict.fromkeys(inputs, (1,))
        export_onnx(self.network.context, inputs, ["scores"], folder / "context.onnx", free)
        self.network.to(self.device)
        for name in ("words.onnx", "context.onnx"):
            store_as_int8(folder / name)
        np.save(folder / "transitions.npy", self.transitions)
        (folder / "vocabulary.txt").write_text("\n".join(self.inputs.vocabulary), encoding="utf-8")

    def _tensors(self, words: Sequence[str]) -> dict[str, Tensor]:
        return {k: torch.from_numpy(v).to(self.device) for k, v in self.inputs(words).items()}

    def _learn_words(self, sentences: Sequence[list[str]]) -> None:
        distinct = dict.fromkeys(chain.from_iterable(sentences))
        if new := [word for word in distinct if word not in self._number_of]:
            self._number_of |= {word: n for n, word in enumerate(new, len(self._number_of))}
            added = self._tensors(new)
            self._table = {k: torch.cat([known, added[k]]) for k, known in self._table.items()}

    def _padded(self, rows: Sequence[Sequence[int]]) -> Tensor:
        width = max(map(len, rows))
        padded = np.array([[*row, *[0] * (width - len(row))] for row in rows], np.int64)
        return torch.from_numpy(padded).to(self.device)

    def _scores(self, sentences: Sequence[list[str]]) -> tuple[Tensor, Tensor]:
        numbers = self._padded([[self._number_of[word] for word in words] for words in sentences])
        distinct, tokens = numbers.unique(return_inverse=True)
        inputs = {name: table[distinct] for name, table in self._table.items()}
        mask = numbers > 0
        if not self.network.training:
            return self.network(inputs, tokens, mask), mask
        chance = torch.rand(len(distinct), device=self.device)
        # Frequent words are never unseen.
        chance[(inputs["numbers"] > 0) & (inputs["numbers"] < 50)] = 1
        inputs["numbers"] *= chance > FORGET_LEARNED
        inputs["rows"] *= chance > FORGET_VECTORS
        inputs["features"][chance <= FORGET_VECTORS, : self.inputs.vectors.vectors.shape[1]] = 0
        with mixed_precision(self.device):
            return self.network(inputs, tokens, mask), mask


def _batches(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """Sentences of like length, so that little of a batch is padding."""
    batch: list[Example] = []
    usable = [example for example in examples if example.words]
    shuffled = random.sample(usable, len(usable))
    for example in sorted(shuffled, key=lambda example: len(example.words)):
        size = len(example.words)
        if batch and (size * len(batch) >= BATCH_TOKENS or size > SLACK * len(batch[0].words)):
            yield batch
            batch = []
        batch.append(example)
    if batch:
        yield batch
