"""Refuses an index that this release would misread, or whose vectors it would mix with others."""

from collections.abc import Mapping

from claimscope.errors import IncompatibleIndexError, NotFoundError
from claimscope.stores.protocol import FORMAT_VERSION, Metadata, State, Store


def no_index_at(location: str) -> NotFoundError:
    return NotFoundError(f"There is no index at {location}. Create one with `claimscope index`.")


def require_index(store: Store) -> State:
    if (state := store.state()) is None:
        raise no_index_at(store.location)
    return state


def require_format(location: str, metadata: Metadata) -> None:
    if metadata.format_version != FORMAT_VERSION:
        newer = metadata.format_version > FORMAT_VERSION
        raise IncompatibleIndexError(
            f"The index at {location} has format version {metadata.format_version}, and this "
            f"release uses version {FORMAT_VERSION}. "
            + ("Upgrade claimscope." if newer else "Rebuild it with `claimscope reindex`.")
        )


def require_compatible(location: str, metadata: Metadata, models: Mapping[str, str]) -> None:
    require_format(location, metadata)
    differing = sorted({name for name, _ in metadata.models.items() ^ models.items()})
    if differing:
        raise IncompatibleIndexError(
            f"The index at {location} was built with other models ({', '.join(differing)}). "
            "Rebuild it from its own records with `claimscope reindex`."
        )
