"""The thesis's BiLSTM-CRF for one level of claim labels (3.10.4), at a size that a CPU trains."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from claimscope.models.crf import CRF

CHARACTERS = 256
_CHARACTER_WIDTH = 16
_PROJECTION = 64
_HIDDEN = 48


class Lexicon(NamedTuple):
    """A row for each distinct token. `attributes` holds its POS, word2vec and TDV inputs."""

    characters: Tensor
    lengths: Tensor
    attributes: Tensor


class SegmentNetwork(nn.Module):
    def __init__(self, attributes: int, upper_tags: int, allowed: NDArray[np.bool_]) -> None:
        super().__init__()
        tags = len(allowed) - 1
        self.characters = nn.Embedding(CHARACTERS, _CHARACTER_WIDTH)
        self.spelling = nn.LSTM(_CHARACTER_WIDTH, _CHARACTER_WIDTH, batch_first=True)
        self.project = nn.Linear(attributes + _CHARACTER_WIDTH, _PROJECTION)
        self.upper = nn.Embedding(upper_tags, _PROJECTION)
        self.dropout = nn.Dropout(0.25)
        self.rightward = nn.LSTM(_PROJECTION, _HIDDEN, batch_first=True)
        self.leftward = nn.LSTM(_PROJECTION, _HIDDEN, batch_first=True)
        self.output = nn.Sequential(
            nn.Linear(2 * _HIDDEN, 2 * _HIDDEN), nn.ReLU(), nn.Linear(2 * _HIDDEN, tags)
        )
        self.crf = CRF(allowed)

    def forward(self, lexicon: Lexicon, tokens: Tensor, upper: Tensor, lengths: Tensor) -> Tensor:
        """Tag scores for right-padded `tokens`; `upper` holds their tags of the level above."""
        distinct, places = tokens.unique(return_inverse=True)
        states, _ = self.spelling(self.characters(lexicon.characters[distinct]))
        spelled = states[torch.arange(len(distinct)), lexicon.lengths[distinct] - 1]
        words = self.project(torch.cat([spelled, lexicon.attributes[distinct]], dim=1))
        inputs = self.dropout(words[places] + self.upper(upper))
        # Reversing within each length is much faster on a CPU than packed sequences.
        steps = torch.arange(tokens.shape[1], device=tokens.device)
        mirror = ((lengths[:, None] - 1 - steps) % len(steps))[..., None]
        right, _ = self.rightward(inputs)
        left, _ = self.leftward(inputs.take_along_dim(mirror, dim=1))
        both = torch.cat([right, left.take_along_dim(mirror, dim=1)], dim=2)
        return self.output(self.dropout(both))
