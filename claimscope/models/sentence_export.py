"""Converts a transformer that its makers publish without an ONNX file."""

import warnings
from pathlib import Path

import torch
from transformers import AutoModel


class _TokenVectors(torch.nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(folder, attn_implementation="eager")

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        return self.model(input_ids=input_ids, attention_mask=attention_mask)[0]


def export_transformer(folder: Path, target: Path) -> None:
    names = ["input_ids", "attention_mask"]
    # The example has padding, or the trace would leave the mask out.
    mask = torch.tensor([[1, 1, 1, 1], [1, 1, 0, 0]])
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _TokenVectors(folder).eval(),
            (mask * 5, mask),
            target,
            input_names=names,
            output_names=["tokens"],
            dynamic_axes={name: {0: "batch", 1: "length"} for name in (*names, "tokens")},
            dynamo=False,
        )
