"""Network definitions, ONNX sessions and shipped weights."""
