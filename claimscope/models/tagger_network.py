"""The word tagger behind parts of speech and terms: word encoder, context encoder and CRF."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from claimscope.models.crf import CRF

CHARACTER_WIDTH = 24
# Word vectors have unit length; this brings their components near the other inputs' size.
FEATURE_SCALE = 4.0


@dataclass(frozen=True, slots=True)
class Design:
    """The context encoder is a two-layer BiLSTM, or convolutions if `dilations` are given."""

    width: int = 128
    dilations: tuple[int, ...] = ()
    character_filters: int = 64
    learned_dimensions: int = 32
    dropout: float = 0.25


class Dropout(nn.Module):
    """Masks from random bytes, which a CPU draws many times faster than torch's own floats."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.cut = round(256 * rate)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        count = values.numel()
        bits = torch.empty(count // 8 + 1, dtype=torch.int64, device=values.device)
        draws = bits.random_(-(2**63), None).view(torch.uint8)[:count].view(values.shape)
        return values * ((draws >= self.cut).to(values.dtype) * (256 / (256 - self.cut)))


class WordEncoder(nn.Module):
    """Joins a character CNN, a learned embedding, a fixed usage profile and given features."""

    def __init__(
        self, design: Design, vocabulary: int, features: int, usage: NDArray[np.int8]
    ) -> None:
        super().__init__()
        self.has_cnn = design.character_filters > 0
        if self.has_cnn:
            self.characters = nn.Embedding(256, CHARACTER_WIDTH)
            self.filters = nn.Linear(4 * CHARACTER_WIDTH, design.character_filters)
        self.learned = nn.Embedding(vocabulary + 1, design.learned_dimensions)
        nn.init.normal_(self.learned.weight, std=0.1)
        self.register_buffer("usage", torch.from_numpy(usage))
        joined = design.character_filters + design.learned_dimensions + features + usage.shape[1]
        self.dropout = Dropout(design.dropout)
        self.mix = nn.Sequential(
            nn.Linear(joined, 2 * design.width),
            nn.ReLU(),
            nn.Linear(2 * design.width, design.width),
        )

    def forward(self, spellings: Tensor, numbers: Tensor, rows: Tensor, features: Tensor) -> Tensor:
        parts = [self.learned(numbers), self.usage[rows].float() / 32, features * FEATURE_SCALE]
        if self.has_cnn:
            letters = self.characters(spellings)
            windows = [letters[:, :-3], letters[:, 1:-2], letters[:, 2:-1], letters[:, 3:]]
            parts.append(self.filters(torch.cat(windows, dim=2)).max(dim=1).values.float())
        return self.mix(self.dropout(torch.cat(parts, dim=1)))


class BiLstm(nn.Module):
    """Reads padding too, so at run time each sentence goes alone."""

    def __init__(self, design: Design, labels: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.LSTM(size, design.width, bidirectional=True, batch_first=True)
            for size in (design.width, 2 * design.width)
        )
        self.dropout = Dropout(design.dropout)
        self.score = nn.Linear(2 * design.width, labels)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        first = self.layers[0](self.dropout(words))[0]
        second = self.layers[1](self.dropout(first))[0]
        return self.score(self.dropout(first + second))


class Convolutions(nn.Module):
    """Residual dilated convolutions of width three, each computed as one matrix product."""

    def __init__(self, design: Design, labels: int) -> None:
        super().__init__()
        self.dilations = design.dilations
        self.norms = nn.ModuleList(nn.LayerNorm(design.width) for _ in design.dilations)
        self.layers = nn.ModuleList(
            nn.Linear(3 * design.width, design.width) for _ in design.dilations
        )
        self.dropout = Dropout(design.dropout)
        self.score = nn.Linear(design.width, labels)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        state, mask = self.dropout(words), mask.to(words.dtype)
        for reach, norm, layer in zip(self.dilations, self.norms, self.layers, strict=True):
            centre = norm(state) * mask
            padded = nn.functional.pad(centre, (0, 0, reach, reach))
            window = torch.cat([padded[:, : -2 * reach], centre, padded[:, 2 * reach :]], dim=2)
            state = state + self.dropout(layer(window).relu())
        return self.score(state)


class TaggerNetwork(nn.Module):
    def __init__(self, words: WordEncoder, design: Design, allowed: NDArray[np.bool_]) -> None:
        super().__init__()
        labels = len(allowed) - 1
        self.words = words
        self.context = (Convolutions if design.dilations else BiLstm)(design, labels)
        self.crf = CRF(allowed)

    def forward(self, inputs: dict[str, Tensor], tokens: Tensor, mask: Tensor) -> Tensor:
        """`inputs` describes a batch's distinct words, and `tokens` indexes them."""
        encoded = nn.functional.embedding(tokens, self.words(**inputs).float())
        return self.context(encoded, mask[..., None].float())
