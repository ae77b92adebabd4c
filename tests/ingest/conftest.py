import pytest

from tests.both_stores import location, new_location, opened, store  # noqa: F401
from tests.ingest.plain_ingest import use_plain_models


@pytest.fixture
def plain_models(monkeypatch):
    use_plain_models(monkeypatch.setattr)


@pytest.fixture
def enrichments(tmp_path, monkeypatch):
    """Gives the (number, process id) of each enrichment so far."""
    log = tmp_path / "enrichments.log"
    log.touch()
    monkeypatch.setenv("ENRICHMENT_LOG", str(log))
    return lambda: [(n, int(pid)) for n, pid in map(str.split, log.read_text().splitlines())]
