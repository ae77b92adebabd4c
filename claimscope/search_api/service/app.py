"""The ASGI application."""

from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from prometheus_client import CollectorRegistry
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

import claimscope
from claimscope.search_api.index import Index
from claimscope.search_api.service.errors import DOCUMENTED, MAX_BODY_BYTES, handle_errors
from claimscope.search_api.service.guard import Guard
from claimscope.search_api.service.index_routes import patent_routes, status_routes
from claimscope.search_api.service.monitoring import Monitor
from claimscope.search_api.service.search_routes import search_routes

WORKBENCH = Path(__file__).parents[1] / "web"


def create_app(index: Index, *, api_key: str | None = None, read_only: bool = False) -> FastAPI:
    """Without `api_key`, serve the app on a loopback address only."""
    app: FastAPI = FastAPIOffline(
        title="claimscope",
        summary="Patent prior-art search, element by element.",
        version=claimscope.__version__,
        redoc_url=None,
        responses=DOCUMENTED,
        generate_unique_id_function=lambda route: route.name,
        # Its records of failed requests would carry claim text.
        telemetry={"logs": False},
    )
    registry = CollectorRegistry()
    # Guard checks the key. This only declares it, so that /docs can ask for it.
    key = [Depends(HTTPBearer(auto_error=False))] if api_key else []
    app.include_router(search_routes(index), dependencies=key)
    app.include_router(patent_routes(index, read_only), dependencies=key)
    app.include_router(status_routes(index, registry), dependencies=key)
    app.mount("/web", StaticFiles(directory=WORKBENCH))

    @app.get("/", include_in_schema=False)
    async def workbench() -> FileResponse:
        return FileResponse(WORKBENCH / "index.html")

    handle_errors(app)
    # For bodies sent in chunks. Guard refuses the others first, in our error shape.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.add_middleware(Guard, api_key=api_key)
    app.add_middleware(Monitor, registry=registry)
    return app
