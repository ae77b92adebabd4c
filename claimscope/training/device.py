"""Where a recipe trains, and with what seed."""

import random

import numpy as np
import torch


def seeded_device(seed: int) -> torch.device:
    """Seeds Python, numpy and torch, and returns the GPU if there is one."""
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)
    # Denormal floats, which small gradients produce, slow a CPU many times over.
    torch.set_flush_denormal(True)
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware computes it; emulated, it is slower than float32."""
    on_gpu = device.type == "cuda"
    native = torch.cuda.is_bf16_supported() if on_gpu else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)
