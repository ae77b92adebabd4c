import pytest

from claimscope.indexer.readers import ReadOptions, read
from claimscope.records import Patent, ReadFailure


@pytest.fixture
def results(tmp_path):
    """Reads the content as a file, and gives its patents and its failures' messages."""

    def results(content, name="download", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        found = list(read([path], ReadOptions(**options)))
        failures = [f"{f.position}: {f.cause}" for f in found if isinstance(f, ReadFailure)]
        return [patent for patent in found if isinstance(patent, Patent)], failures

    return results


@pytest.fixture
def patents(results):
    def patents(content, name="download", **options):
        found, failures = results(content, name, **options)
        assert failures == []
        return found

    return patents
