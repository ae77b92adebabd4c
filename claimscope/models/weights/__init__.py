"""Shipped weights: a folder a model, each with its CARD.md."""

import os
from pathlib import Path

SHIPPED = Path(__file__).parent


def folder(model: str) -> Path:
    """The model's folder under CLAIMSCOPE_MODELS if a user trained one, else the shipped one."""
    own = os.environ.get("CLAIMSCOPE_MODELS")
    return Path(own, model) if own and Path(own, model).is_dir() else SHIPPED / model
