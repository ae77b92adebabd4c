"""The bulk API: requests sized by bytes, with each item's result checked."""

from collections.abc import Iterable, Iterator
from functools import partial

import msgspec

from claimscope.es_mappings.index_bodies import Json
from claimscope.stores.elastic.connection import Connection
from claimscope.stores.elastic.refusals import RefusalError

REQUEST_BYTES = 8 << 20
CONFLICT = 409
TOO_LARGE = (413, 429)


def json_lines(*objects: Json) -> bytes:
    return msgspec.json.Encoder().encode_lines(objects)


def send(connection: Connection, alias: str, actions: Iterable[bytes]) -> list[Json]:
    """Each action's result, in order: done, a conflict, or nothing to delete.

    Any other failure is raised once the rest have been sent.
    """
    results: list[Json] = []
    for batch in _batches(actions):
        settled: dict[int, Json] = {}
        connection.retrying(partial(_settle, connection, alias, dict(enumerate(batch)), settled))
        results += (settled[place] for place in range(len(batch)))
    for result in results:
        if "error" in result and result["status"] != CONFLICT:
            error = {"reason": f"patent {result['_id']}", "caused_by": result["error"]}
            raise RefusalError(connection.server, result["status"], error)
    return results


def _settle(
    connection: Connection, alias: str, batch: dict[int, bytes], settled: dict[int, Json]
) -> None:
    """Sends the actions not yet settled, and raises if any should be sent again."""
    places = [place for place in batch if place not in settled]
    body = b"".join(batch[place] for place in places)
    try:
        # Without require_alias, a write to a deleted index would create an unmapped one.
        answer = connection.once("POST", alias, "_bulk", body=body, require_alias=True)
    except RefusalError as refusal:
        if refusal.status not in TOO_LARGE or len(places) == 1:
            raise
        for half in (places[: len(places) // 2], places[len(places) // 2 :]):
            _settle(connection, alias, {place: batch[place] for place in half}, settled)
        return
    passing = None
    for place, item in zip(places, answer["items"], strict=True):
        (result,) = item.values()
        refused = RefusalError(connection.server, result["status"], result.get("error"))
        if refused.may_pass:
            passing = refused
        else:
            settled[place] = result
    if passing:
        raise passing


def _batches(actions: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    size = 0
    for action in actions:
        if batch and size + len(action) > REQUEST_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(action)
        size += len(action)
    if batch:
        yield batch
