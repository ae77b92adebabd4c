import io
import sys
import textwrap

import pypdfium2
import pytest

from claimscope.records import Citation

ABSTRACT = "A valve has a ceramic seat and a stem that a spring presses against the seat."
PARAGRAPHS = [
    "The present invention relates to valves for garden hoses, and more particularly to valves "
    "that close by themselves when the user lets go of the handle of the hose.",
    "Known valves drip because their rubber washers harden in the sun, and the owner must then "
    "take the whole fitting apart with tools that few households have.",
    "FIG. 1 shows a valve 10 with a housing 12 in which a stem 14 slides. A spring 16 urges the "
    "stem 14 toward a seat 18, which is ground from a ceramic blank.",
] * 2
CLAIMS = [
    "1. A valve comprising a housing, a ceramic seat in the housing, and a stem that is pressed "
    "against the seat by a spring.",
    "2. The valve of claim 1, wherein the seat is made of alumina and is 5 to 10 mm wide.",
    "3. The valve of claim 2, wherein the spring is a coil of stainless steel.",
]
BODY = ["BACKGROUND", *PARAGRAPHS, "What is claimed is:", *CLAIMS]
US_FRONT = f"""(12) United States Patent (10) Patent No.: US 9,000,001 B2
Lee et al. (45) Date of Patent: Apr. 7, 2015
(54) SELF-CLOSING GARDEN
VALVE
(72) Inventors: Ann Lee, Salem, OR (US); Bo Ek, Lund (SE)
(73) Assignee: Taps, Inc., Salem, OR (US)
(21) Appl. No.: 13/000,001
(22) Filed: Jan. 5, 2012
(30) Foreign Application Priority Data
Jan. 7, 2011 (SE) ........ 1100001
(51) Int. Cl.
FI6K 1/00 (2006.01)
(52) U.S. Cl. CPC F16K 1/42 (2013.01)
(56) References Cited
5,000,001 A * 3/1991 Roe
OTHER PUBLICATIONS
U.S. Appl. No. 10/000,001, filed on Jan. 2, 2003.
(57) ABSTRACT
{textwrap.fill(ABSTRACT, 50)}
3 Claims, 1 Drawing Sheet"""
EP_FRONT = """(19) (11) EP 1 000 001 B1
(12) EUROPEAN PATENT SPECIFICATION
(43) Date of publication of application:
09.08.2000 Bulletin 2000/32
(45) Date of publication and mention
of the grant of the patent:
07.01.2004 Bulletin 2004/02
(22) Date of filing: 03.02.2000
(54) Selbstschliessendes Gartenventil
Self-closing garden valve
Vanne de jardin à fermeture automatique
(30) Priority: 04.02.1999 SE 9900001
01.02.1999 DE 19900001
"""


def pdf(*pages):
    """Each page is a list of (x, y, text)."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for page in pages:
        escaped = ((x, y, t.replace("(", r"\(").replace(")", r"\)")) for x, y, t in page)
        stream = "".join(f"BT/F 9 Tf {x} {y} Td({text})Tj ET\n" for x, y, text in escaped)
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}endstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 400]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def one_column(text):
    return [(40, 380 - 13 * row, line) for row, line in enumerate(text.splitlines())]


def scanned(content):
    scan, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    image = pypdfium2.PdfImage.new(scan)
    image.set_bitmap(pypdfium2.PdfDocument(content)[0].render(scale=4))
    image.set_matrix(pypdfium2.PdfMatrix().scale(612, 400))
    page = scan.new_page(612, 400)
    page.insert_obj(image)
    page.gen_content()
    scan.save(file)
    return file.getvalue()


@pytest.mark.parametrize("line_end", ["\n", "  \r\n"])
def test_a_us_front_page(patents, line_end):
    drawing = "U.S. Patent Apr. 7, 2015 Sheet 1 of 1 US 9,000,001 B2\nFIG. 1\nOPEN THE TAP"
    [patent] = patents("\f".join([US_FRONT, drawing, "\n".join(BODY)]).replace("\n", line_end))
    assert (patent.publication_number, patent.title) == ("US9000001B2", "SELF-CLOSING GARDEN VALVE")
    dates = patent.priority_date, patent.filing_date, patent.publication_date
    assert dates == ("2011-01-07", "2012-01-05", "2015-04-07")
    assert (patent.ipc, patent.cpc) == (["F16K 1/00"], ["F16K 1/42"])
    assert (patent.assignees, patent.inventors) == (["Taps, Inc."], ["Ann Lee", "Bo Ek"])
    assert patent.citations == [Citation("US5000001A", True)]
    assert (patent.abstract, patent.description, patent.claims) == (ABSTRACT, BODY[:7], CLAIMS)


def test_a_european_grant_gives_the_english_title_and_claims_and_the_grants_date(patents):
    german = ["Patentansprüche", "1. Ventil mit einem Gehäuse.", "2. Ventil nach Anspruch 1."]
    [patent] = patents(
        EP_FRONT + "\n".join(["Description", *PARAGRAPHS, "Claims", *CLAIMS, *german])
    )
    assert (patent.publication_number, patent.title) == ("EP1000001B1", "Self-closing garden valve")
    dates = patent.priority_date, patent.filing_date, patent.publication_date
    assert dates == ("1999-02-01", "2000-02-03", "2004-01-07")
    assert (patent.abstract, patent.description, patent.claims) == ("", PARAGRAPHS, CLAIMS)


def test_the_number_is_the_printed_one_else_the_files_name_else_made_from_the_words(patents):
    text = "\n".join(["This improves on the tap of", "U.S. Pat. No. 5,000,001.", *BODY])

    def number(text, name):
        return patents(text, name)[0].publication_number

    assert number("WO 01/23456 A1\n" + text, "EP1000001A1.txt") == "WO2001023456A1"
    assert number(text, "ep-1000001-a1.txt") == "EP1000001A1"
    made = number(text, "draft.txt")
    assert made.startswith("XX")
    assert made == number(text.replace("\n", "\r\n").encode("utf-16"), "copy.txt")
    assert made != number(text.replace("alumina", "glass"), "draft.txt")


def test_an_ambiguous_date_above_a_text_is_asked_about(results, patents):
    text = "\n".join(["Publication date: 01/02/2003", *BODY])
    assert "--date-order" in results(text)[1][0]
    assert patents(text, date_order="mdy")[0].publication_date == "2003-01-02"


def test_json_under_a_remark_is_not_taken_for_a_patents_text(results):
    found, [failure] = results(f'// saved today\n{{\n "id": "US1A",\n "ab": "{PARAGRAPHS[0]}"\n}}')
    assert found == []
    assert "Remove those lines" in failure


def test_a_note_is_not_taken_for_a_patent(results):
    found, [failure] = results("Ask Ann about the valve.")
    assert found == []
    assert "too short" in failure


@pytest.mark.parametrize("stored_by", ["row", "column"])
def test_two_columns_with_line_numbers_and_a_running_header(patents, stored_by):
    lines = [line for text in BODY for line in textwrap.wrap(text, 46)]
    pages = [one_column(US_FRONT)]
    for first in range(0, len(lines), 20):
        cells = [(n % 10, n // 10, line) for n, line in enumerate(lines[first : first + 20])]
        cells += [(row, 0.92, str(row + 1)) for row in (4, 9)]
        cells.sort(key=lambda cell: cell if stored_by == "row" else (cell[1], cell[0]))
        body = [(40 + 280 * column, 350 - 13 * row, text) for row, column, text in cells]
        pages.append([(260, 380, "US 9,000,001 B2"), *body])
    [patent] = patents(pdf(*pages))
    assert (patent.publication_number, patent.abstract) == ("US9000001B2", ABSTRACT)
    assert " ".join(patent.description) == " ".join(BODY[:7])
    assert patent.claims == CLAIMS


def test_a_scan_goes_through_ocr(patents):
    pytest.importorskip("tesserocr")
    [patent] = patents(scanned(pdf(one_column(textwrap.fill(" ".join(CLAIMS), 70)))))
    assert len(patent.claims) == 3
    assert patent.claims[2] == CLAIMS[2]


def test_a_scan_without_the_extra_says_so(results, monkeypatch):
    monkeypatch.setitem(sys.modules, "tesserocr", None)
    found, [failure] = results(scanned(pdf(one_column(ABSTRACT))))
    assert found == []
    assert '"ocr" extra' in failure


@pytest.mark.parametrize("content", [b"%PDF-1.4\n1 0 obj", pdf([])], ids=["cut", "blank"])
def test_a_pdf_with_nothing_to_read_gets_a_message(results, content):
    found, [failure] = results(content)
    assert found == []
    assert "broke down" not in failure


def test_a_real_scanned_front_page(patents, data):
    pytest.importorskip("tesserocr")
    [patent] = patents((data / "formats/pdf/WO2010050748A2-page1-scan.pdf").read_bytes())
    assert (patent.publication_number, patent.title) == (
        "WO2010050748A2",
        "QUICK SHOE CAMERA MOUNT",
    )
    dates = patent.priority_date, patent.filing_date, patent.publication_date
    assert dates == ("2008-10-30", "2009-10-28", "2010-05-06")
    assert patent.ipc[0] == "G03B 17/56"
