"""A LangChain retriever."""

from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

import claimscope
from claimscope.errors import MissingExtraError
from claimscope.records import Query
from claimscope.search_api.adapters.documents import content, metadata
from claimscope.search_api.index import Index

try:
    from langchain_core.documents import Document
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.runnables import run_in_executor
except ModuleNotFoundError as error:
    raise MissingExtraError("The LangChain retriever", "langchain") from error


class ClaimscopeRetriever(BaseRetriever):
    """`options` are fields of Query. Keywords given to `invoke` override them."""

    model_config = ConfigDict(extra="forbid")

    location: str | Path = Field(repr=False)
    k: int = Query().k
    options: dict[str, Any] = Field(default_factory=dict)
    _index: Index

    def model_post_init(self, context: Any) -> None:
        self._index = claimscope.open(self.location)

    def _get_relevant_documents(self, query: str, **options: Any) -> list[Document]:
        hits = self._index.search(query, **{"k": self.k} | self.options | options)
        return [
            Document(content(hit), id=hit.publication_number, metadata=metadata(hit))
            for hit in hits
        ]

    async def _aget_relevant_documents(self, query: str, **options: Any) -> list[Document]:
        return await run_in_executor(None, partial(self._get_relevant_documents, query, **options))
