"""Writing a trained network as ONNX."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

OPSET = 17
SMALLEST_COMPRESSED = 2048


def export_onnx(
    network: torch.nn.Module,
    example: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    path: Path,
    free_axes: Mapping[str, Sequence[int]],
) -> None:
    """`example` holds `forward`'s arguments in order; `free_axes` the input axes that may vary.

    Leaves the network on the CPU, in evaluation mode.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    axes = {name: {axis: f"{name}_{axis}" for axis in free} for name, free in free_axes.items()}
    # The tracing exporter keeps an LSTM as one fused operator, but warns of its own age.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.cpu().eval(),
            tuple(tensor.cpu() for tensor in example.values()),
            str(path),
            input_names=list(example),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,
        )


def store_as_int8(path: Path) -> None:
    """Quarters the file. Weights turn back into floats on loading, so batches stay independent."""
    model = onnx.load(path)
    graph = model.graph
    restoring = []
    for tensor in list(graph.initializer):
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype != np.float32 or values.ndim < 2 or values.size < SMALLEST_COMPRESSED:
            continue
        scale = np.maximum(np.abs(values).max(axis=-1, keepdims=True), np.float32(1e-12)) / 127
        rounded = np.rint(values / scale).astype(np.int8)
        tensor.CopyFrom(numpy_helper.from_array(rounded, f"{name}.int8"))
        graph.initializer.append(numpy_helper.from_array(scale, f"{name}.scale"))
        restoring += [
            helper.make_node("Cast", [f"{name}.int8"], [f"{name}.f"], to=onnx.TensorProto.FLOAT),
            helper.make_node("Mul", [f"{name}.f", f"{name}.scale"], [name]),
        ]
    nodes = [*restoring, *graph.node]
    del graph.node[:]
    graph.node.extend(nodes)
    onnx.save(model, path)
