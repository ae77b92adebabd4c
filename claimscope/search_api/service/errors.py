"""One shape for every error. Validation errors name the field and do not repeat its value."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter
from starlette.exceptions import HTTPException

from claimscope import errors
from claimscope.search_api.exports.wording import printable

MAX_BODY_BYTES = 20_000_000
TOO_LARGE = f"The body is over {MAX_BODY_BYTES:,} bytes. Send it in smaller parts."
PROBLEMS_SHOWN = 5
CODES = {
    400: "unreadable_body",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    413: "too_large",
    422: "invalid_input",
    500: "internal_error",
    503: "store_unavailable",
}
STATUS_OF = {
    errors.InputError: 422,
    errors.NotFoundError: 404,
    errors.StoreError: 503,
    errors.IncompatibleIndexError: 503,
    errors.MissingExtraError: 503,
}
ADVICE = {
    404: "There is no such route. See /docs.",
    405: "This route does not take that method. See /docs.",
    413: TOO_LARGE,
}


@dataclass(frozen=True)
class Problem:
    code: str
    message: str


@dataclass(frozen=True)
class ErrorBody:
    error: Problem


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"model": ErrorBody, "description": HTTPStatus(status).phrase}
    for status in (400, 401, 403, 404, 413, 422, 503)
}
_body = TypeAdapter(ErrorBody)


def error_response(status: int, message: str) -> Response:
    problem = Problem(CODES.get(status, "error"), printable(message))
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(_body.dump_json(ErrorBody(problem)), status, headers, "application/json")


def handle_errors(app: FastAPI) -> None:
    for kind, status in STATUS_OF.items():

        @app.exception_handler(kind)
        async def ours(_: Request, error: Exception, status: int = status) -> Response:
            return error_response(status, str(error))

    @app.exception_handler(HTTPException)
    async def protocol(_: Request, error: HTTPException) -> Response:
        response = error_response(error.status_code, ADVICE.get(error.status_code, error.detail))
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):
            return error_response(422, "Send JSON, with Content-Type: application/json.")
        return error_response(422, " ".join(map(_sentence, error.errors()[:PROBLEMS_SHOWN])))


def _sentence(problem: dict[str, Any]) -> str:
    place = ".".join(map(str, problem["loc"][1:]))[:100] or "body"
    if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return f"{place} is not a field of this request. Check its spelling in /docs."
    return f"{place}: {problem['msg']}."
