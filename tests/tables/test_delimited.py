import csv
import gzip
import io
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claimscope.indexer.merge import merge
from claimscope.indexer.readers import read
from claimscope.records import Patent

ROWS = [
    ["Publication number", "Title", "Publication date", "Inventors", "IPC"],
    ["EP1000001A1", 'Valve, "quiet"', "2001-02-03", "Zoë Müller; Ann Lee", "F16K 1/00"],
    ["US 6,000,002 B1", "Pump; small", "2002-11-25", "", "F04B1/02\nF04B9/00"],
]
EXPECTED = [
    Patent(
        "EP1000001A1",
        'Valve, "quiet"',
        publication_date="2001-02-03",
        inventors=["Zoë Müller", "Ann Lee"],
        ipc=["F16K 1/00"],
    ),
    Patent(
        "US6000002B1", "Pump; small", publication_date="2002-11-25", ipc=["F04B 1/02", "F04B 9/00"]
    ),
]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def dated(*dates):
    return "number,publication date\n" + "".join(f"US{n}A,{d}\n" for n, d in enumerate(dates, 1))


SAVED_FORMS = {
    "plain": table(ROWS),
    "semicolons": table(ROWS, delimiter=";"),
    "tabs": table(ROWS, delimiter="\t"),
    "separator hint": "sep=;\n" + table(ROWS, delimiter=";"),
    "rows above": table([["Search of Monday"], ["Query:", "title"], [], *ROWS]),
    "empty rows": table([ROWS[0], [], ROWS[1], [""] * 5, ROWS[2], []]),
    "empty first column": table([["", *row] for row in ROWS]),
    "remark below": table([*ROWS, ["Exported on Monday"]]),
    "total below": table([*ROWS, ["", "", "", "", "2"]]),
    "no-break spaces": table(ROWS).replace("Ann Lee", "Ann\xa0Lee"),
    "header again": table([ROWS[0], ROWS[1], ROWS[0], ROWS[2]]),
    "upper-case header": table([[n.upper().replace(" ", "_") for n in ROWS[0]], *ROWS[1:]]),
    "bare CR": table(ROWS, quoting=csv.QUOTE_ALL).replace("\r\n", "\r").replace("\n", "\r"),
    "no last line end": table(ROWS).rstrip(),
    "BOM": table(ROWS).encode("utf-8-sig"),
    "UTF-16": table(ROWS, delimiter="\t").encode("utf-16"),
    "Windows": table(ROWS).encode("cp1252"),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_table_saved_another_way_gives_the_same_records(patents, form):
    assert patents(SAVED_FORMS[form]) == EXPECTED


def test_rows_pasted_together_from_two_encodings(patents):
    content = "id,title\nEP1A1,Réacteur\n".encode() + "EP2A1,Düse\n".encode("cp1252")
    assert [patent.title for patent in patents(content)] == ["Réacteur", "Düse"]


@pytest.mark.parametrize(
    ("deciding", "expected"), [("9/24/14", "2015-04-02"), ("24/9/14", "2015-02-04")]
)
def test_the_last_row_decides_the_order_of_a_whole_column(patents, deciding, expected):
    found = patents(dated(*["4/2/15"] * 3000, deciding))
    assert {patent.publication_date for patent in found} == {expected, "2014-09-24"}
    assert [patent.publication_number for patent in found[:2]] == ["US1A", "US2A"]


def test_another_column_can_decide_the_order(patents):
    [patent] = patents("id,filing date,publication date\nUS1A,25.03.98,01.02.00\n")
    assert (patent.filing_date, patent.publication_date) == ("1998-03-25", "2000-02-01")


@pytest.mark.parametrize("others", [["2001-01-01"], ["13/1/2001", "1/13/2001"]])
def test_dates_that_stay_ambiguous_are_asked_about_once(results, others):
    found, [failure] = results(dated(*others, "1/2/2003", "3/4/2003"))
    assert len(found) == len(others)
    assert "--date-order" in failure
    assert "1 more" in failure


def test_the_option_settles_the_order(patents):
    assert patents(dated("1/2/2003"), date_order="dmy")[0].publication_date == "2003-02-01"


def test_a_spreadsheets_day_count_is_a_date(patents):
    assert patents(dated("42046"))[0].publication_date == "2015-02-11"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("banana,Pump,2001-01-01", "not a publication number"),
        (",Pump,2001-01-01", 'nothing under "id"'),
        ("2.01504E+10,Pump,2001-01-01", "rounded"),
        ("US2A,Pump,soon", "not a date"),
        ("US2A,Pump, small,2001-01-01", "4 cells"),
        ('US2A,"Pump, small,2001-01-01', "quote"),
    ],
)
def test_one_bad_row_is_named_and_the_others_are_kept(results, row, cause):
    found, [failure] = results(f"id,title,filed\nUS1A,Valve,2001\n{row}\nUS3A,Hose,2001\n")
    assert [patent.title for patent in found] == ["Valve", "Hose"]
    assert failure.startswith("line 3")
    assert cause in failure


def test_quotes_in_a_tsv_that_quotes_nothing(patents):
    found = patents('id\ttitle\nUS1A\t"Smart" valve\nUS2A\t3" hose\n')
    assert [patent.title for patent in found] == ['"Smart" valve', '3" hose']


@pytest.mark.parametrize("end", ["US2A,Pu", 'US2A,Pump,"A pump th'])
def test_a_truncated_table_keeps_its_whole_rows(results, end):
    found, [failure] = results(f"id,title,abstract\nUS1A,Valve,A valve.\n{end}")
    assert [patent.title for patent in found] == ["Valve"]
    assert failure.startswith("line 3")


def test_a_truncated_gzip_keeps_the_rows_that_wait_for_their_dates(results):
    packed = gzip.compress(dated("1/2/03", *["1/22/03"] * 6000).encode())
    found, failures = results(packed[:-2000])
    assert found[0].publication_date == "2003-01-02"
    assert len(found) > 3000
    assert failures


def test_unknown_columns_are_listed_and_can_be_mapped(results, patents):
    content = "Akte;Thema;Tag\nDE19900001A1;Ventil;25.03.1999\n"
    found, [failure] = results(content)
    assert found == []
    assert '"Akte", "Thema", "Tag"' in failure
    assert "--map publication_number=" in failure
    column_map = {"publication_number": "akte", "title": "Thema", "filing_date": "Tag"}
    assert patents(content, column_map=column_map) == [
        Patent("DE19900001A1", "Ventil", filing_date="1999-03-25")
    ]


@pytest.mark.parametrize(
    ("column_map", "cause"), [({"titel": "title"}, "no field"), ({"title": "x"}, "no column")]
)
def test_a_wrong_map_is_refused(results, column_map, cause):
    found, [failure] = results("id,title\nUS1A,Valve\n", column_map=column_map)
    assert found == []
    assert cause in failure


def test_country_number_and_kind_in_three_columns(patents):
    assert patents("country,number,kind\nEP,50353,A1\n") == [Patent("EP0050353A1")]


@pytest.mark.parametrize("written", ["44546021.0", "44.546.021", "44 546 021", "4.4546021E+07"])
def test_a_family_id_that_a_spreadsheet_has_formatted(patents, written):
    assert patents(f"id,family id\nUS1A,{written}\n")[0].family_id == "44546021"


def test_a_list_of_numbers(patents):
    assert patents("Publication number\nUS1A\nEP2B1\n") == [Patent("US1A"), Patent("EP0000002B1")]


def test_rows_that_a_query_has_unnested_are_one_patent(patents):
    [patent] = patents("publication_number,cpc_code\nUS-1-A,F16K1/00\nUS-1-A,F04B9/00\n")
    assert patent.cpc == ["F16K 1/00", "F04B 9/00"]


def test_a_row_never_erases_full_text(patents):
    full = Patent("US1A", "Valve", "A valve.", ["It shuts."], claims=["1. A valve.", "2. A tap."])
    [row] = patents("id,title,abstract,description,first claim\nUS1A,Valve,,,1. A valve.\n")
    assert merge(full, row) == full


def test_a_big_table_streams(tmp_path):
    path = tmp_path / "big.csv"
    rows = (f"US{n}A,1/2/03,{'word ' * 4000}\n" for n in range(1, 1500))
    path.write_text("id,filed,abstract\n" + "".join(rows) + "US9999A,1/22/03,end\n")
    tracemalloc.start()
    count = sum(isinstance(result, Patent) for result in read([path]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1500
    assert peak < path.stat().st_size / 3


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text('ab ,;|"\t\né', max_size=12), max_size=5), st.sampled_from(",;\t|"))
def test_any_title_survives_any_separator(patents, titles, separator):
    titles = [f"x{title}x" for title in titles]
    rows = [["id", "title"], *([f"US{n}A", title] for n, title in enumerate(titles, 1))]
    assert [patent.title for patent in patents(table(rows, delimiter=separator))] == titles


def test_cells_padded_with_nuls(patents):
    [patent] = patents("id,title\nUS1A\0\0,Valve\0\0\0\n")
    assert (patent.publication_number, patent.title) == ("US1A", "Valve")


def test_utf_16_without_its_mark_is_refused_not_garbled(results):
    found, [failure] = results("id,title\nDE1A,Tür\n".encode("utf-16-le"))
    assert found == []
    assert "not a format" in failure
