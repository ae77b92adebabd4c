"""Shipped weights: a folder a model, each with its CARD.md."""

import os
import zlib
from functools import cache
from pathlib import Path

from claimscope.errors import InputError

SHIPPED = Path(__file__).parent


def folder(model: str) -> Path:
    """The model's folder under CLAIMSCOPE_MODELS if a user trained one, else the shipped one."""
    own = os.environ.get("CLAIMSCOPE_MODELS")
    if not own:
        return SHIPPED / model
    root = Path(own).expanduser()
    # An empty folder is one that training is about to fill.
    names = [path.name for path in root.iterdir()] if root.is_dir() else None
    if names is None or (names and not any((SHIPPED / name).is_dir() for name in names)):
        raise InputError(
            f"CLAIMSCOPE_MODELS is {root.absolute()}, which holds no models. Set it to the folder"
            " given to `claimscope train --out`, or unset it."
        )
    return (root if (root / model).is_dir() else SHIPPED) / model


@cache
def fingerprint(model_folder: Path) -> str:
    """A checksum of the weights, by which an index knows the models that built it."""
    checksum = 0
    for path in sorted(model_folder.rglob("*")):
        if path.is_file() and path.suffix != ".md":
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"
