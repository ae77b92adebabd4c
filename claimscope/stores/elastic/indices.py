"""The indices behind a name: finding, creating and replacing them.

NAME is an alias of NAME-vFORMAT-TIME-RANDOM. Writes go through that index's own alias, ending
in -write, so that they fail once it is replaced. Its fitted space is in an index ending in -space.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass

import msgspec

from claimscope.errors import IncompatibleIndexError, StoreError
from claimscope.es_mappings.index_bodies import Json, index_body
from claimscope.stores.elastic.address import count_setting
from claimscope.stores.elastic.connection import Connection
from claimscope.stores.elastic.refusals import RefusalError
from claimscope.stores.protocol import Metadata

MARK = "claimscope"


@dataclass(frozen=True, slots=True)
class Version:
    """One index with our mappings, and the `_meta` of those."""

    index: str
    meta: Json

    @property
    def metadata(self) -> Metadata:
        try:
            return msgspec.convert(self.meta[MARK], Metadata)
        except msgspec.ValidationError as error:
            raise IncompatibleIndexError(
                f"The _meta of {self.index} is not what this release writes ({error}). Copy its "
                "records to a new index with `claimscope enrich`."
            ) from None

    @property
    def space_id(self) -> str | None:
        return self.meta.get("claimscope_space")

    @property
    def space_index(self) -> str:
        return f"{self.index}-space"

    @property
    def write_alias(self) -> str:
        return f"{self.index}-write"

    @property
    def created_by_us(self) -> bool:
        """Not so for a copy, or for one made from the output of `claimscope mappings`."""
        return bool(self.meta.get("claimscope_created_as") == self.index)


def definition(metadata: Metadata, shards: int | None = None) -> Json:
    shards = shards or count_setting("SHARDS")
    body = index_body(metadata.dimensions, metadata.passage_dimensions, shards)
    body["mappings"]["_meta"] = {MARK: asdict(metadata)}
    return body


def current(connection: Connection, name: str) -> Version | None:
    try:
        # `_meta` alone would hide an index that has none.
        found = connection.request("GET", name, "_mapping", filter_path="-**.properties.*")
    except RefusalError as refusal:
        if refusal.is_missing_index:
            return None
        raise
    metas = {index: body.get("mappings", {}).get("_meta", {}) for index, body in found.items()}
    if len(metas) != 1 or not all(MARK in meta for meta in metas.values()):
        raise IncompatibleIndexError(
            f"{connection.server}/{name} is not a claimscope index, and is left as it is. Choose "
            "another name, or make a searchable copy of it with `claimscope enrich`."
        )
    return Version(*metas.popitem())


def open_for_writing(connection: Connection, name: str, metadata: Metadata) -> Version:
    version = current(connection, name)
    if version is None:
        try:
            return _create(connection, name, definition(metadata), {name: {"is_write_index": True}})
        except RefusalError:
            # An alias has only one write index, so of two machines that start at once one wins.
            if (version := current(connection, name)) is None:
                raise
    if not version.created_by_us:
        connection.request("PUT", version.index, "_alias", version.write_alias)
    return version


@contextmanager
def replacing(connection: Connection, name: str, metadata: Metadata) -> Iterator[Version]:
    """A new index that takes over the name on a clean exit. Meanwhile the old refuses writes."""
    old = current(connection, name)
    aliases: Json = {name: {}}
    shards = count_setting("SHARDS")
    if old:
        if old.index == name:
            raise StoreError(
                f"{name} is an index, not an alias, so it cannot be swapped. Reindex to a new name."
            )
        described = connection.request("GET", old.index)[old.index]
        shards = shards or int(described["settings"]["index"]["number_of_shards"])
        if old.created_by_us:
            aliases = described["aliases"]
            aliases.pop(old.write_alias, None)
    _delete_abandoned(connection, name)
    new = _create(connection, name, definition(metadata, shards), {})
    try:
        with _closed_to_writing(connection, old):
            yield new
            _swap(connection, name, old, new, aliases | {name: {"is_write_index": True}})
    finally:
        # Asked, not assumed: the answer to a swap can be lost.
        with suppress(StoreError):
            live = current(connection, name)
            unused = old if live and live.index == new.index else new
            if unused and unused.created_by_us:
                _delete(connection, unused)


def _create(connection: Connection, name: str, body: Json, aliases: Json) -> Version:
    meta = body["mappings"]["_meta"]
    moment = time.strftime("%Y%m%d%H%M%S", time.gmtime())
    index = f"{name}-v{meta[MARK]['format_version']}-{moment}-{secrets.token_hex(3)}"
    meta |= {"claimscope_created_as": index, "claimscope_created_for": name}
    version = Version(index, meta)
    create_if_absent(connection, index, body | {"aliases": aliases | {version.write_alias: {}}})
    return version


def create_if_absent(connection: Connection, index: str, body: Json) -> None:
    try:
        connection.request("PUT", index, body=body)
    except RefusalError as refusal:
        if "resource_already_exists_exception" not in refusal.kinds:
            raise


@contextmanager
def _closed_to_writing(connection: Connection, version: Version | None) -> Iterator[None]:
    if version is None:
        yield
        return
    try:
        connection.request("PUT", version.index, "_block", "write")
        connection.request("POST", version.index, "_refresh")
        yield
    finally:
        with suppress(StoreError):  # After a swap it is gone.
            connection.request("PUT", version.index, "_settings", body={"index.blocks.write": None})


def _swap(
    connection: Connection, name: str, old: Version | None, new: Version, aliases: Json
) -> None:
    actions: list[Json] = [
        {"add": {"index": new.index, "alias": alias, **options}}
        for alias, options in aliases.items()
    ]
    if old and old.created_by_us:
        actions.append({"remove_index": {"index": old.index}})
    elif old:
        actions.append({"remove": {"index": old.index, "aliases": [name, old.write_alias]}})
    try:
        connection.request("POST", "_aliases", body={"actions": actions})
    except RefusalError:
        live = current(connection, name)
        if not live or live.index != new.index:
            raise


def _delete_abandoned(connection: Connection, name: str) -> None:
    """What a killed rebuild left: our index for this name that no one has given an alias."""
    found = connection.request("GET", f"{name}-v*", filter_path="*.aliases,*.mappings._meta")
    for index, described in found.items():
        version = Version(index, described.get("mappings", {}).get("_meta", {}))
        ours = version.created_by_us and version.meta["claimscope_created_for"] == name
        if ours and list(described.get("aliases", {})) == [version.write_alias]:
            _delete(connection, version)


def _delete(connection: Connection, version: Version) -> None:
    for index in (version.space_index, version.index):
        connection.request("DELETE", index, ignore_unavailable=True)
