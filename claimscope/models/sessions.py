"""onnxruntime sessions."""

from pathlib import Path

import onnxruntime


def cpu_session(path: Path) -> onnxruntime.InferenceSession:
    """One thread: ingest runs a process a core, and the server a thread a request."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
