"""The thesis's hierarchical and joint BiLSTM-CRF segmenters, trained for comparison."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Literal

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from claimscope.analyzers.conll import label_stacks
from claimscope.analyzers.tokens import Tokens, tokenize
from claimscope.evaluation.claim_sets import LabelledClaim, requirement_level
from claimscope.models.segment_network import Lexicon, SegmentNetwork
from claimscope.models.viterbi import viterbi
from claimscope.records import Span
from claimscope.training.device import seeded_device
from claimscope.training.segment_attributes import Attribute, encode_tokens

Design = Literal["hierarchical", "joint", "technical"]
Tag = tuple[str, ...]
EPOCHS = 14
_BATCH_TOKENS = 250
_RATE = 0.005


def _level(span: Span) -> int:
    return {"CLAIM_REF": 1, "FIGURE_REF": 1, "CLAIM_REF_NUM": 2}.get(span.label, 0)


def _views(design: Design) -> list[Callable[[LabelledClaim], list[Span]]]:
    """The spans that each of a design's networks tags, top level first."""
    if design != "hierarchical":
        return [lambda claim: claim.spans if design == "joint" else claim.technical]
    return [
        lambda claim: [span for span in claim.spans if _level(span) == 0],
        lambda claim: [span for span in claim.spans if _level(span) == 1],
        lambda claim: [span for span in claim.spans if _level(span) == 2],
    ]


def thesis_spans(
    train: Sequence[LabelledClaim],
    test: Sequence[LabelledClaim],
    design: Design,
    attributes: Collection[Attribute],
    seed: int,
    epochs: int = EPOCHS,
) -> list[list[Span]]:
    """Trains on `train`, and gives well-nested spans for each claim of `test`."""
    device = seeded_device(seed)
    tokens = [tokenize(claim.text) for claim in (*train, *test)]
    lexicon, rows = encode_tokens([claim.words for claim in tokens], attributes, device)
    words = [torch.tensor(row, device=device) for row in rows]
    upper, upper_tags = [torch.zeros_like(row) for row in words], 1
    found: list[list[Span]] = [[] for _ in test]
    size = len(train)
    for level, view in enumerate(_views(design)):
        stacks = [
            list(map(tuple, label_stacks(own.starts, own.ends, view(claim))))
            for claim, own in zip(train, tokens, strict=False)
        ]
        tags = sorted({tag for claim in stacks for tag in claim} | {()})
        gold = [torch.tensor(list(map(tags.index, claim)), device=device) for claim in stacks]
        network = SegmentNetwork(lexicon.attributes.shape[1], upper_tags, _allowed(tags)).to(device)
        # References and numerals are learned sooner.
        _fit(
            network, lexicon, words[:size], upper[:size], gold, epochs * 2 // 3 if level else epochs
        )
        predicted = _predict(network, lexicon, words[size:], upper[size:])
        for spans, own, labels in zip(found, tokens[size:], predicted, strict=True):
            new = _spans(own, [tags[label] for label in labels.tolist()])
            spans += [span for span in new if not any(_crosses(span, outer) for outer in spans)]
        upper, upper_tags = gold + predicted, len(tags)
    return [list(_without_level_gaps(spans)) for spans in found]


def _without_level_gaps(spans: list[Span]) -> Iterator[Span]:
    """In text order, with no requirement more than one level below the one before it."""
    level = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.label.startswith("REQT"):
            level = min(requirement_level(span), level + 1)
            span = Span(span.start, span.end, f"REQT[{level}]")
        yield span


def _allowed(tags: list[Tag]) -> NDArray[np.bool_]:
    """A tag may follow another if it continues exactly the spans that the other leaves open."""
    left_open = [[label[:-2] for label in tag if label[-1] in "BM"] for tag in (*tags, ())]
    continued = [[label[:-2] for label in tag if label[-1] in "ME"] for tag in (*tags, ())]
    return np.array([[before == after for after in continued] for before in left_open])


def _batches(words: Sequence[Tensor]) -> list[list[int]]:
    batches: list[list[int]] = [[]]
    for place in sorted(range(len(words)), key=lambda place: len(words[place])):
        if batches[-1] and len(words[place]) * len(batches[-1]) > _BATCH_TOKENS:
            batches.append([])
        batches[-1].append(place)
    return batches


def _padded(batch: list[int], *columns: Sequence[Tensor]) -> list[Tensor]:
    """Each column padded, and then the lengths."""
    padded = [pad_sequence([column[n] for n in batch], batch_first=True) for column in columns]
    return [*padded, torch.tensor([len(columns[0][n]) for n in batch], device=padded[0].device)]


def _fit(
    network: SegmentNetwork,
    lexicon: Lexicon,
    words: Sequence[Tensor],
    upper: Sequence[Tensor],
    gold: Sequence[Tensor],
    epochs: int,
) -> None:
    batches = [_padded(batch, words, upper, gold) for batch in _batches(words)]
    layers = [weights for weights in network.parameters() if weights is not network.crf.weights]
    # Transition scores start at zero and have far to go in a few hundred steps.
    groups = [{"params": layers}, {"params": [network.crf.weights], "lr": 10 * _RATE}]
    optimiser = torch.optim.AdamW(groups, _RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.05, epochs * len(batches))
    for _ in range(epochs):
        for place in torch.randperm(len(batches)).tolist():
            tokens, above, labels, lengths = batches[place]
            mask = torch.arange(tokens.shape[1], device=tokens.device) < lengths[:, None]
            loss = network.crf(network(lexicon, tokens, above, lengths), labels, mask)
            optimiser.zero_grad()
            (loss / _BATCH_TOKENS).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()


def _predict(
    network: SegmentNetwork, lexicon: Lexicon, words: Sequence[Tensor], upper: Sequence[Tensor]
) -> list[Tensor]:
    with torch.no_grad():
        tokens, above, lengths = _padded(list(range(len(words))), words, upper)
        scores = network.eval()(lexicon, tokens, above, lengths)
    sizes = lengths.tolist()
    joined = torch.cat([claim[:size] for claim, size in zip(scores, sizes, strict=True)])
    labels = viterbi(joined.cpu().numpy(), sizes, network.crf.transitions())
    return list(torch.from_numpy(labels).to(tokens.device).split(sizes))


def _spans(tokens: Tokens, tags: list[Tag]) -> Iterator[Span]:
    starts: dict[str, int] = {}
    for start, end, tag in zip(tokens.starts, tokens.ends, tags, strict=True):
        for label in tag:
            if label[-1] in "BS":
                starts[label[:-2]] = start
            if label[-1] in "ES":
                yield Span(starts[label[:-2]], end, label[:-2])


def _crosses(inner: Span, outer: Span) -> bool:
    overlaps = inner.start < outer.end and outer.start < inner.end
    return overlaps and not (outer.start <= inner.start and inner.end <= outer.end)
