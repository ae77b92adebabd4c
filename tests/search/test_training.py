import itertools
import json
import lzma
import random

import numpy as np
import pytest

import claimscope
from claimscope.analyzers.encoders import load_encoder
from claimscope.analyzers.stream import Stream
from claimscope.errors import IncompatibleIndexError
from claimscope.evaluation.retrieval import measure, pres
from tests.search.kettles import CLAIM, kettle, numbers, unrelated

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
PARTS = [
    *("valve", "pump", "gear", "lens", "coil", "spring", "filter"),
    *("nozzle", "blade", "rotor", "hinge", "cable", "sensor", "piston"),
]


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    """Each patent cites the earlier ones that share most of its parts."""
    chosen = random.Random(0).sample(list(itertools.combinations(PARTS, 4)), 80)
    records = [
        {
            "publication_number": f"XX{n + 1}A1",
            "title": f"{parts[0]} unit",
            "abstract": f"The unit has a {' and a '.join(parts)}.",
            "claims": [f"1. A unit comprising: a {'; a '.join(parts)}."],
            "description": [f"The {part} is made of steel." for part in parts],
            "publication_date": f"{1920 + n}-01-01",
            "citations": [f"XX{m + 1}" for m in range(n) if len({*chosen[m]} & {*parts}) >= 3],
        }
        for n, parts in enumerate(chosen)
    ]
    path = tmp_path_factory.mktemp("dump") / "dump.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def test_measures_agree_with_worked_examples():
    found = {
        e.measure: e
        for e in measure(
            {"a": ["X", "Y", "Z"], "b": []}, {"a": {"X": 1, "Z": 1}, "b": {"X": 1}}, 100
        )
    }
    assert found["MAP@100"].mean == pytest.approx((1 + 2 / 3) / 2 / 2)
    assert found["MAP@100"].low <= found["MAP@100"].mean <= found["MAP@100"].high
    assert pres(["X", "Y"], {"X": 1, "Y": 1}, 100) == 1
    assert pres([], {"X": 1, "Y": 1}, 100) == 0
    assert pres(["X"], dict.fromkeys("XYZW", 1), 100) == 0.25


def test_a_ranker_trains_on_an_index_s_own_citations(cli, dump, tmp_path, monkeypatch):
    with claimscope.open(tmp_path / "index") as index:
        index.add(dump, workers=0)
    cli("train", "ranker", "--index", tmp_path / "index", "--out", tmp_path / "models")
    weights = json.loads((tmp_path / "models/ranker/weights.json").read_text())
    assert weights["cited"]["text"] > 0
    monkeypatch.setenv("CLAIMSCOPE_MODELS", str(tmp_path / "models"))
    report = cli("evaluate", "retrieval", "--index", tmp_path / "index")
    assert float(next(line for line in report.splitlines() if "MAP" in line).split()[1]) > 0.6


def test_an_adapted_encoder_keeps_other_fields_and_does_not_mix(cli, dump, tmp_path):
    cli("train", "embeddings", dump, "--out", tmp_path / "models")
    with claimscope.open(tmp_path / "index", encoder=str(tmp_path / "models")) as index:
        index.add([kettle("XX1A1"), *unrelated()])
        assert numbers(index.search(CLAIM, mode="dense"))[0] == "XX1A1"
    with claimscope.open(tmp_path / "shipped") as index:
        index.add(unrelated())
    with (
        claimscope.open(tmp_path / "shipped", encoder=str(tmp_path / "models")) as index,
        pytest.raises(IncompatibleIndexError),
    ):
        index.add([kettle("XX1A1")])


def test_a_hub_encoder_agrees_with_torch_and_searches(tmp_path):
    import torch
    from transformers import AutoModel, AutoTokenizer

    texts = [CLAIM, "a valve"]
    ours = load_encoder(MINILM).encode(texts, Stream.of(texts))[0]
    tokenizer, model = AutoTokenizer.from_pretrained(MINILM), AutoModel.from_pretrained(MINILM)
    for text, vector in zip(texts, ours, strict=True):
        with torch.no_grad():
            theirs = model(**tokenizer(text, return_tensors="pt"))[0][0].mean(0).numpy()
        assert vector @ theirs / np.linalg.norm(theirs) > 0.97
    with claimscope.open(tmp_path, encoder=MINILM) as index:
        index.add([kettle("XX1A1"), *unrelated()])
    with claimscope.open(tmp_path) as index:
        assert numbers(index.search("an appliance for boiling tea", mode="dense"))[0] == "XX1A1"


def test_the_ranking_holds_its_quality_on_real_topics(cli, data, tmp_path):
    collection = data / "prior-art" / "ultrasound"
    with lzma.open(collection / "corpus.jsonl.xz", "rt") as lines:
        records = [json.loads(line) | {"description": []} for line in lines]
    topics = (collection / "train.topics.jsonl").read_text().split("\n")[:100]
    (tmp_path / "topics.jsonl").write_text("\n".join(topics))
    with claimscope.open(tmp_path / "index") as index:
        index.add(records)
        assert index.stats().fitted_space

    def mean_ap(*options):
        files = ["--topics", tmp_path / "topics.jsonl", "--qrels", collection / "train.qrels"]
        report = cli("evaluate", "retrieval", "--index", tmp_path / "index", *files, *options)
        return float(next(line for line in report.splitlines() if "MAP" in line).split()[1])

    assert mean_ap() > 1.5 * mean_ap("--mode", "lexical")
