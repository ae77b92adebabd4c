import csv
import io
from functools import reduce

import pytest

from claimscope.analyzers.claim_tree import claim_tree
from claimscope.indexer.merge import merge
from claimscope.records import Citation, Patent


def claim_set(language, *claims):
    listed = "".join(
        f'<claim num="{number:04}"><claim-text>{text}</claim-text></claim>'
        for number, text in claims
    )
    return f'<claims lang="{language}">{listed}</claims>'


def publication(*claim_sets):
    return f"""<ep-patent-document lang="de" country="EP" doc-number="0000002" kind="B1"><SDOBI>
<B100><B140><date>19801220</date></B140></B100>
<B200><B210>78100007.0</B210><B220><date>19780601</date></B220></B200>
<B300><B310>2700100</B310><B320><date>19770901</date></B320><B330><ctry>DE</ctry></B330>
<B310>800100</B310><B320><date>19770601</date></B320><B330><ctry>US</ctry></B330></B300>
<B500><B510><B511>2E 05C 3/12 A</B511></B510>
<B540><B541>de</B541><B542>Riegel</B542><B541>en</B541><B542>Latch</B542></B540>
<B560><B561><text>US-A- 2 700 100</text></B561></B560></B500>
<B700><B710><B711><snm>Beispiel AG</snm></B711></B710></B700></SDOBI>
<description lang="de"><p num="0001">Ein Riegel.</p></description>{"".join(claim_sets)}
</ep-patent-document>"""


def ops(content):
    namespaces = 'xmlns="http://www.epo.org/exchange" xmlns:ops="http://ops.epo.org"'
    return f"<ops:world-patent-data {namespaces}>{content}</ops:world-patent-data>"


GERMAN = claim_set("de", (1, "Riegel mit Feder."))
REFERENCE = """<publication-reference><document-id><country>WO</country>
<doc-number>2009000001</doc-number><kind>A2</kind></document-id></publication-reference>"""
BIBLIO = f"""<exchange-document family-id="0123"><bibliographic-data>{REFERENCE}
<classifications-ipcr><classification-ipcr><text>E05C   3/    12            A I</text>
</classification-ipcr></classifications-ipcr>
<priority-claims><priority-claim><document-id><doc-number>US20070900100</doc-number>
<date>20071227</date></document-id><document-id><doc-number>11/900,100</doc-number></document-id>
</priority-claim></priority-claims><parties><applicants>
<applicant data-format="epodoc"><applicant-name><name>EXAMPLE KK [JP]</name></applicant-name>
</applicant>
<applicant data-format="original"><applicant-name><name>例株式会社</name></applicant-name>
</applicant>
</applicants></parties>
<invention-title lang="fr">Verrou</invention-title>
<invention-title lang="en">Latch</invention-title>
<references-cited><citation cited-phase="APP"><patcit dnum="US5000100A"/></citation>
</references-cited>
</bibliographic-data></exchange-document>"""
FRONT_PAGE = Patent(
    "WO2009000001A2",
    title="Latch",
    priority_date="2007-12-27",
    family_id="123",
    priority_numbers=["US20070900100"],
    ipc=["E05C 3/12"],
    assignees=["EXAMPLE KK"],
    citations=[Citation("US5000100A", False)],
)


def test_epo_publication_takes_the_english_claims(read_one):
    english = claim_set("en", (1, "Latch with a spring."), (2, "(deleted)"), (3, "Gate."))
    assert read_one(publication(GERMAN, english, claim_set("fr", (1, "Verrou.")))) == Patent(
        "EP0000002B1",
        title="Latch",
        description=["Ein Riegel."],
        paragraph_numbers=["0001"],
        claims=["Latch with a spring.", "3. Gate."],
        priority_date="1977-06-01",
        filing_date="1978-06-01",
        publication_date="1980-12-20",
        application_number="EP78100007",
        priority_numbers=["DE2700100", "US19770800100"],
        ipc=["E05C 3/12"],
        assignees=["Beispiel AG"],
        citations=[Citation("US2700100A", True)],
    )


def test_without_english_claims_the_original_set_is_taken(read_one):
    assert read_one(publication(claim_set("fr", (1, "Verrou.")), GERMAN)).claims == [
        "Riegel mit Feder."
    ]


def test_two_claims_with_one_number_and_references_in_words(read_one):
    claims = [(1, "A latch."), (2, "Latch according to the first claim."), (2, "Latch of claim I.")]
    tree = claim_tree(read_one(publication(claim_set("en", *claims))).claims)
    assert [(claim.number, claim.depends_on) for claim in tree] == [(1, []), (2, [1]), (2, [1])]


def test_ops_parts_merge(read_one):
    def part(content):
        head = '<ftxt:fulltext-document xmlns:ftxt="x">'
        biblio = f"<bibliographic-data>{REFERENCE}</bibliographic-data>"
        return ops(f"{head}{biblio}{content}</ftxt:fulltext-document>")

    claims = "<claims><claim><claim-text>Claims\n1. A latch.\n2. The latch of claim 1.</claim-text>"
    text = "<p>Field</p><p>[0001] One, see [0007]. [0002] Two. &lt;Desc/Clms Page number 2&gt;</p>"
    parts = [
        ops(BIBLIO),
        part(f"{claims}</claim></claims>"),
        part(f"<description>{text}</description>"),
    ]
    patent = reduce(merge, map(read_one, parts))
    assert read_one(parts[0]) == FRONT_PAGE
    assert (patent.title, patent.claims) == ("Latch", ["1. A latch.", "2. The latch of claim 1."])
    assert patent.description == ["Field", "One, see [0007].", "Two."]
    assert patent.paragraph_numbers == ["", "0001", "0002"]


def test_ops_document_that_was_not_found_is_named(read_bytes):
    missing = '<exchange-document status="not found" country="EP" doc-number="9999999"/>'
    patents, (failure,) = read_bytes(ops(missing + BIBLIO))
    assert patents == [FRONT_PAGE]
    assert "did not find 9999999" in failure


def test_docdb_with_an_undeclared_prefix_and_a_deletion(read_bytes):
    document = BIBLIO.replace("exchange-d", "exch:exchange-d").replace("bibliog", "exch:bibliog")
    deleted = document.replace("family-id", 'status="D" family-id')
    start, end = "<exch:exchange-documents>", "</exch:exchange-documents>"
    assert read_bytes(start + document + deleted + document + end) == ([FRONT_PAGE] * 2, [])
    assert "cut short" in read_bytes(start + document)[1][0]


@pytest.mark.parametrize(
    "lines",
    [
        ["I CLAIM;", "1. A latch.", "2. The latch of claim 1."],
        ["1. A latch,", "2. The latch of claim 1."],
        ["REIVINDICACIONES", "I <sup>a</sup>.- A latch.", "2ª.- The latch of claim 1."],
    ],
)
def test_wipo_ocr_claims_in_one_element(read_one, lines):
    claims = "".join(f"<claim-text>{line}</claim-text>" for line in lines)
    start = '<patent-document country="WO" docnumber="2001000001" date-published="20010104">'
    patent = read_one(
        f'{start}<claims><claim num="0001">{claims}</claim></claims></patent-document>'
    )
    assert (patent.publication_number, patent.publication_date) == ("WO2001000001", "2001-01-04")
    assert patent.claims == ["1. A latch.", "2. The latch of claim 1."]


def test_epo_full_text_table(read_bytes):
    rows = [
        "0600001\tB1\t1994-06-08\tde\tTITLE\tRiegel",
        "0600001\tB1\t1994-06-08\ten\tTITLE\tLatch & gate",
        '0600001\tB1\t1994-06-08\ten\tDESCR\t<p num="0001">A\tlatch.</p>',
        "0600001\tB1\t1994-06-08\tde\tCLAIM\t<claim><claim-text>Riegel.</claim-text></claim>",
        "0600001\tB1\t1994-06-08\ten\tCLAIM\t<claim><claim-text>A latch.</claim-text></claim>",
        "0600001\tB1\t1994-06-08\ten\tPDFEP\thttps://example.org/?a&b",
        "0600002\tA1",
        "0600003\tA1\t1994-06-08\tfr\tTITLE\tVerrou",
    ]
    patents, (failure,) = read_bytes("".join(f"EP\t{row}\r\n" for row in rows))
    dated = {"publication_date": "1994-06-08"}
    assert patents == [
        Patent("EP0600001B1", "Latch & gate", "", ["A\tlatch."], ["0001"], ["A latch."], **dated),
        Patent("EP0600003A1", "Verrou", **dated),
    ]
    assert "line 7: The line has 3 columns" in failure


@pytest.mark.parametrize(("separator", "line_end"), [("\t", "\r"), (";", "\r\n"), (",", "\n")])
def test_epo_full_text_saved_by_a_spreadsheet(read_one, separator, line_end):
    start = ["EP", "600001", "A1", "1994-06-08", "EN"]
    rows = [[*start, "Title", "Latch, or bolt"], [*start, "ABSTR", '<p num="1">A; b.</p>']]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    expected = Patent("EP0600001A1", "Latch, or bolt", "A; b.", publication_date="1994-06-08")
    assert read_one(text.getvalue()) == expected


def test_epo_full_text_cut_short(read_bytes):
    (patent,), (failure,) = read_bytes("EP\t0600001\tA1\t1994-06-08\ten\tDESCR\t<p>One.</p><p>Tw")
    assert (patent.description, "cut short" in failure) == (["One.", "Tw […]"], True)


def test_epo_full_text_with_a_separator_after_each_row(read_one):
    row = 'EP\t0600083\tA1\t1994-06-08\ten\tABSTR\t"<p num=""0001"">A latch.</p>"\t\n'
    assert read_one(row).abstract == "A latch."
