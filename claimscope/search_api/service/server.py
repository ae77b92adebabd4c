"""Runs the application under uvicorn."""

import logging
import socket
from contextlib import suppress

import uvicorn

import claimscope
from claimscope.errors import InputError
from claimscope.runtime import one_blas_thread
from claimscope.search_api.service.app import create_app
from claimscope.search_api.service.guard import is_loopback
from claimscope.search_api.service.heap import keep_heap_small
from claimscope.search_api.service.monitoring import log


def serve(location: str, host: str, port: int, api_key: str | None, read_only: bool) -> None:
    api_key = (api_key or "").strip()
    if not api_key and not is_loopback(host):
        raise InputError(
            f"Other machines could read and change the index on {host or 'every address'}. "
            "Set CLAIMSCOPE_API_KEY to a long random value first."
        )
    if not (api_key.isascii() and api_key.isprintable()):
        raise InputError("The API key travels in a header, so use printable ASCII characters.")
    keep_heap_small()
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    with claimscope.open(location) as index, _listen(host, port) as listener:
        app = create_app(index, api_key=api_key, read_only=read_only)
        name = f"[{host}]" if ":" in host else host
        url = f"http://{name}:{listener.getsockname()[1]}"
        log.info("The workbench is at %s and the API's reference at %s/docs", url, url)
        # uvicorn's own access log prints URLs.
        config = uvicorn.Config(app, access_log=False, log_level="warning", ws="none")
        with suppress(KeyboardInterrupt), one_blas_thread():
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another --host or --port."
        ) from error
    # Accepted connections inherit this. Without it each reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
