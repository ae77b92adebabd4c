import csv
import json

import pytest

from claimscope.records import Query
from claimscope.search_api.topics import read_topics
from tests.search.kettles import CLAIM as KETTLE_CLAIM
from tests.search.kettles import kettle
from tests.served import BEST_FAMILY, CLAIM


def test_demo_prints_a_passage_for_each_element(cli):
    assert "met  [0004]: The base of each cell" in cli("demo")


def test_json_matches_python(cli, sample_location, sample_index):
    out = cli("search", "-", "--index", sample_location, "--format", "JSON", "-k", 3, stdin=CLAIM)
    expected = [(hit.publication_number, hit.score) for hit in sample_index.search(CLAIM, k=3)]
    assert [(hit["publication_number"], hit["score"]) for hit in json.loads(out)] == expected


def test_options_edit_and_filter(cli, sample_location):
    options = ["--require", "E6", "--drop", "1", "--published", "2012..2016", "--format", "csv"]
    rows = list(
        csv.DictReader(cli("search", CLAIM, "--index", sample_location, *options).splitlines())
    )
    assert [row["publication_number"] for row in rows] == ["XX1000005B1"]


def test_topics_give_a_trec_run_and_a_bad_one_does_not_stop_it(cli, sample_location, tmp_path):
    topics = tmp_path / "topics.jsonl"
    lines = [{"id": 7, "text": CLAIM, "exclude": sorted(BEST_FAMILY)}, {"id": "b", "text": CLAIM}]
    topics.write_text("\ufeff" + "\r\n\r\n".join(map(json.dumps, lines)), "utf-8")
    run = [
        line.split()
        for line in cli("search", "--topics", topics, "--index", sample_location).splitlines()
    ]
    assert {row[0] for row in run} == {"7", "b"}
    own = [row for row in run if row[0] == "7"]
    assert not BEST_FAMILY & {row[2] for row in own}
    assert [float(row[4]) for row in own] == sorted({float(row[4]) for row in own}, reverse=True)

    topics.write_text('{"id": "empty", "text": "the"}\n' + json.dumps(lines[1]))
    assert "topic empty" in cli("search", "--topics", topics, "--index", sample_location, status=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", CLAIM, "--index", "no-such-folder"], "no index"),
        (["search", "--topics", "no-such-file", "--index", "x"], "no-such-file"),
        (["stats", "--index", "localhost:9200/patents"], "http(s)://"),
        (["analyze"], "--text"),
    ],
)
def test_errors_are_sentences(cli, arguments, cause):
    assert cause in cli(*arguments, status=1)


def test_analyze_keeps_the_record_and_adds_vectors_on_request(cli):
    record = kettle(
        "XX1A1", abstract="A  ceramic heater is under it.", claims=[KETTLE_CLAIM, "2. (canceled)"]
    )
    out = json.loads(cli("analyze", "-", "--format", "json", "--vectors", stdin=json.dumps(record)))
    assert out["abstract"] == record["abstract"]
    assert [out["abstract"][t["start"] : t["end"]] for t in out["abstract_terms"]] == [
        "ceramic heater"
    ]
    (claim,) = out["claims"]
    assert (claim["text"], claim["depends_on"]) == (KETTLE_CLAIM, [])
    assert all(element["tdv"] and any(element["vector"]) for element in claim["elements"])
    assert any(out["vector"])
    assert out["passages"]


def test_analyze_shows_a_tree_and_why_terms_match(cli):
    assert "[0] A kettle" in cli("analyze", "--text", KETTLE_CLAIM)
    assert "fastener" in cli("analyze", "--compare", "screw", "fastener")


def test_fto_lists_claims(cli, sample_location):
    hits = json.loads(cli("fto", CLAIM, "--index", sample_location, "--format", "json"))
    assert hits[0]["publication_number"].startswith("XX100000")
    assert hits[0]["evidence"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_topics_are_read_as_they_were_saved(tmp_path, encoding):
    (tmp_path / "topics").write_bytes('{"id": 1, "text": "A 5 µm film"}\r\n'.encode(encoding))
    (topic,) = read_topics(tmp_path / "topics", Query())
    assert topic.query.text == "A 5 µm film"
