"""Who may ask. With an API key, the key decides; without one, only this machine's own pages."""

import hmac
import ipaddress
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from claimscope.search_api.service.errors import MAX_BODY_BYTES, TOO_LARGE, error_response

POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
# Swagger UI starts from an inline script, and styles and draws inline.
DOCS_POLICY = POLICY.replace("'self'", "'self' 'unsafe-inline' data: blob:")
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.removeprefix("[").removesuffix("]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def has_key(headers: Headers, api_key: str) -> bool:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    offers = (token.strip() if scheme.lower() == "bearer" else "", headers.get("x-api-key", ""))
    return any(hmac.compare_digest(offer.encode(), api_key.encode()) for offer in offers)


class Guard:
    """Refuses before the body is read."""

    def __init__(self, app: ASGIApp, api_key: str | None) -> None:
        self.app = app
        self.api_key = api_key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        policy = DOCS_POLICY if path == "/docs" else POLICY

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS | {"Content-Security-Policy": policy})
            await send(message)

        app = self._refusal(scope, path) or self.app
        return await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope, path: str) -> Response | None:
        headers = Headers(scope=scope)
        is_api = path.startswith("/v1/")
        if not self.api_key:
            # Another name for this address is how DNS rebinding gets a foreign page in.
            if not is_loopback(re.sub(r":\d+$", "", headers.get("host", ""))):
                advice = "Open localhost or 127.0.0.1, or set CLAIMSCOPE_API_KEY for other names."
                return error_response(403, advice)
            if is_api and _from_another_site(headers):
                return error_response(403, "Requests from other web sites are refused.")
        elif is_api and path != "/v1/health" and not has_key(headers, self.api_key):
            return error_response(401, "Send the API key, as Authorization: Bearer KEY.")
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > MAX_BODY_BYTES:
            return error_response(413, TOO_LARGE)
        if is_api and scope["method"] == "POST" and scope["query_string"]:
            return error_response(422, "Put every option in the JSON body, and none in the URL.")
        return None


def _from_another_site(headers: Headers) -> bool:
    origin = headers.get("origin")
    if origin is not None and origin.partition("://")[2] != headers["host"]:
        return True
    return headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
