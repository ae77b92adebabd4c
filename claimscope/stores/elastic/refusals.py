"""What the cluster's error answers mean to a user."""

from collections.abc import Iterator
from typing import Any

from claimscope.errors import StoreError

PASSING_STATUSES = (429, 502, 503, 504)
# A shard that is restarting or moving, under whatever status the request reports.
_PASSING_KINDS = {
    "no_shard_available_action_exception",
    "unavailable_shards_exception",
    "illegal_index_shard_state_exception",
    "node_closed_exception",
    "node_disconnected_exception",
    "node_not_connected_exception",
}


class RefusalError(StoreError):
    """An error answer to a request, or to one item of it."""

    def __init__(self, server: str, status: int, error: Any) -> None:
        causes = list(_causes(error))
        self.status = status
        self.kinds = {cause.get("type", "") for cause in causes}
        reasons = (cause["reason"] for cause in causes if cause.get("reason"))
        self.reason = "; ".join(dict.fromkeys(reasons))[:500] or f"HTTP status {status}"
        super().__init__(f"Elasticsearch at {server} {self._explanation()}")

    def __reduce__(self) -> tuple[type[StoreError], tuple[str]]:
        return StoreError, (str(self),)

    @property
    def is_missing_index(self) -> bool:
        return "index_not_found_exception" in self.kinds

    @property
    def may_pass(self) -> bool:
        return self.status in PASSING_STATUSES or not self.kinds.isdisjoint(_PASSING_KINDS)

    def _explanation(self) -> str:
        if self.status == 401:
            return (
                "did not accept the credentials. Set CLAIMSCOPE_ES_API_KEY, or "
                "CLAIMSCOPE_ES_USER and CLAIMSCOPE_ES_PASSWORD."
            )
        if "security_exception" in self.kinds:
            return (
                "denied access. The account needs the privileges read and view_index_metadata on "
                f"the index's name followed by *, and write and manage to change it: {self.reason}"
            )
        if self.status == 403 and "cluster_block_exception" in self.kinds:
            return (
                "has this index closed to writing, as it is during `claimscope reindex`. Wait for "
                f"that to end, or run it again if it was killed: {self.reason}"
            )
        if self.status == 413:
            return (
                "takes no request this large. Raise http.max_content_length or the proxy's limit."
            )
        if self.may_pass:
            return f"is overloaded or not ready. Check its health and try again: {self.reason}"
        return f"refused the request: {self.reason}"


def _causes(error: Any) -> Iterator[dict[str, Any]]:
    if isinstance(error, dict):
        for shard in error.get("failed_shards", [])[:1]:
            yield from _causes(shard.get("reason"))
        yield from _causes(error.get("caused_by"))
        yield error
    elif error:
        yield {"reason": str(error)}
