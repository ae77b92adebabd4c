"""The linear-chain CRF layer. `viterbi` decodes with its transitions."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from claimscope.models.viterbi import FORBIDDEN

_TINY = 1e-30


class CRF(nn.Module):
    """`allowed[a, b]`: may b follow a? The last row and column are a sequence's start and end."""

    def __init__(self, allowed: NDArray[np.bool_]) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(allowed.shape))
        self.register_buffer("forbidden", torch.from_numpy(~allowed))

    def transitions(self) -> NDArray[np.float32]:
        return self._constrained().detach().cpu().numpy()

    def forward(self, scores: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
        """Negative log-likelihood, summed over a batch of non-empty, right-padded sequences.

        `scores` is (batch, length, labels); `labels` and the Boolean `mask` are (batch, length).
        """
        with torch.autocast(scores.device.type, enabled=False):
            scores, transitions = scores.float(), self._constrained()
            labels = labels.masked_fill(~mask, 0)
            last = mask.sum(dim=1) - 1
            rows = torch.arange(len(labels), device=labels.device)
            previous = nn.functional.pad(labels[:, :-1], (1, 0), value=-1)
            steps = scores.gather(2, labels[..., None])[..., 0] + transitions[previous, labels]
            gold = (steps * mask).sum(dim=1) + transitions[labels[rows, last], -1]

            # The forward algorithm on rescaled probabilities: a step is one small matrix product.
            peaks = scores.detach().amax(dim=2, keepdim=True)
            emitted = ((scores - peaks).exp() + _TINY).unbind(dim=1)
            between = transitions[:-1, :-1].exp()
            reaching = transitions[-1, :-1].exp()
            states, totals = [], []
            for emission in emitted:
                state = reaching * emission
                totals.append(state.sum(dim=1, keepdim=True))
                states.append(state / totals[-1])
                reaching = states[-1] @ between
            ending = torch.stack(states, dim=1)[rows, last] @ transitions[:-1, -1].exp()
            scales = (torch.stack(totals, dim=1).log() + peaks)[..., 0]
            return ((scales * mask).sum(dim=1) + (ending + _TINY).log() - gold).sum()

    def _constrained(self) -> Tensor:
        return self.weights.masked_fill(self.forbidden, FORBIDDEN)
