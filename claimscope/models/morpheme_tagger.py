"""A convolutional network that marks where a word's morphemes end, and how each is respelled."""

import torch
from torch import nn

WIDTH = 96
DILATIONS = (1, 1, 2, 1, 3)
# Wiktionary and Morpho Challenge cut words differently, so each has its own output.
CONVENTIONS = 2


class MorphemeTagger(nn.Module):
    def __init__(self, feature_values: int, edits: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(feature_values, WIDTH)
        nn.init.normal_(self.embedding.weight, std=0.2)
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in DILATIONS)
        self.windows = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.norm = nn.LayerNorm(WIDTH)
        self.cuts = nn.Linear(WIDTH, CONVENTIONS)
        self.edits = nn.Linear(WIDTH, edits)

    def forward(self, features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Cut and edit logits for each letter. The words of a batch have one length."""
        states = self.embedding(features).sum(dim=2)
        for dilation, norm, window in zip(DILATIONS, self.norms, self.windows, strict=True):
            # On words this short, one matrix product is much faster than Conv1d.
            normed = norm(states)
            padded = nn.functional.pad(normed, (0, 0, dilation, dilation))
            around = [padded[:, : -2 * dilation], normed, padded[:, 2 * dilation :]]
            states = states + torch.relu(window(torch.cat(around, dim=2)))
        states = self.norm(states)
        return self.cuts(states), self.edits(states)
