"""The thesis's character sequence-to-sequence network, made small by adding attention."""

import torch
from torch import nn

PADDING, BOUNDARY = 0, 1
WIDTH = 128


class MorphemeSeq2Seq(nn.Module):
    """Spells a word's morphemes with spaces between them. BOUNDARY opens and ends the output."""

    def __init__(self, symbols: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(symbols, 32)
        self.encoder = nn.LSTM(32, WIDTH // 2, batch_first=True, bidirectional=True)
        self.decoder = nn.LSTM(32, WIDTH, batch_first=True)
        self.output = nn.Sequential(
            nn.Linear(2 * WIDTH, WIDTH), nn.Tanh(), nn.Linear(WIDTH, symbols)
        )

    def forward(self, letters: torch.Tensor, spelled: torch.Tensor) -> torch.Tensor:
        """Logits of the symbol after each one spelled. The words of a batch have one length."""
        memory, last = self.encoder(self.embedding(letters))
        start = tuple(torch.cat(list(state), dim=1)[None] for state in last)
        states, _ = self.decoder(self.embedding(spelled), start)
        attended = torch.softmax(states @ memory.transpose(1, 2), dim=2) @ memory
        return self.output(torch.cat([states, attended], dim=2))

    def spell(self, letters: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Greedy output, padded after its end, and the mean probability of its symbols."""
        spelled = torch.full_like(letters[:, :1], BOUNDARY)
        total = torch.zeros(len(letters), device=letters.device)
        running = torch.ones_like(total, dtype=torch.bool)
        while running.any() and spelled.shape[1] < 2 * letters.shape[1] + 4:
            probability, symbol = self(letters, spelled)[:, -1].softmax(dim=1).max(dim=1)
            spelled = torch.cat([spelled, (symbol * running)[:, None]], dim=1)
            total += probability * running
            running &= symbol > BOUNDARY
        return spelled[:, 1:], total / (spelled[:, 1:] != PADDING).sum(dim=1).clamp(min=1)
