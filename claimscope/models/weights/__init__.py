"""Shipped weights: a folder a model, each with its CARD.md."""

import os
import zlib
from functools import cache
from pathlib import Path

SHIPPED = Path(__file__).parent


def folder(model: str) -> Path:
    """The model's folder under CLAIMSCOPE_MODELS if a user trained one, else the shipped one."""
    own = os.environ.get("CLAIMSCOPE_MODELS")
    return Path(own, model) if own and Path(own, model).is_dir() else SHIPPED / model


@cache
def fingerprint(model_folder: Path) -> str:
    """A checksum of the weights, by which an index knows the models that built it."""
    checksum = 0
    for path in sorted(model_folder.rglob("*")):
        if path.is_file() and path.suffix != ".md":
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"
