"""A transformer sentence encoder on onnxruntime: int8 on a CPU, float32 on CUDA."""

from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec

import numpy as np
import onnxruntime

from claimscope.analyzers.stream import Stream
from claimscope.analyzers.vectors import unit
from claimscope.errors import InputError, MissingExtraError
from claimscope.models.sentence_files import SentenceFiles
from claimscope.models.sessions import cpu_session
from claimscope.models.stem_table import Floats

_CUDA = "CUDAExecutionProvider"
_CUDA_BATCH = 128
_DEFAULT_TOKENS = 256


class SentenceEncoder:
    """A patent's vector is the mean of its passages' vectors, weighted by their length."""

    def __init__(self, name: str) -> None:
        if not all(map(find_spec, ("tokenizers", "huggingface_hub", "onnx"))):
            raise MissingExtraError("A transformer encoder", "encoder")
        from tokenizers import Tokenizer

        self._files = files = SentenceFiles(name)
        if any(module["type"].endswith("Dense") for module in files.settings("modules.json")):
            raise InputError(
                f"{name} ends in a dense layer, which is not supported. Choose another."
            )
        pooling = files.settings("1_Pooling/config.json")
        self._first_token = (
            pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
        )
        self._tokenizer = Tokenizer.from_file(str(files.find("tokenizer.json")))
        self._tokenizer.no_padding()
        limit = files.settings("sentence_bert_config.json").get("max_seq_length")
        self._tokenizer.enable_truncation(limit or _DEFAULT_TOKENS)
        sample = self._run([self._tokenizer.encode("a").ids])
        self.dimensions = self.passage_dimensions = sample.shape[1]

    @property
    def fingerprint(self) -> str:
        return self._files.fingerprint

    def encode(
        self, texts: Sequence[str], stream: Stream, shares: Floats | None = None
    ) -> tuple[Floats, Floats]:
        sizes = np.diff(stream.offsets)
        # Dependent claims repeat one another, and a text without stems needs no vector.
        distinct = list(
            dict.fromkeys(text for text, size in zip(texts, sizes, strict=True) if size)
        )
        by_length = sorted(
            ((self._tokenizer.encode(t).ids, t) for t in distinct), key=lambda p: len(p[0])
        )
        # On a CPU, one text at a time wastes nothing on padding, and int8 results stay repeatable.
        step = _CUDA_BATCH if _CUDA in self._session.get_providers() else 1
        found: dict[str, Floats] = {}
        for start in range(0, len(by_length), step):
            ids, batch = zip(*by_length[start : start + step], strict=True)
            found.update(zip(batch, self._run(ids), strict=True))
        zero = np.zeros(self.dimensions, np.float32)
        rows = np.array([found.get(text, zero) for text in texts], np.float32).reshape(
            -1, len(zero)
        )
        weights = np.sqrt(sizes, dtype=np.float32) * (1 if shares is None else shares)
        return rows, (weights @ rows).astype(np.float32)

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        if _CUDA in onnxruntime.get_available_providers():
            onnxruntime.preload_dlls()
            session = onnxruntime.InferenceSession(self._files.float_model(), providers=[_CUDA])
            if _CUDA in session.get_providers():
                return session
        return cpu_session(self._files.int8_model())

    def _run(self, batch: Sequence[list[int]]) -> Floats:
        lengths = np.array(list(map(len, batch)))
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(batch)
        known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        inputs = {
            each.name: known[each.name].astype(np.int32 if "32" in each.type else np.int64)
            for each in self._session.get_inputs()
        }
        tokens = self._session.run(None, inputs)[0]
        return unit(tokens[:, 0] if self._first_token else (tokens * mask[..., None]).sum(axis=1))
