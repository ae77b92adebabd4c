import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.es_server", "tests.served"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("CLAIMSCOPE_DATA", default))
    if not folder.is_dir():
        pytest.skip(f"no data folder at {folder}; set CLAIMSCOPE_DATA")
    return folder
