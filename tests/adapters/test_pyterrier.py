import pandas as pd
import pyterrier as pt
import pytest

from claimscope.errors import InputError
from claimscope.search_api.adapters.pyterrier import Indexer, Reranker, Retriever
from tests.served import CLAIM

TOPICS = pd.DataFrame({"qid": ["a", "b"], "query": [CLAIM, "A drone lowers a parcel on a tether."]})
QRELS = pd.DataFrame({"qid": ["a", "b"], "docno": ["XX1000001B2", "XX1000012B1"], "label": 1})
WORST_FIRST = ["XX1000008B1", "XX1000010A1", "XX1000012B1", "XX1000001B2"]


def other_engine():
    rows = [
        {"qid": qid, "docno": docno, "score": -rank, "rank": rank}
        for qid in TOPICS["qid"]
        for rank, docno in enumerate(WORST_FIRST)
    ]
    return pt.Transformer.from_df(pd.DataFrame(rows))


def test_an_experiment_compares_retriever_and_rerankers(sample_location, sample_index):
    with_text = pt.apply.text(lambda row: " ".join(sample_index.get(row["docno"]).description))
    systems = [
        other_engine(),
        other_engine() >> Reranker(sample_location),
        other_engine() >> with_text >> Reranker(),
        Retriever(sample_location, collapse_families=False) % 5,
    ]
    table = pt.Experiment(systems, TOPICS, QRELS, ["recip_rank"], validate="error")
    other, by_patent, by_text, ours = table["recip_rank"]
    assert other < 0.3 and by_patent == by_text == 1 and ours >= 0.75


def test_a_topic_brings_its_own_cutoff(sample_location, sample_index):
    for cutoff in ("2014-03-12", pd.Timestamp("2014-03-12")):
        topics = TOPICS.assign(before=[cutoff, None], exclude=[["XX1000003B1"], None])
        results = Retriever(sample_location, num_results=3)(topics)
        expected = sample_index.search(CLAIM, before="2014-03-12", exclude=["XX1000003B1"], k=3)
        assert list(results["docno"][:3]) == [hit.publication_number for hit in expected]
        assert list(results["rank"][:4]) == [0, 1, 2, 0]
        assert results["docno"][3] == "XX1000012B1"


def test_indexer_takes_documents_and_records(tmp_path):
    documents = [
        {"docno": "XX1A1", "text": "A kite with a bamboo spar."},
        {"publication_number": "XX2A1", "title": "Copper kettle"},
    ]
    retriever = Indexer(tmp_path / "index").index(iter(documents))
    assert retriever.search("bamboo kite")["docno"][0] == "XX1A1"
    with pytest.raises(InputError, match="1 of the documents"):
        Indexer(tmp_path / "index").index([{"text": "No number."}, {"docno": "XX3A1"}])
    assert retriever.index.stats().patents == 3
