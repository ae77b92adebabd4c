"""USPTO v4 documents, and the faults that any XML file can have."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscope.indexer.readers import source, st36, uspto_v4
from claimscope.indexer.readers.xml_parsing import parse
from claimscope.indexer.readers.xml_splitting import documents
from claimscope.records import Citation

LISTING = '<?xml version="1.0"?>\n<sequence-cwu><s400>acgt</s400></sequence-cwu>\n'


def document_id(country, number, date="", kind=""):
    kind, date = kind and f"<kind>{kind}</kind>", date and f"<date>{date}</date>"
    number = f"<doc-number>{number}</doc-number>"
    return f"<document-id><country>{country}</country>{number}{kind}{date}</document-id>"


def numbers(patents):
    return [patent.publication_number for patent in patents]


def test_weekly_file_passes_over_sequence_listings(read_bytes, grant):
    patents, failures = read_bytes(grant("D0513425") + LISTING + grant("RE036524"))
    assert (numbers(patents), failures) == (["USD513425B2", "USRE36524B2"], [])
    assert patents[0].title == ""
    assert read_bytes(LISTING) == ([], [])


@given(st.integers(1, 400))
def test_documents_are_found_wherever_chunks_end(size):
    one = b"<us-patent-grant a='1'>" + b"<p>text</p>" * 30 + b"</us-patent-grant>"
    data = one + LISTING.encode() + one + one
    found = documents(data[start : start + size] for start in range(0, len(data), size))
    assert [d.content for d in found if d.root == "us-patent-grant"] == [one] * 3


def test_description_keeps_numbers_scripts_and_cells(read_one, grant):
    text = """<heading>FIELD</heading><?BRFSUM end="lead"?>
    <p num="0001">CO<sub>2</sub> at 10<sup>6</sup> Pa per m<sup>2</sup>, as in
        <figref>FIG. <b>1</b></figref>, &lt;5&#x3bc;m:<ul><li num="0002">an item</li></ul></p>
    <description-of-drawings><p num="0000"><tables><table><row><entry>Alloy</entry><entry>7</entry>
    </row><row><entry>Brass</entry><entry>8</entry></row></table></tables></p></description-of-drawings>"""
    patent = read_one(grant(text=text))
    assert list(zip(patent.paragraph_numbers, patent.description, strict=True)) == [
        ("", "FIELD"),
        ("0001", "CO2 at 10^6 Pa per m2, as in FIG. 1, <5μm:"),
        ("0002", "an item"),
        ("", "Alloy 7\nBrass 8"),
    ]


def test_nested_claims_stay_whole_and_cancelled_ones_go(read_one, grant):
    nested = "<b>19</b>. A latch with:<claim-text>a bar;<claim-text>a pin</claim-text></claim-text>"
    claims = ["1-18. (canceled)", nested + "and a cam.", "20. (Cancelled)"]
    assert read_one(grant(claims=claims)).claims == ["19. A latch with:\na bar;\na pin\nand a cam."]


@pytest.mark.parametrize("prefix", ["", "us-"])
def test_citations_before_and_after_their_renaming(read_one, grant, prefix):
    cited = [
        (document_id("US", "2002/0162191", "20021100", "A1"), "examiner"),
        (document_id("JP", "2191674", "19900700"), "applicant"),
        (document_id("WO", "WO 95/13889"), "other"),
        (document_id("DE", "see text"), "other"),
    ]
    listed = "".join(
        f"<{prefix}citation><patcit>{reference}</patcit><category>cited by {party}</category>"
        f"</{prefix}citation>"
        for reference, party in cited
    )
    text = grant(front=f"<{prefix}references-cited>{listed}</{prefix}references-cited>")
    assert read_one(text).citations == [
        Citation("US20020162191A1", True),
        Citation("JPH02191674", False),
        Citation("WO1995013889", False),
    ]
    content = text[text.index("<us-patent-grant") :].strip().encode()
    assert uspto_v4.sound_document("us-patent-grant", content) == st36.patent(parse(content)[0])


def test_priority_is_the_earliest_date_claimed(read_one, grant):
    front = f"""<priority-claims><priority-claim><country>DE</country><doc-number>10 2010 001 234.5
    </doc-number><date>00000000</date></priority-claim></priority-claims><us-related-documents>
    <division><relation><parent-doc>{document_id("US", "12/900,100", "20101007")}</parent-doc>
    </relation></division><us-provisional-application>{document_id("US", "61250001", "20091000")}
    </us-provisional-application><related-publication>{document_id("US", "1", "19990101")}
    </related-publication></us-related-documents>"""
    patent = read_one(grant(front=front))
    assert patent.priority_date == "2009-10"
    assert patent.priority_numbers == ["DE102010001234", "US20100900100", "US20090250001P"]


def test_parties_and_fixed_width_classes(read_one, grant):
    front = """<classification-ipc><main-classification>A45F  504</main-classification>
    <further-classification>2102</further-classification></classification-ipc><parties><applicants>
    <applicant app-type="applicant-inventor"><addressbook><last-name>Example</last-name>
    <first-name>Ada</first-name></addressbook></applicant></applicants></parties>"""
    patent = read_one(grant(front=front))
    assert (patent.ipc, patent.inventors, patent.assignees) == (["A45F 5/04"], ["Ada Example"], [])


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("&agr;-helix, 5 &mgr;m &plusmn; &Dgr; &nosuch;", "α-helix, 5 μm ± Δ [nosuch]"),
        ("R&D where a < b and c > d", "R&D where a < b and c > d"),
        ("a\x01b&#2;c", "a b c"),
        ("a<br>b", "a\nb"),
        ("<![CDATA[a <b> c]]><!-- <p>no</p> -->", "a <b> c"),
    ],
)
@pytest.mark.parametrize("slow", ["", "<!-- a comment -->"])
def test_slips_that_cost_nothing_are_mended(read_one, grant, written, text, slow):
    assert read_one(grant(text=f"<p>{written}</p>{slow}")).description == [text]


def test_no_entity_is_loaded_or_multiplied(read_one, grant, tmp_path):
    (secret := tmp_path / "secret").write_text("SECRET")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 9}">' for n in range(12))
    subset = f'[<!ENTITY x SYSTEM "{secret.as_uri()}"><!ENTITY e0 "ha">{laughs}]'
    patent = read_one(grant(text="<p>&x; &e0; &e12;</p>").replace("[ ]", subset))
    assert patent.description == ["[x] ha " + "[e11]" * 9]


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16", "windows-1252"])
def test_declared_encoding_is_followed(read_one, grant, encoding):
    content = grant(text="<p>5 µm at 20°</p>").replace("UTF-8", encoding).encode(encoding)
    assert read_one(content).description == ["5 µm at 20°"]


def test_ill_formed_document_is_kept_and_named(read_bytes, grant):
    broken = grant("2", text="<p>One.<p>Two.</i></p>")
    patents, (failure,) = read_bytes(grant("1") + broken + grant("3"))
    assert numbers(patents) == ["US1B2", "US2B2", "US3B2"]
    assert (patents[1].description, patents[1].claims) == (["One.", "Two."], patents[0].claims)
    assert "document 2: US2B2 is not well-formed" in failure


def test_a_cut_anywhere_is_named_and_harms_no_neighbour(read_bytes, grant):
    first, cut, last = grant("1"), grant("22"), grant("3", text="<p>Other.</p>")
    whole, _ = read_bytes(first + last)
    for end in range(7, len(cut) - 2, 5):
        for ending in ("", "\n" + last):
            patents, failures = read_bytes(first + cut[:end] + ending)
            others = [patent for patent in patents if patent.publication_number != "US22B2"]
            assert others == whole[: 1 + bool(ending)], end
            assert len(failures) == 1, end
            assert not any("Other" in str(p) for p in patents if p not in others)


def test_cut_text_is_marked(read_bytes, grant):
    (patent,), (failure,) = read_bytes(grant().partition("in brass")[0])
    assert patent.claims[-1] == "2. The latch of claim 1, […]"
    assert "US9000001B2 is cut short" in failure


def test_odd_and_over_size_records_do_not_end_the_run(read_bytes, grant, monkeypatch):
    monkeypatch.setattr(source, "MAX_RECORD_BYTES", 5000)
    headless = grant("5").replace("<us-patent-grant ", "<us-pat ")
    week = grant("") + grant("2", text="x" * 6000) + headless + grant("4")
    patents, failures = read_bytes(week)
    assert numbers(patents) == ["US4B2"]
    causes = ("no publication number", "over the limit", "start is missing")
    assert [cause in failure for cause, failure in zip(causes, failures, strict=True)] == [True] * 3


def test_error_page_is_not_taken_for_a_patent(read_bytes):
    assert "starts with <html>" in read_bytes("<!DOCTYPE html><html>Not found</html>")[1][0]
