"""The commands, with the real models."""

import json
import sys

import pytest

from claimscope.cli.main import main
from tests.ingest.format_fixture import RECORDS


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Gives the exit status or error message, stdout and stderr."""
    monkeypatch.setenv("CLAIMSCOPE_INDEX", str(tmp_path / "index"))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["claimscope", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


def test_an_index_from_start_to_end(run, tmp_path):
    status, out, err = run("index", RECORDS)
    assert (status, out) == (0, "")
    assert "Committed 3 patents" in err
    assert "3 added, 0 updated, 0 unchanged, 0 failed.\n1 not in English" in err
    assert "0 added, 0 updated, 3 unchanged" in run("index", RECORDS)[2]
    shown = run("show", "xx 1,001")[1]
    assert shown.startswith("XX1001B1  Folding bicycle stand\nPriority: 1999-04-01\n")
    assert "\nBACKGROUND\n\n[0001] Stands" in shown
    first = json.loads(RECORDS.read_text("utf-8").splitlines()[0])
    assert json.loads(run("show", "XX1001B1", "--format", "json")[1]) == first
    assert run("delete", "XX1002", "XX9") == (0, "", "1 deleted, of 2 named.\n")
    assert "none was deleted" in run("delete", "XX1002")[0]
    assert "Patents: 2\n" in run("stats")[1]
    assert run("reindex", "--to", tmp_path / "copy")[0] == 0
    assert (
        json.loads(run("stats", "--index", tmp_path / "copy", "--format", "json")[1])["patents"]
        == 2
    )


@pytest.mark.parametrize("command", ["read", "index"])
def test_a_bad_record_is_named_and_the_rest_go_through(run, tmp_path, command):
    file = tmp_path / "mixed.jsonl"
    file.write_text(
        '{"publication_number": "US1A"}\n{"title": "x"}\n{"publication_number": "US2A"}'
    )
    status, out, err = run(command, file)
    assert status == 1
    assert err.count(f"Failed: {file}: line 2: ") == 1
    assert len(out.splitlines()) == 2 if command == "read" else "2 added" in err


def test_read_takes_a_column_map_and_a_date_order(run, tmp_path):
    file = tmp_path / "list.csv"
    file.write_text("Doc,What,When\nUS 6836899 B1,Clip,03/04/2001\n")
    pairs = ["publication_number=Doc", "Title = What", "publication_date=When"]
    status, out, _ = run("read", file, *(f"--map={pair}" for pair in pairs), "--date-order", "DMY")
    record = json.loads(out)
    assert (status, record["title"], record["publication_date"]) == (0, "Clip", "2001-04-03")
    assert "FIELD=COLUMN" in run("read", file, "--map", "title")[0]


@pytest.mark.parametrize("command", [["stats"], ["show", "US1"], ["delete", "US1"], ["reindex"]])
def test_a_mistyped_index_is_not_created(run, tmp_path, command):
    assert "There is no index at" in run(*command)[0]
    assert not (tmp_path / "index").exists()


def test_an_index_of_bare_numbers_can_be_fitted(run, tmp_path):
    file = tmp_path / "numbers.jsonl"
    file.write_text("".join(f'{{"publication_number": "US{n}A"}}\n' for n in range(1, 302)))
    assert run("index", file, "--workers", 0)[0] == 0
    assert "Patents: 301\n" in run("stats")[1]


def test_shown_text_cannot_steer_the_terminal(run, tmp_path):
    file = tmp_path / "escape.jsonl"
    file.write_text(json.dumps({"publication_number": "US1A", "title": "a\x1b[2Jb"}))
    run("index", file)
    assert run("show", "US1")[1] == "US1A  a␛[2Jb\n"
