"""The trainable form of `scorer.Scorer`."""

import torch
from torch import Tensor, nn

from claimscope.models.scorer import UNKNOWN, Scorer, Vocabulary


class ScorerNetwork(nn.Module):
    """Members train side by side, each on its own loss; their mean is the ensemble's score."""

    def __init__(self, vocabulary: Vocabulary, members: int, width: int, dropout: float) -> None:
        super().__init__()
        self.vocabulary, self.dropout = vocabulary, dropout
        values = 1 + sum(map(len, vocabulary))
        self.embeddings = nn.EmbeddingBag(values, members * width, mode="sum", padding_idx=UNKNOWN)
        with torch.no_grad():
            self.embeddings.weight.mul_(0.03)
        self.hidden_bias = nn.Parameter(torch.zeros(members, width))
        self.output = nn.Parameter(torch.randn(members, width) / width**0.5)
        self.output_bias = nn.Parameter(torch.zeros(members))

    def forward(self, ids: Tensor) -> Tensor:
        """From (rows, columns) to (rows, members)."""
        scale = 1.0
        if self.training:
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < self.dropout, UNKNOWN)
            scale = 1 / (1 - self.dropout)
        hidden = self.embeddings(ids).view(-1, *self.output.shape) * scale + self.hidden_bias
        return (hidden.relu() * self.output).sum(dim=2) + self.output_bias

    def as_scorer(self) -> Scorer:
        members = len(self.output)
        output = torch.cat([self.output.flatten() / members, self.output_bias.mean()[None]])
        arrays = (self.embeddings.weight, self.hidden_bias.flatten(), output)
        return Scorer(self.vocabulary, *(array.detach().cpu().numpy() for array in arrays))
