import json

import openpyxl
import pytest
from typer.testing import CliRunner

from claimscope.cli.main import build_app
from claimscope.errors import InputError
from tests.served import CLAIM


@pytest.fixture
def chart(sample_location):
    def run(*arguments):
        arguments = ["chart", "--index", sample_location, *map(str, arguments)]
        result = CliRunner().invoke(build_app(), arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


def test_prints_quotes_gaps_and_the_best_pair(chart):
    text = chart(CLAIM, "-r", "XX1000001B2", "-r", "xx 1,000,005")
    assert "XX1000001B2 + XX1000005B1" in text and "Gap (" in text and "*ruptures*" in text


def test_one_option_may_list_several_numbers(chart):
    listed = "XX1000001B2, XX 1,000,005;XX1000003B1"
    named = json.loads(chart(CLAIM, "-r", listed, "--format", "json"))["references"]
    numbers = [hit["publication_number"] for hit in named]
    assert numbers == ["XX1000001B2", "XX1000005B1", "XX1000003B1"]
    others = json.loads(chart(CLAIM, "--exclude", listed, "--format", "json"))["references"]
    assert others and not {hit["publication_number"] for hit in others} & set(numbers)


def test_a_reference_past_the_cutoff_is_flagged(chart):
    found = chart("--patent", "XX1000001B2", "-r", "XX1000014B2", "--format", "JSON")
    assert json.loads(found)["references"][0]["status"] == "after_cutoff"
    assert "Not prior art" in chart("--patent", "XX1000001B2", "-r", "XX1000014B2")


def test_the_extension_chooses_the_format(chart, tmp_path):
    assert chart(CLAIM, "-k", 3, "--out", tmp_path / "chart.xlsx") == ""
    sheet = openpyxl.load_workbook(tmp_path / "chart.xlsx")["Chart"]
    assert sheet.max_column == 4
    with pytest.raises(InputError, match="not a chart format"):
        chart(CLAIM, "--out", tmp_path / "chart.pdf")
