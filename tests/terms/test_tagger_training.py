import json
import lzma

import numpy as np
import pytest
from typer.testing import CliRunner

pytest.importorskip("torch")

from claimscope.analyzers.pos import tag
from claimscope.analyzers.pos_priors import dictionary_priors
from claimscope.analyzers.terms import find_terms
from claimscope.analyzers.terms_decoding import ALLOWED, BEGIN, INSIDE, LAST, OUTSIDE
from claimscope.cli.main import build_app
from claimscope.errors import InputError
from claimscope.evaluation import term_sets
from claimscope.evaluation.term_sets import Marked
from claimscope.models.tagger import Tagger
from claimscope.models.tagger_network import Design
from claimscope.models.word_vectors import shipped_word_vectors
from claimscope.training.tagger import Knowledge
from claimscope.training.term_examples import as_example, varied
from claimscope.training.terms import fit_on_labels

TEXT = "A brake lever is fixed to the front wheel rim."
MARKED = Marked("1", TEXT, [(2, 13), (30, 45)])
TERMS = ["brake lever", "front wheel rim"]


@pytest.mark.parametrize("dilations", [(), (1, 4)])
def test_onnx_and_torch_agree(dilations, tmp_path):
    vectors = shipped_word_vectors()
    usage = np.random.default_rng(0).integers(-30, 30, (len(vectors.words), 4), np.int8)
    design = Design(width=32, dilations=dilations)
    trainer = fit_on_labels(design, Knowledge(vectors, usage), [as_example(MARKED)] * 9, 20, 0)
    trainer.save(tmp_path)
    tagger = Tagger(tmp_path)
    sentences = [TEXT.split(), ["Hub"], ["an", "electroencephalographic", "12", "Ω"]]
    # The stored weights are rounded to eight bits.
    np.testing.assert_allclose(tagger.scores(sentences), trainer.scores(sentences), atol=0.05)
    assert [term.text for term in find_terms([TEXT], tagger)[0]] == TERMS


def test_marked_terms_lose_what_no_term_may_hold():
    text = "said lower layer; first and the second poles"
    labels = as_example(Marked("1", text, [(0, 16), (18, 44)])).labels
    assert labels == [OUTSIDE, BEGIN, LAST, *[OUTSIDE] * 4, BEGIN, LAST]


def test_varied_examples_keep_numerals_and_said_outside_terms():
    examples = varied([as_example(MARKED)] * 300)
    pairs = {pair for example in examples for pair in zip(*example, strict=True)}
    assert {label for word, label in pairs if word in ("said", "12", "(")} == {OUTSIDE}
    assert ("wheel", INSIDE) in pairs
    assert all(ALLOWED[[-1, *e.labels], [*e.labels, -1]].all() for e in examples)


def test_labels_fit_their_patents_and_no_patent_is_on_both_sides():
    terms = term_sets.read_labels("terms", dict)
    split_of = {patent["publication_number"]: patent["split"] for patent in terms}
    assert len(split_of) == len(terms)
    assert all(
        split_of[c["publication_number"]] == c["split"] for c in term_sets.read_labels("pos", dict)
    )
    sentences = [sentence for patent in terms for sentence in patent["sentences"]]
    assert len(sentences) >= 1000
    assert all(s["start"] <= a < b <= s["end"] for s in sentences for a, b in s["terms"])


@pytest.fixture
def small_data(tmp_path, monkeypatch):
    """A data folder of one sentence, with no model-labelled patents to look for."""
    for module in ("term_sets", "pos"):
        monkeypatch.setattr(f"claimscope.evaluation.{module}.read_labels", lambda name, line: [])
    monkeypatch.setattr("claimscope.training.usage.NEIGHBOURS", 30)
    patent = {"publication_number": "US1", "abstract": TEXT, "claims": [f"1. {TEXT}"]}
    abstract = {"id": "1", "text": TEXT, "spans": [[*span, "Component"] for span in MARKED.terms]}
    sentence = "1\tthe\t_\tDET\n2\tgear\t_\tNOUN\n3\tturns\t_\tVERB\n\n"
    for name, content in {
        "patents/us-1.jsonl.xz": json.dumps(patent) + "\n",
        "terms/thin-film-heads.train.jsonl": (json.dumps(abstract) + "\n") * 9,
        "pos/en_ewt-ud-train.conllu.xz": sentence * 9,
    }.items():
        (tmp_path / name).parent.mkdir()
        packed = lzma.compress(content.encode()) if name.endswith(".xz") else content.encode()
        (tmp_path / name).write_bytes(packed)
    return tmp_path


def train(model, data):
    arguments = ["train", model, "--data", str(data), "--out", str(data / "out")]
    CliRunner().invoke(build_app(), arguments, catch_exceptions=False)
    return data / "out" / model


def test_train_terms_writes_a_working_tagger(small_data):
    tagger = Tagger(train("terms", small_data))
    assert [term.text for term in find_terms([TEXT], tagger)[0]] == TERMS


def test_train_pos_writes_a_working_tagger(small_data):
    tagger = Tagger(train("pos", small_data), dictionary_priors)
    assert tag([["the", "gear", "turns"]], tagger) == [["DET", "NOUN", "VERB"]]


def test_missing_data_is_named(small_data):
    (small_data / "terms/thin-film-heads.train.jsonl").unlink()
    with pytest.raises(InputError, match=r"has no terms/thin-film-heads\.train"):
        train("terms", small_data)
