"""Metrics and the request log. Both name the route, never the URL or anything in the body."""

import logging
import time
import traceback
from http import HTTPMethod

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from claimscope.search_api.service.errors import error_response

log = logging.getLogger("claimscope.http")


class Monitor:
    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self.app = app
        ProcessCollector(registry=registry)
        labels = ["method", "route"]
        self.requests = Counter(
            "claimscope_requests", "Requests answered.", [*labels, "status"], registry=registry
        )
        self.seconds = Histogram(
            "claimscope_request_seconds", "Time to answer.", labels, registry=registry
        )
        self.running = Gauge(
            "claimscope_requests_running", "Requests being answered.", registry=registry
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        status, started = 0, time.perf_counter()

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            with self.running.track_inprogress():
                await self.app(scope, receive, send_and_note)
        except Exception as error:
            # The exception's own message may quote the claim.
            frames = "".join(traceback.format_tb(error.__traceback__))
            log.error("%s in\n%s", type(error).__name__, frames)
            if not status:
                advice = "claimscope failed. Please report it, with the server's log."
                await error_response(500, advice)(scope, receive, send_and_note)
        seconds = time.perf_counter() - started
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        route = getattr(scope.get("route"), "path_format", "") or "other"
        self.requests.labels(method, route, status).inc()
        self.seconds.labels(method, route).observe(seconds)
        if route.startswith("/v1/") or status >= 400:
            log.info("%s %s %d %.0f ms", method, route, status, seconds * 1000)
