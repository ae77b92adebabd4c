"""PyTerrier's three stages. `docno` is the canonical publication number. None needs Java."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import claimscope
from claimscope.errors import InputError, MissingExtraError

try:
    import pandas as pd
    import pyterrier as pt
except ModuleNotFoundError as error:
    raise MissingExtraError("PyTerrier support", "pyterrier") from error

TOPIC_COLUMNS = ("before", "date_field", "exclude")
HIT_COLUMNS = ("score", "title", "status")


class Retriever(pt.Transformer):
    """`options` are fields of Query. A topic's `before`, `date_field` and `exclude` win."""

    def __init__(self, location: str | Path, num_results: int = 100, **options: Any) -> None:
        self.index = claimscope.open(location)
        self.num_results = num_results
        self.options = options

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        pt.validate.query_frame(inp, extra_columns=["query"], context=self)
        rows = []
        for _, row in inp.iterrows():
            topic, own = row.to_dict(), row.filter(TOPIC_COLUMNS).dropna().to_dict()
            settings = {"k": self.num_results, "evidence": False} | self.options | own
            hits = self.index.search(topic["query"], **settings)
            for rank, hit in enumerate(hits, pt.model.FIRST_RANK):
                found = {name: getattr(hit, name) for name in HIT_COLUMNS}
                rows.append(topic | found | {"docno": hit.publication_number, "rank": rank})
        columns = dict.fromkeys([*inp.columns, "docno", "rank", *HIT_COLUMNS])
        return pd.DataFrame(rows, columns=list(columns))

    def __repr__(self) -> str:
        return f"claimscope({self.options.get('mode', 'hybrid')})"


class Reranker(pt.Transformer):
    """Scores results by elements: their patents in `location`, or else their `text` column."""

    def __init__(self, location: str | Path | None = None) -> None:
        self.index = None if location is None else claimscope.open(location)

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        needed = ["query", "text"] if self.index is None else ["query"]
        pt.validate.result_frame(inp, extra_columns=needed, context=self)
        results = inp.reset_index(drop=True).assign(score=0.0)
        for _, group in results.groupby("qid", sort=False):
            results.loc[group.index, "score"] = self._scores(group)
        return pt.model.add_ranks(results).sort_values(["qid", "rank"], ignore_index=True)

    def _scores(self, group: pd.DataFrame) -> list[float]:
        if self.index is None:
            documents = list(group["text"].fillna(""))
            names = [str(position + 1) for position in range(len(documents))]
        else:
            documents = [self.index.get(docno) for docno in group["docno"]]
            names = [patent.publication_number for patent in documents]
        hits = claimscope.rerank(group["query"].iloc[0], documents, evidence=False)
        scores = {hit.publication_number: hit.score for hit in hits}
        return [scores[name] for name in names]

    def __repr__(self) -> str:
        return "claimscope.rerank"


class Indexer(pt.Indexer):
    """Takes patent records, or PyTerrier's `docno` and `text`."""

    def __init__(self, location: str | Path) -> None:
        self.location = location

    def index_inputs(self) -> list[list[str]]:
        return [["docno", "text"], ["publication_number"]]

    def index(self, documents: Iterable[Mapping[str, Any]]) -> Retriever:
        retriever = Retriever(self.location)
        failures = retriever.index.add(map(_record, documents)).failures
        if failures:
            raise InputError(
                f"Could not index {len(failures)} of the documents; the rest went in. "
                f"The first: {failures[0]}"
            )
        return retriever


def _record(document: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "publication_number": document.get("docno"),
        "description": document.get("text"),
        **document,
    }
