"""Routes that read and change the collection, and report on the service."""

from contextlib import suppress
from functools import partial
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Body, Path, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse

from claimscope.errors import ClaimscopeError, InputError, NotFoundError, StoreError
from claimscope.records import Analysis, IngestSummary, Patent, Query, Stats
from claimscope.search_api.index import Index
from claimscope.search_api.service import schemas
from claimscope.search_api.service.bodies import StrictRoute
from claimscope.search_api.service.errors import PROBLEMS_SHOWN

Number = Annotated[str, Path(max_length=64, examples=["XX1000001B2"])]
NEW_PATENT = {
    "publication_number": "XX2000001A1",
    "title": "Battery pack (fictional)",
    "claims": [f"1. {schemas.CLAIM}"],
    "publication_date": "2020-01-09",
}


def patent_routes(index: Index, read_only: bool) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["patents"], route_class=StrictRoute)
    # Writes take turns, and wait without holding a thread that a search could use.
    one_writer = CapacityLimiter(1)

    def check_writable() -> None:
        if read_only:
            raise HTTPException(403, "This server is read-only. Use the claimscope command.")

    # A number may have a slash, as in US 2018/0356996, so the longer route comes first.
    @router.get("/patents/{number:path}/analysis")
    def get_analysis(number: Number) -> Analysis:
        """The patent's claim tree, elements, terms and novelty."""
        return index.analysis(number)

    @router.get("/patents/{number:path}")
    def get_patent(number: Number) -> Patent:
        """The stored record. The kind code is optional."""
        return index.get(number)

    partly = {"model": IngestSummary, "description": "Some records failed; the rest went in"}

    @router.post("/patents", responses={207: partly})
    async def add_patents(
        records: Annotated[schemas.Records, Body(examples=[[NEW_PATENT]])], response: Response
    ) -> IngestSummary:
        """Adds records, or merges each into the stored one of its number."""
        check_writable()
        # No worker processes: the cores are for searches too.
        add = partial(index.add, records, workers=0)
        summary = await to_thread.run_sync(add, limiter=one_writer)
        if summary.failures:
            if not summary.added + summary.updated + summary.unchanged:
                raise InputError(" ".join(map(str, summary.failures[:PROBLEMS_SHOWN])))
            response.status_code = 207
        return summary

    @router.delete("/patents/{number:path}")
    async def delete_patent(number: Number) -> schemas.Deleted:
        check_writable()
        deleted = await to_thread.run_sync(index.delete, [number], limiter=one_writer)
        if not deleted:
            raise NotFoundError(f"{number} is not in the index.")
        return schemas.Deleted(deleted)

    return router


def status_routes(index: Index, registry: CollectorRegistry) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["service"])
    # Threads of their own, so that a server full of slow searches is not taken for dead.
    probes = CapacityLimiter(2)

    @router.get("/stats")
    def stats() -> Stats:
        return index.stats()

    @router.get("/health")
    async def health() -> schemas.Health:
        """200 while the index can be searched or is yet to be made, else 503. Needs no API key."""
        try:
            with suppress(NotFoundError):
                await to_thread.run_sync(index.searcher, Query(), limiter=probes)
        except ClaimscopeError as error:
            # The cause names the store, and anyone may ask this route.
            raise StoreError("The index cannot be searched. A search will say why.") from error
        return schemas.Health()

    @router.get("/limits")
    async def limits() -> schemas.Limits:
        return schemas.Limits()

    @router.get("/metrics", response_class=PlainTextResponse)
    async def metrics() -> Response:
        """Prometheus metrics."""
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    return router
