"""Speed and scale, measured beside peers: `python -m benchmarks --help`."""
