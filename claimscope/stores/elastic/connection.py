"""Requests through the official client, with retries and errors that a user can act on."""

import logging
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec

from claimscope.errors import InputError, StoreError
from claimscope.stores.elastic.address import Address, count_setting
from claimscope.stores.elastic.refusals import RefusalError

Result = TypeVar("Result")

QUERY_PATIENCE_SECONDS = 1
JOB_PATIENCE_SECONDS = 300
LONGEST_PAUSE_SECONDS = 5
TIMEOUT_SECONDS = 120
POOLED_CONNECTIONS = 32
_JSON, _LINES = "application/json", "application/x-ndjson"
_MIMETYPES = (_JSON, _LINES, "application/vnd.elasticsearch+json", "text/*")

logger = logging.getLogger(__name__)


class UnreachableError(StoreError):
    """No answer came, so the request may or may not have been carried out."""


class _Bytes:
    """In place of the client's serializers, which take several times as long as msgspec."""

    def dumps(self, data: bytes) -> bytes:
        return data

    def loads(self, data: bytes) -> bytes:
        return data


class Connection:
    def __init__(self, address: Address) -> None:
        # Imported here because it takes a third of a second, and `bulk_lines` needs no client.
        from elasticsearch import Elasticsearch

        self.server = address.server
        self._jobs = 0
        self._job_patience = count_setting("PATIENCE") or JOB_PATIENCE_SECONDS
        self._answered = False
        options = address.client_options()
        try:
            self._client = Elasticsearch(
                **options,
                serializers=dict.fromkeys(_MIMETYPES, _Bytes()),
                max_retries=0,
                request_timeout=TIMEOUT_SECONDS,
                connections_per_node=POOLED_CONNECTIONS,
            )
        except (ValueError, OSError):
            raise InputError(
                f"Cannot use {address}. Check it, CLAIMSCOPE_ES_CLOUD_ID and CLAIMSCOPE_ES_CA_CERT."
            ) from None

    def request(self, method: str, *path: str, body: Any = None, **parameters: Any) -> Any:
        """The decoded answer to a request that is safe to repeat."""
        return self.retrying(lambda: self.once(method, *path, body=body, **parameters))

    def once(
        self, method: str, *path: str, body: Any = None, shape: Any = Any, **parameters: Any
    ) -> Any:
        """A body of bytes is sent as lines of JSON. The answer is decoded as the type `shape`."""
        import elasticsearch

        headers = {"accept": _JSON}
        if body is not None:
            headers["content-type"] = _LINES if isinstance(body, bytes) else _JSON
            body = body if isinstance(body, bytes) else msgspec.json.encode(body)
        target = "".join(f"/{quote(part, safe='*')}" for part in path)
        try:
            answer = self._client.perform_request(
                method, target, params=parameters, headers=headers, body=body
            )
            self._answered = True
            return msgspec.json.decode(answer.body, type=shape)
        except (elasticsearch.UnsupportedProductError, msgspec.DecodeError):
            raise StoreError(f"{self.server} does not answer as Elasticsearch does.") from None
        except elasticsearch.ApiError as error:
            self._answered = True
            raise RefusalError(self.server, error.meta.status, _error_in(error.body)) from None
        except elasticsearch.SSLError as error:
            if self._answered:  # A server that stops in mid-answer.
                raise self._unreachable() from None
            raise StoreError(
                f"No secure connection to {self.server}. If it uses https with its own authority, "
                f"set CLAIMSCOPE_ES_CA_CERT to that certificate's path: {error.message}"
            ) from None
        except elasticsearch.TransportError:
            raise self._unreachable() from None

    def retrying(self, attempt: Callable[[], Result]) -> Result:
        """Repeats the attempt, at growing intervals, while the cluster is busy or restarting."""
        # A wrong address should not take minutes to report.
        patient = self._jobs and self._answered
        patience = self._job_patience if patient else QUERY_PATIENCE_SECONDS
        pause, deadline, warned = 0.1, None, False
        while True:
            try:
                return attempt()
            except (UnreachableError, RefusalError) as error:
                deadline = deadline or time.monotonic() + patience
                lasting = isinstance(error, RefusalError) and not error.may_pass
                if lasting or time.monotonic() > deadline:
                    raise
                if patient and pause > 1 and not warned:
                    logger.warning("%s (Retrying for up to %d seconds.)", error, patience)
                    warned = True
            time.sleep(pause * random.uniform(0.5, 1))
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)

    @contextmanager
    def patiently(self) -> Iterator[None]:
        """For long jobs: requests outwait a restart of the cluster."""
        self._jobs += 1
        try:
            yield
        finally:
            self._jobs -= 1

    def close(self) -> None:
        self._client.close()

    def _unreachable(self) -> UnreachableError:
        return UnreachableError(
            f"No answer from Elasticsearch at {self.server}. Check that it is running, and "
            "whether it uses http or https."
        )


def _error_in(answer: bytes) -> Any:
    """None for a page from a proxy."""
    with suppress(msgspec.DecodeError, TypeError):
        return msgspec.json.decode(answer, type=dict).get("error")
    return None
