"""Patent prior-art search, element by element."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

# The work is imported on first use, so that `claimscope --help` starts at once.
if TYPE_CHECKING:
    from claimscope.records import Analysis, Hit, Query
    from claimscope.search_api.index import Index
    from claimscope.search_api.rerank import Document

__all__ = ["analyze", "open", "rerank"]
__version__ = "0.1.0"


def open(location: str | os.PathLike[str], encoder: str | None = None) -> "Index":
    """The index in a folder, or at http(s)://host:port/index-name. `add` creates it.

    `encoder` chooses the dense encoder of a new index; an existing one keeps its own.
    """
    from claimscope.search_api.index import Index

    return Index(location, encoder)


def analyze(text: str) -> "Analysis":
    """Elements, requirement levels, terms and novelty of one or more claims."""
    from claimscope.analyzers.analysis import analyze_text
    from claimscope.search_api.queries import check_length

    check_length(text)
    return analyze_text(text)


def rerank(
    claim: "str | Query",
    documents: "Iterable[Document]",
    k: int | None = None,
    evidence: bool = True,
) -> "list[Hit]":
    """Orders documents from any engine by how well they meet the claim. Needs no index."""
    from claimscope.search_api.rerank import rerank as rank_documents

    return rank_documents(claim, documents, k, evidence)
