import csv
import datetime
import io
import json
from decimal import Decimal

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from claimscope.records import Citation, Patent

BIGQUERY = {
    "publication_number": "US-2019000001-A1",
    "application_number": "US-201816000001-A",
    "country_code": "US",
    "kind_code": "A1",
    "family_id": "123",
    "title_localized": [{"text": "Ventil", "language": "de"}, {"text": "Valve", "language": "en"}],
    "abstract_localized": [{"text": "It&#39;s a valve.", "language": "en"}],
    "claims_localized": [
        {
            "text": "We claim:\n1. A valve.\n2. (canceled)\n3. The valve of claim 1.",
            "language": "en",
        }
    ],
    "description_localized": [{"text": "FIELD \n  Valves shut.\n\n Taps drip.", "language": "en"}],
    "publication_date": 20190103,
    "filing_date": 20180605,
    "grant_date": 0,
    "priority_date": 20170700,
    "priority_claim": [{"application_number": "EP-17000001-A", "filing_date": 20170630}],
    "inventor": ["LEE, ANN"],
    "assignee_harmonized": [{"name": "TAPS INC", "country_code": "US"}],
    "cpc": [{"code": "F04B9/00", "first": False}, {"code": "F16K1/00", "first": True}],
    "citation": [
        {"publication_number": "US-5000001-A", "category": "PRS", "npl_text": ""},
        {"publication_number": "EP-0000002-A1", "category": "APP", "npl_text": ""},
        {"publication_number": "", "category": "APP", "npl_text": "Valve Weekly"},
    ],
}
VALVE = Patent(
    "US20190000001A1",
    "Valve",
    "It's a valve.",
    ["FIELD", "Valves shut.", "Taps drip."],
    claims=["1. A valve.", "3. The valve of claim 1."],
    priority_date="2017-06-30",
    filing_date="2018-06-05",
    publication_date="2019-01-03",
    family_id="123",
    application_number="US201816000001",
    priority_numbers=["EP17000001"],
    cpc=["F16K 1/00", "F04B 9/00"],
    assignees=["TAPS INC"],
    inventors=["LEE, ANN"],
    citations=[Citation("US5000001A", True), Citation("EP0000002A1", False)],
)


def as_parquet(records):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), file)
    return file.getvalue()


def as_csv(records, write=json.dumps):
    text = io.StringIO()
    rows = ([write(v) if isinstance(v, list) else v for v in r.values()] for r in records)
    csv.writer(text).writerows([records[0], *rows])
    return text.getvalue()


def as_xlsx(*sheets):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    workbook.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "save",
    [
        json.dumps,
        lambda records: json.dumps(records[0]),
        lambda records: json.dumps({"count": 1, "results": records}, indent=2),
        lambda records: json.dumps({name: {"0": cell} for name, cell in records[0].items()}),
        lambda records: json.dumps({"columns": [*records[0]], "data": [[*records[0].values()]]}),
        lambda records: json.dumps(records[0] | {"publication_date": 1546473600000}),
        as_parquet,
        as_csv,
        lambda records: as_csv(records, repr),
    ],
)
def test_bigquerys_nested_schema_in_every_container(patents, save):
    assert patents(save([BIGQUERY])) == [VALVE]


def test_parquets_decimals_and_maps(patents):
    by_language = pyarrow.map_(pyarrow.string(), pyarrow.string())
    columns = {
        "id": ["US1A"],
        "title": pyarrow.array([[("de", "Ventil"), ("en", "Valve")]], by_language),
        "family_id": [Decimal("120.000000000")],
        "publication_date": [Decimal("20150410.000000000")],
    }
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), file)
    expected = Patent("US1A", "Valve", publication_date="2015-04-10", family_id="120")
    assert patents(file.getvalue()) == [expected]


def test_google_patents_parts_names_at_commas_but_not_legal_forms(patents):
    [patent] = patents(
        "search URL:,https://example.org/?q=valve\n"
        "id,title,assignee,inventor/author,priority date,filing/creation date,publication date\n"
        'EP-1-A1,Valve ,"Taps, Inc., Hoses Ltd","Ann Lee, Bo Ek, Jr.",2001-01-02,2002-01-02,\n'
    )
    assert patent.assignees == ["Taps, Inc.", "Hoses Ltd"]
    assert patent.inventors == ["Ann Lee", "Bo Ek, Jr."]
    assert (patent.title, patent.filing_date, patent.publication_date) == (
        "Valve",
        "2002-01-02",
        None,
    )


def test_lens_csv_has_its_priority_date_among_the_numbers(patents):
    [patent] = patents(
        "#,Jurisdiction,Kind,Publication Number,Priority Numbers,Applicants\n"
        "1,DE,A8,DE 102014000001 A8 20150430,"
        "US 201314000001 A 20130930;;EP 13000001 A 20130102,A;;B\n"
    )
    assert (patent.publication_number, patent.priority_date) == ("DE102014000001A8", "2013-01-02")
    assert patent.priority_numbers == ["US201314000001", "EP13000001"]
    assert patent.assignees == ["A", "B"]


def test_lens_json_gives_the_english_claims(patents):
    cited = {"jurisdiction": "US", "doc_number": "5000001", "kind": "A"}
    record = {
        "jurisdiction": "EP",
        "doc_number": "1000001",
        "kind": "B1",
        "biblio": {
            "parties": {"inventors": [{"extracted_name": {"value": "LEE ANN"}}]},
            "references_cited": {
                "citations": [
                    {"patcit": {"document_id": cited}, "cited_phase": "SEA"},
                    {"nplcit": {}},
                ]
            },
        },
        "claims": [
            {"lang": "de", "claims": [{"claim_text": ["Ein Ventil."]}]},
            {
                "lang": "en",
                "claims": [{"claim_text": ["A valve:", "a seat."]}, {"claim_text": ["A tap."]}],
            },
        ],
    }
    assert patents(json.dumps({"total": 1, "data": [record]})) == [
        Patent(
            "EP1000001B1",
            claims=["A valve:\na seat.", "A tap."],
            inventors=["LEE ANN"],
            citations=[Citation("US5000001A", True)],
        )
    ]


def test_an_espacenet_workbook(patents):
    header = ["No", "Inventors", "Publication number", "Earliest priority", "Publication date"]
    header += [
        "Family number",
        "Patents cited in the search report",
        "Patents cited by the applicant",
    ]
    row = [
        1,
        "LEE ANN\u2002[US]\nEK BO [SE]\n",
        "EP1000001A1 \nEP1000001B1",
        datetime.date(1999, 2, 3),
    ]
    row += ["2000-08-09 \n2004-01-07", 44546021, "US5000001 (A)\n", "US5000001 (A)\nDE1000 (C1)"]
    notes = [["Search notes"], ["Ask Ann"]]
    assert patents(as_xlsx(notes, [["Espacenet"], [], header, row])) == [
        Patent(
            "EP1000001A1",
            priority_date="1999-02-03",
            publication_date="2000-08-09",
            family_id="44546021",
            inventors=["LEE ANN", "EK BO"],
            citations=[Citation("US5000001A", True), Citation("DE1000C1", False)],
        )
    ]


def test_a_mapped_key_that_no_object_has_is_reported(results):
    found, [failure] = results('{"id": "US1A", "name": "Valve"}', column_map={"title": "nmae"})
    assert found == [Patent("US1A")]
    assert 'no column "nmae"' in failure


def test_hupd(patents):
    record = {
        "application_number": "15000001",
        "publication_number": "US20170000001A1-20170105",
        "patent_number": "9999999",
        "date_published": "20170105",
        "filing_date": "20160102",
        "patent_issue_date": "20180619",
        "main_ipcr_label": "F16K100",
        "ipcr_labels": ["F16K3100", "F16K100", "F04B4906"],
        "inventor_list": [{"inventor_name_last": "Lee", "inventor_name_first": "Ann"}],
        "claims": "1. A valve. 2. The valve of claim 1, in brass.",
        "background": "<SOH> BACKGROUND <EOH>Taps drip.",
        "summary": "A valve shuts.",
        "full_description": "A valve shuts. It has a seat.",
    }
    [patent] = patents(json.dumps(record))
    assert (patent.publication_number, patent.publication_date) == ("US20170000001A1", "2017-01-05")
    assert patent.ipc == ["F16K 1/00", "F16K 31/00", "F04B"]
    assert patent.inventors == ["Ann Lee"]
    assert patent.claims == ["1. A valve.", "2. The valve of claim 1, in brass."]
    assert patent.description == ["BACKGROUND", "Taps drip.", "A valve shuts. It has a seat."]


@pytest.mark.parametrize(
    "content",
    [as_parquet([BIGQUERY])[:-40], b"\xd0\xcf\x11\xe0" + bytes(600)],
    ids=["parquet", "xls"],
)
def test_a_damaged_binary_table_gets_a_message(results, content):
    found, [failure] = results(content)
    assert found == []
    assert "Export it again" in failure


def test_damage_inside_a_parquet_file_keeps_the_rows_before_it(results, capfd):
    rows = [{"id": f"US{number}A", "title": "Valve"} for number in range(1, 257)]
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file, row_group_size=128)
    column = pyarrow.parquet.read_metadata(file).row_group(1).column(0)
    file.seek(column.dictionary_page_offset)
    file.write(b"\xff" * 40)
    found, [failure] = results(file.getvalue())
    assert len(found) == 128
    assert "128 rows could be read" in failure
    assert capfd.readouterr().err == ""


def test_a_workbook_with_one_cell_in_the_far_corner_is_refused(results):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A1"], workbook.active["XFD1048576"] = "id", "x"
    workbook.save(file)
    found, [failure] = results(file.getvalue())
    assert found == []
    assert "limit" in failure
