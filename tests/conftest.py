import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.es_server", "tests.served"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def subnormal_floats():
    """Training flushes them to zero for speed, and Hypothesis then refuses to draw floats."""
    yield
    if torch := sys.modules.get("torch"):
        torch.set_flush_denormal(False)


@pytest.fixture(scope="session")
def data():
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("CLAIMSCOPE_DATA", default))
    if not folder.is_dir():
        pytest.skip(f"no data folder at {folder}; set CLAIMSCOPE_DATA")
    return folder
