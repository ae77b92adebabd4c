import csv
import io
import json
from dataclasses import replace

import docx
import lxml.html
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from claimscope import records
from claimscope.errors import InputError
from claimscope.search_api.combinations import best_combinations
from claimscope.search_api.exports import MEDIA_TYPES, export, save
from claimscope.search_api.exports.wording import printable, strength

QUOTE = "Wax <30> & graphite fill the gaps."
HOSTILE = [
    '=HYPERLINK("x")',
    " +1",
    "@SUM(A1)",
    "{=1+1}",
    "<script>alert(1)</script>",
    "<r>open</r>",
    "a_x0041_b",
    "bell\x07 null\x00 escape\x1b[2J \ud800 \uffff",
]


def chart_of(text="a wax between the cells", quote=QUOTE, title="Battery"):
    def hit(number, scores, **more):
        passage = records.Passage("description", 4, 4, 0, len(quote), "[0004]", quote)
        evidence = [records.Evidence("", score, passage, [(0, 3)]) for score in scores]
        return records.Hit(number, 1, 1.0, title, evidence=evidence, **more)

    hits = [
        hit("XX1A1", [0.9, 0.499], status="prior_art"),
        hit("XX2A1", [0.1, 0.7], status="filed_earlier", note="Published after the cut-off."),
    ]
    query = records.Query(text, before="2014-03-12", filters=records.Filters(cpc=["H01M"]))
    log = records.SearchLog(query, "2014-03-12", "2020-01-01", "here", 14, {"words": "ab12"}, "1")
    elements = [records.QueryElement(text, required=True), records.QueryElement("a vent", 2.0)]
    return records.Chart(elements, hits, *(best_combinations(hits, n) for n in (1, 2, 3)), log)


def workbook(chart, **options):
    return openpyxl.load_workbook(io.BytesIO(export(chart, "xlsx")), **options)


def csv_rows(chart):
    return list(csv.DictReader(io.StringIO(export(chart, "csv").decode("utf-8-sig"), newline="")))


def text_in(chart, format):
    if format == "xlsx":
        cells = [cell for sheet in workbook(chart) for row in sheet for cell in row if cell.value]
        assert {cell.data_type for cell in cells} == {"s"}
        return "\n".join(cell.value for cell in cells)
    if format == "csv":
        values = [value for row in csv_rows(chart) for value in row.values()]
        assert not any(value.lstrip().startswith(tuple("=+-@")) for value in values)
        return "\n".join(values)
    if format == "docx":
        body = docx.Document(io.BytesIO(export(chart, format))).element.body
        return "\n".join(paragraph.text for paragraph in body.xpath("//w:p"))
    if format == "html":
        page = lxml.html.fromstring(export(chart, format).decode())
        assert not page.xpath("//script | //*[@src or @href]")
        return page.text_content()
    return " ".join(export(chart, format).decode().replace("*", "").split())


@pytest.mark.parametrize("format", MEDIA_TYPES)
def test_every_format_has_quotes_flags_and_the_log(format):
    text = text_in(chart_of(), format)
    for part in (QUOTE, "[0004]", "0.49", "2014-03-12", "H01M", "ab12", "leads for a person"):
        assert part in text
    assert "after the cut-off" in text or format == "txt"
    if format != "json":
        assert "XX1A1 + XX2A1 (filed earlier" in text


@pytest.mark.parametrize("format", ["xlsx", "docx", "html", "csv"])
@pytest.mark.parametrize("hostile", HOSTILE, ids=range(len(HOSTILE)))
def test_text_stays_text(format, hostile):
    text = text_in(chart_of(hostile, hostile, hostile), format)
    assert text.count(printable(hostile)) >= 4


@given(st.text(st.characters(), min_size=3))
@settings(max_examples=8)
def test_any_text_can_be_exported(text):
    chart = chart_of(text, text, text)
    assert all(export(chart, format) for format in MEDIA_TYPES)
    assert printable(text) in csv_rows(chart)[0]["quote"]


def test_a_terminal_gets_no_escape_codes():
    assert b"\x1b" not in export(chart_of(title=HOSTILE[-1], quote=HOSTILE[-1]), "txt")


def test_matched_terms_are_marked_and_gaps_named():
    chart = chart_of()
    page = lxml.html.fromstring(export(chart, "html"))
    assert page.xpath("//mark/text()") == ["Wax", "Wax"]
    sheet = workbook(chart, rich_text=True)["Chart"]
    assert [run.text for run in sheet["B2"].value if run.font.u] == ["Wax"]
    assert str(sheet["B3"].value).startswith("Gap (0.49)")
    body = docx.Document(io.BytesIO(export(chart, "docx"))).element.body
    assert body.xpath("//w:r[w:rPr/w:highlight]/w:t/text()") == ["Wax", "Wax"]
    assert [row["finding"] for row in csv_rows(chart)] == ["lead", "gap", "gap", "lead"]


def test_text_longer_than_an_excel_cell_runs_on():
    claim = "𝛼 cell, " * 9000
    values = [cell.value for cell in workbook(chart_of(claim))["Search log"]["B"]]
    assert claim in "".join(values)
    assert max(len(value.encode("utf-16-le")) for value in values) <= 2 * 32_767


def test_json_reads_back_as_the_chart():
    chart = chart_of()
    assert TypeAdapter(records.Chart).validate_python(json.loads(export(chart, "json"))) == chart


@pytest.mark.parametrize("format", MEDIA_TYPES)
def test_a_chart_without_references_keeps_its_log(format):
    empty = replace(chart_of(), references=[], singles=[], pairs=[])
    assert "2014-03-12" in text_in(empty, format)


def test_save_goes_by_the_extension(tmp_path):
    save(chart_of(), tmp_path / "chart.XLSX")
    assert openpyxl.load_workbook(tmp_path / "chart.XLSX").sheetnames[0] == "Chart"
    with pytest.raises(InputError, match="xlsx, docx"):
        save(chart_of(), tmp_path / "chart.pdf")
    assert not (tmp_path / "chart.pdf").exists()


def test_strength_is_rounded_down():
    assert [strength(score) for score in (0.4999, 0.5, 0.57, 1)] == ["0.49", "0.50", "0.57", "1.00"]
