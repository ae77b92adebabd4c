import tarfile
from contextlib import closing

import pytest

from claimscope.indexer.readers import read
from claimscope.indexer.reindex import reindex
from claimscope.records import Filters
from claimscope.search_api.filters import condition_of
from claimscope.stores import open_store
from claimscope.stores.protocol import FORMAT_VERSION, Search
from tests.ingest.format_fixture import FIXTURES, RECORDS


def check_whole(store):
    patents = list(read(RECORDS))
    numbers = [patent.publication_number for patent in patents]
    assert list(store.scan()) == patents
    assert store.get(numbers)["XX1001B1"].analysis.claims[1].depends_on == [1]
    assert [found.number for found in store.candidates(numbers) if found.profile] == numbers
    assert store.find(Search(k=3, stems={"kettl": 1.0})).numbers == ["XX1002A1"]
    stand = condition_of(Filters(boolean='"coil spring" NEAR4 guides cpc:B62H pd>2002-07-15'))
    assert store.find(Search(stand, newest=3)).numbers == ["XX1001B1"]


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_an_index_of_each_format_version_can_be_read_and_rebuilt(tmp_path, version):
    with tarfile.open(FIXTURES / f"index-v{version}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(open_store(tmp_path / "index")) as store:
        if version == FORMAT_VERSION:
            check_whole(store)
        assert reindex(store).added == 3
        check_whole(store)
