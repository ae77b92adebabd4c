"""Reads bodies strictly, so that whatever is accepted can also be checked quickly and sent back."""

import codecs
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic_core import from_json

MAX_VALUES = 200_000


class _StrictRequest(Request):
    async def json(self) -> Any:
        body = (await self.body()).removeprefix(codecs.BOM_UTF8)
        try:
            # Unlike json.loads, this refuses lone surrogates and nesting past 200 levels.
            parsed = from_json(body)
        except ValueError as error:
            raise HTTPException(400, f"The body is not valid JSON in UTF-8: {error}.") from None
        if isinstance(parsed, dict):
            _check_count([value for name, value in parsed.items() if name != "documents"])
        return parsed


class StrictRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_strictly(request: Request) -> Response:
            return await handle(_StrictRequest(request.scope, request.receive))

        return handle_strictly


def _check_count(values: list[Any]) -> None:
    """Validation describes every bad value, and a million of them would stall the server."""
    for value in values:
        if isinstance(value, dict | list):
            values.extend(value.values() if isinstance(value, dict) else value)
        if len(values) > MAX_VALUES:
            raise HTTPException(422, f"A request may hold {MAX_VALUES:,} values. Send fewer.")
