"""Finds a sentence encoder's files, in a folder or on the Hugging Face hub, as ONNX."""

import json
import os
import tempfile
import zlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from claimscope.errors import InputError, MissingExtraError

_ONNX = ("onnx/model.onnx", "model.onnx")
_WEIGHTS = "model.safetensors"


class SentenceFiles:
    def __init__(self, name: str) -> None:
        self.name = name
        if not self.find("tokenizer.json"):
            raise InputError(
                f'"{name}" is no sentence encoder that can be reached. Give a folder or a hub '
                "name, such as sentence-transformers/all-MiniLM-L6-v2, with a tokenizer.json."
            )

    def find(self, file: str) -> Path | None:
        if Path(self.name).is_dir():
            return path if (path := Path(self.name, file)).is_file() else None
        import huggingface_hub

        known = (
            huggingface_hub.try_to_load_from_cache(self.name, file) if "/" in self.name else None
        )
        if known is not None:
            return Path(known) if isinstance(known, str) else None
        try:
            return Path(huggingface_hub.hf_hub_download(self.name, file))
        except (OSError, ValueError, huggingface_hub.errors.EntryNotFoundError):
            return None

    def settings(self, file: str) -> Any:
        path = self.find(file)
        return json.loads(path.read_text("utf-8")) if path else {}

    @cached_property
    def _source(self) -> Path:
        for file in (*_ONNX, _WEIGHTS):
            if path := self.find(file):
                return path
        raise InputError(
            f"{self.name} has neither {_ONNX[0]} nor {_WEIGHTS}. Choose another model."
        )

    @cached_property
    def fingerprint(self) -> str:
        checksum = 0
        with self._source.open("rb") as file:
            while block := file.read(1 << 22):
                checksum = zlib.crc32(block, checksum)
        return f"{checksum:08x}"

    def float_model(self) -> Path:
        if self._source.name != _WEIGHTS:
            return self._source
        return self._derived("float.onnx", self._export)

    def int8_model(self) -> Path:
        return self._derived("int8.onnx", self._quantize)

    def _derived(self, file: str, make: Callable[[Path], None]) -> Path:
        """Made once for each user, and renamed into place, as several workers may ask at once."""
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        path = cache / "claimscope" / self.fingerprint / file
        if not path.is_file():
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                make(Path(scratch, file))
                Path(scratch, file).replace(path)
        return path

    def _quantize(self, target: Path) -> None:
        from onnxruntime.quantization import QuantType, quantize_dynamic
        from onnxruntime.transformers.optimizer import optimize_model

        fused = target.with_name("fused.onnx")
        optimize_model(str(self.float_model()), opt_level=0).save_model_to_file(str(fused))
        # Seven bits keep processors without VNNI from overflowing; 1 is ONNX's code for float.
        options = {"DefaultTensorType": 1}
        quantize_dynamic(
            fused,
            target,
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            op_types_to_quantize=["MatMul", "Attention"],
            extra_options=options,
        )

    def _export(self, target: Path) -> None:
        try:
            from claimscope.models.sentence_export import export_transformer
        except ImportError:
            raise MissingExtraError(f"Converting {self.name} to ONNX", "train") from None
        self.find("config.json")
        export_transformer(self._source.parent, target)
