import csv

import pytest
from typer.testing import CliRunner

from claimscope.cli.main import build_app
from claimscope.errors import InputError
from claimscope.records import Query
from claimscope.search_api.topics import read_topics
from tests.served import CLAIM


def run(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["analyze", CLAIM], "--text"),
        (["search", "no-such-claim.txt", "--index", "x"], "no file"),
        (["search", CLAIM, "--index", "x", "--filed", ""], "--filed is empty"),
        (["search", CLAIM, "--index", "x", "--filed", "2001-2005"], "FROM..TO"),
    ],
)
def test_a_slip_is_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        run(*arguments)


def test_fto_refuses_options_that_it_would_ignore():
    assert "No such option: --require" in run("fto", CLAIM, "--require", 1).output


def test_csv_names_gaps_by_the_numbers_before_a_drop(sample_location):
    elements = ["--element", "a battery", "--element", "cells", "--element", "a violin bow"]
    found = run("search", *elements, "--drop", 1, "--index", sample_location, "--format", "csv")
    assert next(csv.DictReader(found.stdout.splitlines()))["gaps"] == "E3"


def test_topics_may_have_bare_returns_and_separate_accents(tmp_path):
    topics = tmp_path / "topics.jsonl"
    topics.write_bytes('{"id": 1, "text": "Be\u0301zier"}\r{"id": 2, "text": "cam"}'.encode())
    assert [topic.query.text for topic in read_topics(topics, Query())] == ["Bézier", "cam"]
