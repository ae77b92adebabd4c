"""The fitted space of an index. The first writer to store one wins."""

import hashlib

import msgspec

from claimscope.es_mappings.index_bodies import space_body
from claimscope.stores.elastic.bulk import CONFLICT
from claimscope.stores.elastic.connection import Connection
from claimscope.stores.elastic.indices import Version, create_if_absent
from claimscope.stores.elastic.refusals import RefusalError


def read_space(connection: Connection, version: Version) -> bytes:
    index = version.meta.get("claimscope_space_index", version.space_index)
    stored = connection.request("GET", index, "_source", "space")
    return msgspec.convert(stored["space"], bytes)


def keep_space(connection: Connection, version: Version, space: bytes) -> bytes:
    if version.space_id:
        return read_space(connection, version)
    create_if_absent(connection, version.space_index, space_body())
    try:
        connection.request("PUT", version.space_index, "_create", "space", body={"space": space})
    except RefusalError as refusal:
        if refusal.status != CONFLICT:
            raise
        space = read_space(connection, version)
    # Searchers learn of it from the mappings. Every writer that gets here writes the same.
    space_id = f"{version.index}-{hashlib.sha256(space).hexdigest()[:16]}"
    meta = {"claimscope_space": space_id, "claimscope_space_index": version.space_index}
    connection.request("PUT", version.index, "_mapping", body={"_meta": version.meta | meta})
    return space
