"""Training on a user's own judgements, and using the weights that come of it."""

import numpy as np
import pytest

import claimscope
from claimscope.errors import InputError
from claimscope.evaluation.retrieval import read_qrels
from claimscope.evaluation.signals import judged_topics
from claimscope.models import weights
from claimscope.models.stem_table import StemTable
from claimscope.records import Query
from claimscope.search_api.topics import Topic
from claimscope.training.ranker import FEWEST_TOPICS, cross_validated, fit_ranker
from tests.search.kettles import CLAIM, kettle, unrelated


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    with claimscope.open(tmp_path_factory.mktemp("own") / "index") as index:
        index.add([kettle("XX1A1"), *unrelated()], workers=0)
        topic = Topic("1", Query(text=CLAIM))
        yield lambda grades: list(judged_topics(index, [topic], {"1": grades}))


def test_a_judgement_without_a_kind_code_teaches_the_ranker(judge):
    (topic,) = judge({"XX1": 1, "XX999": 1})
    marked = [topic.pool.candidates[place].number for place in np.flatnonzero(topic.relevant)]
    assert (marked, topic.wanted) == (["XX1A1"], 2)


def test_the_fewest_topics_are_enough_to_cross_validate(judge):
    assert cross_validated(judge({"XX1A1": 1}) * FEWEST_TOPICS, seed=0) == (1, 1)


def test_judgements_of_patents_outside_the_index_are_refused(judge):
    with pytest.raises(InputError, match="there are 0"):
        fit_ranker(judge({"XX999": 1}) * FEWEST_TOPICS, seed=0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_qrels_are_read_as_they_were_saved(encoding, tmp_path):
    (tmp_path / "qrels").write_bytes("1 0 US6836899B1 1\r\n".encode(encoding))
    assert read_qrels(tmp_path / "qrels") == {"1": {"US6836899B1": 1}}


def test_own_models_replace_only_their_namesakes(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMSCOPE_MODELS", str(tmp_path))
    assert weights.folder("ranker") == weights.SHIPPED / "ranker"
    (tmp_path / "ranker").mkdir()
    assert weights.folder("ranker") == tmp_path / "ranker"
    assert weights.folder("terms") == weights.SHIPPED / "terms"


@pytest.mark.parametrize("wrong", ["misspelt", "ranker"])
def test_a_wrong_models_folder_is_named(wrong, tmp_path, monkeypatch):
    (tmp_path / "ranker").mkdir()
    (tmp_path / "ranker" / "weights.json").write_text("{}")
    monkeypatch.setenv("CLAIMSCOPE_MODELS", str(tmp_path / wrong))
    with pytest.raises(InputError, match=f"{wrong}, which holds no models"):
        weights.folder("ranker")


def test_saving_an_encoder_leaves_a_loaded_one_as_it_was(tmp_path):
    def table(key):
        return StemTable.quantize(np.array([key], np.uint32), np.ones((1, 4)), np.ones(1))

    table(1).save(tmp_path)
    loaded = StemTable.load(tmp_path)
    table(2).save(tmp_path)
    assert (loaded.keys[0], StemTable.load(tmp_path).keys[0]) == (1, 2)
