"""Small indexes of each format version, which every later release must be able to read.

To write the one for this version: python -m tests.ingest.format_fixture
"""

import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from claimscope.indexer.pipeline import ingest
from claimscope.indexer.readers import read
from claimscope.stores import open_store
from claimscope.stores.protocol import FORMAT_VERSION

FIXTURES = Path(__file__).parent / "fixtures"
RECORDS = FIXTURES / "records.jsonl"


def anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with closing(open_store(folder)) as store:
            assert not ingest(store, read(RECORDS)).failures
        with tarfile.open(FIXTURES / f"index-v{FORMAT_VERSION}.tar.xz", "w:xz") as archive:
            archive.add(folder, "index", filter=anonymous)
