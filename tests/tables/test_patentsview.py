from functools import reduce

import pytest

from claimscope.indexer.description_parts import SUMMARY_END, SUMMARY_START
from claimscope.indexer.merge import merge
from claimscope.records import Citation, Patent

# One row belongs to another patent, and parts are out of order, as in the real tables.
TABLES = [
    "patent_id|patent_type|patent_date|patent_title|wipo_kind\n9000001|utility|2015-04-07|Valve|B2",
    "patent_id|patent_abstract\n9000001|A valve.",
    "application_id|patent_id|filing_date\n13000001|9000001|2012-01-05",
    "patent_id|claim_sequence|claim_text|dependent|claim_number\n"
    "9000001|10|11. A tap.||11\nD700001|0|The design.||1\n9000001|1|2. A hose.||2\n"
    "9000001|0|1. A valve.||1",
    "patent_id|summary_text\n9000001|Taps drip.",
    "patent_id|description_text|description_length\n9000001|It has a seat.|14",
    "patent_id|citation_sequence|citation_patent_id|citation_date|wipo_kind|citation_category\n"
    "9000001|1|RE30001|1979-05-01|E|cited by applicant\n"
    "9000001|0|5000001|1991-03-01|A|cited by examiner",
    "patent_id|cpc_sequence|cpc_subclass|cpc_group\n9000001|1|F04B|F04B9/00\n9000001|0|F16K|F16K1/00",
    "patent_id|ipc_sequence|section|ipc_class|subclass|main_group|subgroup\n9000001|0|F|4|B|9|02",
    "patent_id|inventor_sequence|disambig_inventor_name_first|disambig_inventor_name_last\n"
    "9000001|0|Ann|Lee",
    "patent_id|assignee_sequence|disambig_assignee_organization\n9000001|0|Taps, Inc.",
    "patent_id|priority_claim_sequence|foreign_application_id|filing_date|foreign_country_filed\n"
    "9000001|0|11000001|2011-01-07|EP",
]


def as_tsv(table):
    return "".join('"' + line.replace("|", '"\t"') + '"\n' for line in table.split("\n"))


@pytest.mark.parametrize("tables", [TABLES, TABLES[::-1], TABLES * 2])
def test_the_tables_merge_into_one_patent_in_any_order(patents, tables):
    parts = [part for table in tables for part in patents(as_tsv(table))]
    assert {part.publication_number for part in parts} == {"US9000001", "USD700001"}
    assert reduce(merge, (p for p in parts if p.publication_number == "US9000001")) == Patent(
        "US9000001",
        "Valve",
        "A valve.",
        [SUMMARY_START, "Taps drip.", SUMMARY_END, "It has a seat."],
        claims=["1. A valve.", "2. A hose.", "11. A tap."],
        priority_date="2011-01-07",
        filing_date="2012-01-05",
        publication_date="2015-04-07",
        application_number="US201213000001",
        priority_numbers=["EP11000001"],
        ipc=["F04B 9/02"],
        cpc=["F16K 1/00", "F04B 9/00"],
        assignees=["Taps, Inc."],
        inventors=["Ann Lee"],
        citations=[Citation("US5000001", True), Citation("USRE30001", False)],
    )


def test_a_published_applications_claims_keep_their_numbers(patents):
    table = "pgpub_id|claim_sequence|claim_text|claim_number\n20190000001|0|A valve.|00021"
    assert patents(as_tsv(table)) == [Patent("US20190000001", claims=["21. A valve."])]


def priority_table(*dates):
    header = "patent_id|priority_claim_sequence|foreign_application_id|filing_date"
    rows = (f"900000{at}|0|EP1100000{at}|{date}" for at, date in enumerate(dates))
    return as_tsv("\n".join([header, *rows]))


@pytest.mark.parametrize(
    "dates", [("07/01/2011", "25/01/2011"), ("1/7/2011", "1/25/2011"), ("40550", "40568")]
)
def test_priority_dates_that_a_spreadsheet_has_rewritten(patents, dates):
    found = patents(priority_table(*dates))
    assert [patent.priority_date for patent in found] == ["2011-01-07", "2011-01-25"]


def test_an_ambiguous_priority_date_is_asked_about(results, patents):
    found, [failure] = results(priority_table("07.01.2011"))
    assert found == []
    assert "--date-order" in failure
    assert patents(priority_table("07.01.2011"), date_order="dmy")[0].priority_date == "2011-01-07"


def test_parts_are_ordered_by_value_and_those_without_a_place_come_last(patents):
    table = "patent_id|cpc_sequence|cpc_group\n1||A01B1/00\n1|1.00E+01|F04B9/00\n1|2,0|F16K1/00"
    assert patents(as_tsv(table))[0].cpc == ["F16K 1/00", "F04B 9/00", "A01B 1/00"]


def test_a_table_of_parts_below_remarks_is_not_taken_for_a_patents_text(patents):
    remarks = "# Source: PatentsView\n# Saved on Monday\n# Two rows\n"
    [patent] = patents(remarks + as_tsv(TABLES[6]))
    assert patent.citations == [Citation("US5000001", True), Citation("USRE30001", False)]


@pytest.mark.parametrize("written", ["9000001.0", "9000001.00", "9,000,001.00", "9.000.001,00"])
def test_a_number_that_a_spreadsheet_shows_with_decimals(patents, written):
    table = f"patent_id|patent_title\n{written}|Valve"
    assert patents(as_tsv(table)) == [Patent("US9000001", "Valve")]
