"""The thesis's decomposer, for comparison: a voting ensemble with confidence pruning."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from claimscope.analyzers.morphology import runs_of
from claimscope.evaluation.figures import Figure
from claimscope.evaluation.morphology import (
    Analyses,
    challenge_test_words,
    challenge_training_words,
    split_score,
)
from claimscope.models.morpheme_seq2seq import BOUNDARY, PADDING, MorphemeSeq2Seq
from claimscope.training.device import mixed_precision, seeded_device
from claimscope.training.lexicon.fitting import Batch, optimize, shuffled
from claimscope.training.lexicon.segmentations import Segmentations

THRESHOLDS = (0.8, 0.85, 0.9, 0.95)
_CODES = {symbol: code for code, symbol in enumerate(" " + ascii_lowercase, BOUNDARY + 1)}
_SYMBOLS = {code: symbol for symbol, code in _CODES.items()}


class Guess(NamedTuple):
    morphemes: tuple[str, ...]
    confidence: float


def train_seq2seq(segmentations: Segmentations, seed: int, epochs: int = 3) -> MorphemeSeq2Seq:
    device = seeded_device(seed)
    spelled = {word: " ".join(parts) for word, parts in segmentations.items()}
    groups = []
    for words in _by_length(w for w, text in spelled.items() if set(text) <= _CODES.keys()):
        outputs = [torch.tensor([BOUNDARY, *_codes(spelled[word]), BOUNDARY]) for word in words]
        groups.append(
            (torch.tensor(list(map(_codes, words))), pad_sequence(outputs, True, PADDING))
        )
    network = MorphemeSeq2Seq(BOUNDARY + 1 + len(_CODES)).to(device)

    def loss(batch: Batch) -> torch.Tensor:
        letters, outputs = (tensor.to(device) for tensor in batch)
        outputs = outputs[:, outputs.any(dim=0)]
        with mixed_precision(device):
            logits = network(letters, outputs[:, :-1])
        wanted = outputs[:, 1:].flatten()
        return cross_entropy(logits.float().flatten(0, 1), wanted, ignore_index=PADDING)

    optimize(network, list(shuffled(groups, 128, epochs)), loss, 1e-2)
    return network.cpu()


def guesses(network: MorphemeSeq2Seq, words: Iterable[str]) -> dict[str, Guess]:
    found = {}
    for group in _by_length(words):
        with torch.no_grad():
            outputs, confidences = network.spell(torch.tensor(list(map(_codes, group))))
        for word, output, confidence in zip(group, outputs.tolist(), confidences, strict=True):
            text = "".join(_SYMBOLS.get(code, "") for code in output)
            found[word] = Guess(tuple(text.split()), float(confidence))
    return found


def vote(members: Sequence[Mapping[str, Guess]], threshold: float, word: str) -> Sequence[str]:
    """Most votes win, then most confidence. A member below the threshold votes for no split."""
    cast = [member.get(word, Guess((word,), 1.0)) for member in members]
    cast.sort(key=lambda guess: -guess.confidence)
    votes = Counter(parts if sure >= threshold and parts else (word,) for parts, sure in cast)
    return votes.most_common(1)[0][0]


def seq2seq_figures(data: Path, networks: Sequence[MorphemeSeq2Seq]) -> list[Figure]:
    """F on the test words. The pruning threshold is the best on the challenge's training words."""
    tuning, test = challenge_training_words(data), challenge_test_words(data)
    runs = sorted({run for word in (*tuning, *test) for run in runs_of(word)})
    members = [guesses(network, runs) for network in networks]

    def f(voters: Sequence[Mapping[str, Guess]], gold: Analyses, threshold: float) -> float:
        return split_score(partial(vote, voters, threshold), gold).f

    figures = []
    for name, voters, published in (
        ("Seq2seq", members[:1], (0.7804, 0.8018)),
        (f"Ensemble of {len(members)}", members, (0.7877, 0.8124)),
    ):
        threshold = max(THRESHOLDS, key=partial(f, voters, tuning))
        figures += [
            Figure(f"{name}: F", f(voters, test, 0), None, published[0]),
            Figure(
                f"{name}, pruned below {threshold}: F",
                f(voters, test, threshold),
                None,
                published[1],
            ),
        ]
    return figures


def _codes(text: str) -> list[int]:
    return [_CODES[symbol] for symbol in text]


def _by_length(words: Iterable[str]) -> list[list[str]]:
    spellable = sorted((word for word in words if word.isascii() and word.isalpha()), key=len)
    return [list(group) for _, group in groupby(spellable, len)]
