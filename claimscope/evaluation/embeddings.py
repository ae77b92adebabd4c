"""`dense` mode on a retrieval collection, with the encoder alone and with a fitted space."""

import tempfile
from pathlib import Path

from claimscope.analyzers.encoders import load_encoder
from claimscope.evaluation.figures import Figure
from claimscope.evaluation.retrieval import Run, measure, read_qrels, run_of
from claimscope.records import Query
from claimscope.search_api.index import Index
from claimscope.search_api.searcher import Searcher
from claimscope.search_api.topics import read_topics

DEPTH = 100


def evaluate(collection: Path, encoder: str | None) -> list[Figure]:
    """The baseline is `lexical` mode: BM25 with k1=4 and b=1."""
    qrels = read_qrels(collection / "dev.qrels")
    dense, lexical = (
        read_topics(collection / "dev.topics.jsonl", query)
        for query in (Query(mode=mode, k=DEPTH, evidence=False) for mode in ("dense", "lexical"))
    )

    def mean_ap(run: Run) -> float:
        return measure(run, qrels, DEPTH)[0].mean

    with tempfile.TemporaryDirectory() as folder, Index(folder, encoder) as index:
        index.add(collection / "corpus.jsonl.xz")
        alone = {
            topic.id: [
                hit.publication_number
                for hit in Searcher(index.store, load_encoder(encoder), None, topic.query).search()
            ]
            for topic in dense
        }
        baseline = mean_ap(run_of(index, lexical))
        return [
            Figure("MAP@100, the encoder alone", mean_ap(alone), baseline),
            Figure("MAP@100, with the fitted space", mean_ap(run_of(index, dense)), baseline),
        ]
