"""The training loop of both morphology networks."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import torch

# Tensors with a row for each word. All the words have one length, so nothing needs a mask.
Batch = tuple[torch.Tensor, ...]
Step = TypeVar("Step")


def shuffled(groups: Sequence[Batch], size: int, epochs: int) -> Iterator[Batch]:
    for _ in range(epochs):
        epoch = [(g, rows) for g in groups for rows in torch.randperm(len(g[0])).split(size)]
        random.shuffle(epoch)
        yield from (tuple(tensor[rows] for tensor in group) for group, rows in epoch)


def optimize(
    network: torch.nn.Module,
    steps: Sequence[Step],
    loss: Callable[[Step], torch.Tensor],
    rate: float,
) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, len(steps), pct_start=0.1)
    for step in steps:
        optimizer.zero_grad()
        loss(step).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimizer.step()
        schedule.step()
