"""A Haystack retriever."""

from pathlib import Path
from typing import Any

import claimscope
from claimscope.errors import MissingExtraError
from claimscope.search_api.adapters.documents import content, metadata

try:
    from haystack import Document, component
except ModuleNotFoundError as error:
    raise MissingExtraError("The Haystack retriever", "haystack") from error


@component
class ClaimscopeRetriever:
    """`options` are fields of Query. Those given to `run` override them."""

    def __init__(
        self, location: str | Path, top_k: int = 10, options: dict[str, Any] | None = None
    ) -> None:
        # Haystack saves a component as the attributes named like these parameters.
        self.location = str(location)
        self.top_k = top_k
        self.options = options or {}
        self._index = claimscope.open(location)

    @component.output_types(documents=list[Document])  # type: ignore[untyped-decorator]
    def run(
        self, query: str, top_k: int | None = None, options: dict[str, Any] | None = None
    ) -> dict[str, list[Document]]:
        settings = {"k": self.top_k if top_k is None else top_k} | self.options | (options or {})
        documents = []
        for hit in self._index.search(query, **settings):
            meta = metadata(hit)
            score = meta.pop("score")
            documents.append(
                Document(id=hit.publication_number, content=content(hit), meta=meta, score=score)
            )
        return {"documents": documents}
