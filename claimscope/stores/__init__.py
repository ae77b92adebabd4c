"""Stores keep documents and find candidates: a folder, or an Elasticsearch index."""

import os
import re

from claimscope.errors import InputError
from claimscope.stores.protocol import Store

_HOST_AND_PORT = re.compile(r"[\w.-]{2,}:\d{2,5}(?:/|$)")


def open_store(location: str | os.PathLike[str]) -> Store:
    """Creates nothing, and imports only the engine that the location needs."""
    place = os.fspath(location)
    if place.lower().startswith(("http://", "https://")):
        from claimscope.stores.elastic import ElasticStore

        return ElasticStore(place)
    if not place.strip() or "://" in place or _HOST_AND_PORT.match(place):
        raise InputError("Give the index as a folder or as http(s)://host:port/index-name.")
    from claimscope.stores.embedded import EmbeddedStore

    return EmbeddedStore(place)
