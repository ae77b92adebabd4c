"""Routes that search, analyse and chart. Each runs in a worker thread."""

from fastapi import APIRouter, Depends, Response

import claimscope
from claimscope.errors import InputError, LimitError, NotFoundError
from claimscope.records import Analysis, Chart
from claimscope.search_api import exports
from claimscope.search_api.index import Index
from claimscope.search_api.limits import MAX_K
from claimscope.search_api.service import schemas
from claimscope.search_api.service.bodies import StrictRoute
from claimscope.search_api.service.turns import Turns


def search_routes(index: Index) -> APIRouter:
    turn = Depends(Turns().take, scope="function")
    router = APIRouter(prefix="/v1", tags=["search"], dependencies=[turn], route_class=StrictRoute)

    @router.post("/search")
    def search(request: schemas.SearchRequest) -> schemas.Page:
        """Prior art for a claim, with the best passage for each element."""
        hits = index.search(request.query())
        following = request.offset + request.k
        more = len(hits) == request.k and following + request.k <= MAX_K
        return schemas.Page(hits, following if more else None)

    @router.post("/search/batch")
    def search_batch(request: schemas.BatchRequest) -> schemas.Pages:
        """A page for each query, in order. One bad query fails the request and is named."""
        if sum(query.k for query in request.queries) > schemas.MAX_BATCH_HITS:
            raise LimitError(f"Ask for at most {schemas.MAX_BATCH_HITS:,} hits in one batch.")
        pages = []
        for position, query in enumerate(request.queries):
            try:
                pages.append(search(query))
            except (InputError, NotFoundError) as error:
                raise type(error)(f"queries.{position}: {error}") from error
        return schemas.Pages(pages)

    @router.post("/elements")
    def elements(request: schemas.SearchRequest) -> schemas.Elements:
        """The elements that a search would use, to edit and send back."""
        return schemas.Elements(index.elements(request.query()))

    @router.post("/analyze")
    def analyze(request: schemas.AnalyzeRequest) -> Analysis:
        """The claim tree, elements, terms and novelty of one or more claims."""
        return claimscope.analyze(request.text)

    @router.post("/chart")
    def chart(request: schemas.ChartRequest) -> Chart:
        """Elements against references, with the best combinations: leads for a person to read."""
        return index.chart(request.query(), request.references)

    files: dict[str, object] = {media_type: {} for media_type in exports.MEDIA_TYPES.values()}

    @router.post("/export", response_class=Response, responses={200: {"content": files}})
    def export(request: schemas.ExportRequest) -> Response:
        """The chart as a file."""
        return Response(
            exports.export(chart(request), request.format),
            media_type=exports.MEDIA_TYPES[request.format],
            headers={"Content-Disposition": f'attachment; filename="chart.{request.format}"'},
        )

    @router.post("/rerank")
    def rerank(request: schemas.RerankRequest) -> schemas.Hits:
        """Candidates from any engine, ordered by how well they meet the claim's elements."""
        return schemas.Hits(claimscope.rerank(request.claim, request.documents, request.k))

    @router.post("/freedom-to-operate")
    def freedom_to_operate(request: schemas.FreedomRequest) -> schemas.ClaimHits:
        """Independent claims whose every element a product description meets."""
        return schemas.ClaimHits(
            index.freedom_to_operate(request.description, k=request.k, filters=request.filters)
        )

    return router
