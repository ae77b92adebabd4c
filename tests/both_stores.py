"""Fixtures that run a test once on each store."""

from contextlib import ExitStack, closing

import pytest

from claimscope.stores import open_store


@pytest.fixture(scope="module", params=["embedded", "elastic"])
def new_location(request, tmp_path_factory):
    if request.param == "elastic":
        return request.getfixturevalue("new_es_location")
    return lambda: str(tmp_path_factory.mktemp("store") / "index")


@pytest.fixture(scope="module")
def opened():
    """Opens stores, and closes them after the module's last test."""
    with ExitStack() as stores:
        yield lambda location: stores.enter_context(closing(open_store(location)))


@pytest.fixture
def location(new_location):
    return new_location()


@pytest.fixture
def store(location):
    with closing(open_store(location)) as store:
        yield store
