"""The morpheme tagger's recipe: Wiktionary's segmentations, then Morpho Challenge's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from claimscope.analyzers.morphology import Edit, runs_of
from claimscope.analyzers.morphology_features import (
    FEATURES,
    VALUES,
    Lexicon,
    letter_features,
    save_lexicon,
)
from claimscope.analyzers.words import MAX_WORD_LENGTH
from claimscope.errors import InputError
from claimscope.evaluation.morphology import challenge_test_words, challenge_training_words
from claimscope.models.morpheme_tagger import MorphemeTagger
from claimscope.training.device import mixed_precision, seeded_device
from claimscope.training.export import export_onnx, store_as_int8
from claimscope.training.lexicon.fitting import Batch, optimize, shuffled
from claimscope.training.lexicon.segmentations import (
    LETTERS,
    Segmentations,
    align,
    etymology_segmentations,
    read_sigmorphon,
    surface_segmentations,
    word_classes,
)
from claimscope.training.lexicon.senses import Sense

EDITS = 128
FEWEST_WORDS = 5000
UNLABELLED = -100
WIKTIONARY, CHALLENGE = 0, 1


class Example(NamedTuple):
    word: str
    # The edit class of the morpheme that ends at each offset.
    cuts: Mapping[int, int]


def wiktionary_segmentations(data: Path, senses: Iterable[Sense]) -> Segmentations:
    """Without Morpho Challenge's words, or the runs of letters in them."""
    known = read_sigmorphon(sorted(data.glob("morphology/sigmorphon.*.tsv.xz")))
    challenge = [*challenge_test_words(data), *challenge_training_words(data)]
    held_out = {run for word in challenge for run in runs_of(word)}
    return {
        word: morphemes
        for word, morphemes in (etymology_segmentations(senses, known) | known).items()
        if word not in held_out and len(word) <= MAX_WORD_LENGTH and LETTERS.fullmatch(word)
    }


def challenge_segmentations(data: Path) -> Segmentations:
    held_out = {run for word in challenge_test_words(data) for run in runs_of(word)}
    found = surface_segmentations(challenge_training_words(data))
    return {word: pieces for word, pieces in found.items() if word not in held_out}


def edit_examples(segmentations: Segmentations) -> tuple[list[Example], list[Edit]]:
    aligned = {w: cuts for w, parts in segmentations.items() if (cuts := align(w, parts))}
    counts = Counter(edit for cuts in aligned.values() for edit in cuts.values())
    classes = {edit: index for index, (edit, _) in enumerate(counts.most_common(EDITS))}
    examples = [
        Example(word, {end: classes.get(edit, UNLABELLED) for end, edit in cuts.items()})
        for word, cuts in aligned.items()
    ]
    return examples, list(classes)


def cut_examples(segmentations: Segmentations) -> list[Example]:
    return [
        Example(word, dict.fromkeys(accumulate(map(len, pieces)), UNLABELLED))
        for word, pieces in segmentations.items()
    ]


def by_length(examples: Iterable[Example], lexicon: Lexicon) -> list[Batch]:
    groups = defaultdict(list)
    for example in examples:
        groups[len(example.word)].append(example)
    return [
        (
            torch.tensor(np.stack([letter_features(word, lexicon) for word, _ in group])).short(),
            torch.tensor([[float(end + 1 in cuts) for end in range(size)] for _, cuts in group]),
            torch.tensor([[c.get(end + 1, UNLABELLED) for end in range(size)] for _, c in group]),
        )
        for size, group in sorted(groups.items())
    ]


def pretrain(network: MorphemeTagger, wiktionary: Sequence[Batch], epochs: int) -> None:
    steps = list(shuffled(wiktionary, 128, epochs))
    optimize(network, steps, lambda batch: _loss(network, batch, WIKTIONARY), 5e-3)


def adapt(
    network: MorphemeTagger,
    wiktionary: Sequence[Batch],
    challenge: Sequence[Batch],
    epochs: int = 20,
    rate: float = 3e-3,
) -> None:
    """Wiktionary's words go on alongside, or the edits would be forgotten."""
    with torch.no_grad():
        for parameter in network.cuts.parameters():
            parameter[CHALLENGE] = parameter[WIKTIONARY]

    def loss(pair: tuple[Batch, Batch]) -> torch.Tensor:
        return _loss(network, pair[0], CHALLENGE) + _loss(network, pair[1], WIKTIONARY)

    pairs = zip(shuffled(challenge, 32, epochs), shuffled(wiktionary, 64, 1), strict=False)
    optimize(network, list(pairs), loss, rate)


def _loss(network: MorphemeTagger, batch: Batch, convention: int) -> torch.Tensor:
    device = next(network.parameters()).device
    features, cuts, edits = (tensor.to(device) for tensor in batch)
    with mixed_precision(device):
        cut_logits, edit_logits = network(features.long())
    ends = edits != UNLABELLED
    chosen = cut_logits[..., convention].float()
    loss = binary_cross_entropy_with_logits(chosen, cuts, reduction="sum")
    return (loss + cross_entropy(edit_logits[ends].float(), edits[ends], reduction="sum")) / 128


def save(network: MorphemeTagger, edits: list[Edit], lexicon: Lexicon, folder: Path) -> None:
    example = {"features": torch.tensor(letter_features("example", lexicon))[None]}
    export_onnx(network, example, ["cuts", "edits"], folder / "tagger.onnx", {"features": [1]})
    store_as_int8(folder / "tagger.onnx")
    (folder / "edits.json").write_bytes(msgspec.json.encode(edits))
    save_lexicon(lexicon, folder / "lexicon.txt")


def train_morphology(
    data: Path,
    wiktionary: Iterable[Sense],
    wordnet: Iterable[Sense],
    folder: Path,
    seed: int,
    epochs: int,
) -> None:
    examples, edits = edit_examples(wiktionary_segmentations(data, wiktionary))
    if len(examples) < FEWEST_WORDS:
        raise InputError(
            f"Only {len(examples)} segmented words were found. Put morphology/sigmorphon.*.tsv.xz "
            "in the data folder, or name a full dump with --wiktionary."
        )
    lexicon = word_classes(wordnet)
    groups = by_length(examples, lexicon)
    device = seeded_device(seed)
    network = MorphemeTagger(FEATURES * VALUES, len(edits)).to(device)
    pretrain(network, groups, epochs)
    adapt(network, groups, by_length(cut_examples(challenge_segmentations(data)), lexicon))
    save(network, edits, lexicon, folder)
