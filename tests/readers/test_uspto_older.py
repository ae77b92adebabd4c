"""The USPTO's formats before 2005."""

import pytest

from claimscope.records import Citation, Patent

PAP = """<?xml version="1.0"?>
<!DOCTYPE patent-application-publication SYSTEM "pap-v15-2001-01-31.dtd" [
<!ENTITY D1.TIF SYSTEM "D1.TIF" NDATA TIF>
]>
<patent-application-publication><subdoc-bibliographic-information>
<document-id><doc-number>20010000001</doc-number><kind-code>A1</kind-code>
<document-date>20010315</document-date></document-id>
<domestic-filing-data><application-number><doc-number>09700100</doc-number></application-number>
<filing-date>20001204</filing-date></domestic-filing-data>
<foreign-priority-data><priority-application-number><doc-number>11-000123</doc-number>
</priority-application-number><filing-date>19990405</filing-date><country-code>JP</country-code>
</foreign-priority-data>
<technical-information><classification-ipc><classification-ipc-primary><ipc>E05C003/12</ipc>
</classification-ipc-primary></classification-ipc>
<title-of-invention>&agr;-Latch</title-of-invention></technical-information>
<inventors><first-named-inventor><name><given-name>Ada</given-name>
<family-name>Example</family-name></name></first-named-inventor></inventors>
</subdoc-bibliographic-information>
<subdoc-description><summary-of-invention><section><heading>FIELD </heading>
<paragraph><number>&lsqb;0001&rsqb;</number> A 5 &mgr;m gap.</paragraph></section>
</summary-of-invention></subdoc-description>
<subdoc-claims><heading>What is claimed is:</heading>
<claim><claim-text><highlight><bold>1</bold></highlight>. A latch.</claim-text></claim>
<claim><claim-text>2. The latch of claim 1.</claim-text></claim></subdoc-claims>
</patent-application-publication>
"""
ST32 = """<!DOCTYPE PATDOC PUBLIC "-//USPTO//DTD ST.32 US PATENT GRANT V2.4 2000-09-20//EN" []>
<PATDOC DTD="2.4"><SDOBI><B100><B110><DNUM><PDAT>D0400001</PDAT></DNUM></B110>
<B130><PDAT>S</PDAT></B130><B140><DATE><PDAT>20010102</PDAT></DATE></B140></B100>
<B200><B210><DNUM><PDAT>29100100</PDAT></DNUM></B210><B220><DATE><PDAT>19990106</PDAT></DATE></B220>
</B200><B300><B310><DNUM><PDAT>9801234</PDAT></DNUM></B310>
<B320><DATE><PDAT>19980707</PDAT></DATE></B320><B330><CTRY><PDAT>SE</PDAT></CTRY></B330></B300>
<B500><B510><B511><PDAT>0807</PDAT></B511></B510><B540><STEXT><PDAT>Latch</PDAT></STEXT></B540>
<B560><B561><PCIT><DOC><DNUM><PDAT>D. 200100</PDAT></DNUM><DATE><PDAT>19650100</PDAT></DATE></DOC>
</PCIT><CITED-BY-EXAMINER/></B561></B560><B590><B597US/></B590></B500>
<B700><B730><B731><PARTY-US><NAM><ONM><STEXT><PDAT>Example AB</PDAT></STEXT></ONM></NAM></PARTY-US>
</B731></B730></B700></SDOBI>
<SDODE><DRWDESC><BTEXT><PARA><PTEXT><PDAT>FIG. 1 is a view.</PDAT></PTEXT></PARA></BTEXT></DRWDESC>
</SDODE><SDOCL><H><STEXT><PDAT>I claim:</PDAT></STEXT></H><CL><CLM><PARA><PTEXT>
<PDAT>The design for a latch,</PDAT></PTEXT></PARA><CLMSTEP><PTEXT><PDAT>as shown.</PDAT></PTEXT>
</CLMSTEP></CLM></CL></SDOCL></PATDOC>
"""
LABEL = "HHHHHT        APS1        ISSUE - 760106\n"
APS = """PATN
WKU  03900001&
SRC  5
APN  5001007
APD  19741216
TTL  Gate latch with a long
      title
ISD  19760106
INVT
NAM  Example; Ada B.
PRIR
CNT  DT
APD  19731200
APN  2300100
CLAS
ICL  E05C  312
UREF
PNO  D200100
FREF
PNO  1200100
CNT  GB2
ABST
PAL  A latch of Al.sub.2 O.sub.3 with a 5 .mu.m gap, for 10.sup.6 uses at 20.degree.
      C. ##STR1##
BSUM
PAC  BACKGROUND
PAR  Gates open.
CLMS
STM  I claim:
NUM  1.
PAR  1. A latch comprising:
PA1  a bar.
NUM  2.
PAR  2. The latch of claim I.
"""


def test_applications_of_2001(read_bytes):
    patent = Patent(
        "US20010000001A1",
        title="α-Latch",
        description=["FIELD", "A 5 μm gap."],
        paragraph_numbers=["", "0001"],
        claims=["1. A latch.", "2. The latch of claim 1."],
        priority_date="1999-04-05",
        filing_date="2000-12-04",
        publication_date="2001-03-15",
        application_number="US20000700100",
        priority_numbers=["JP19990000123"],
        ipc=["E05C 3/12"],
        inventors=["Ada Example"],
    )
    assert read_bytes(PAP * 2) == ([patent] * 2, [])


@pytest.mark.parametrize("text", [ST32, ST32.replace("/>", ">")], ids=["XML", "SGML"])
def test_grants_of_2001(read_bytes, text):
    patent = Patent(
        "USD400001S",
        title="Latch",
        description=["FIG. 1 is a view."],
        claims=["The design for a latch,\nas shown."],
        priority_date="1998-07-07",
        filing_date="1999-01-06",
        publication_date="2001-01-02",
        application_number="US19990100100F",
        priority_numbers=["SE9801234"],
        assignees=["Example AB"],
        citations=[Citation("USD200100", True)],
    )
    assert read_bytes(text * 2) == ([patent] * 2, [])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "    \n"])
def test_aps_weekly_file(read_bytes, line_end):
    patent = Patent(
        "US3900001",
        title="Gate latch with a long title",
        abstract="A latch of Al2 O3 with a 5 μm gap, for 10^6 uses at 20° C.",
        description=["BACKGROUND", "Gates open."],
        claims=["1. A latch comprising:\na bar.", "2. The latch of claim I."],
        priority_date="1973-12",
        filing_date="1974-12-16",
        publication_date="1976-01-06",
        application_number="US19740500100",
        priority_numbers=["DE2300100"],
        ipc=["E05C 3/12"],
        inventors=["Ada B. Example"],
        citations=[Citation("USD200100"), Citation("GB1200100")],
    )
    assert read_bytes((LABEL + APS * 2).replace("\n", line_end)) == ([patent] * 2, [])


def test_aps_design_claim_and_claims_in_one_field(read_one):
    start = APS.partition("CLMS")[0]
    design = read_one(start.replace("03900001&", "D02400019") + "DCLM\nPAR  The design as shown.\n")
    assert (design.publication_number, design.claims) == ("USD240001", ["The design as shown."])
    run = "CLMS\nSTM  I claim:\nPAR  1. A latch.\nPAR  2. The latch of claim 1.\n"
    assert read_one(start + run).claims == ["1. A latch.", "2. The latch of claim 1."]


def test_aps_faults_are_named(read_bytes):
    patents, failures = read_bytes(APS.replace("WKU  03900001&\n", "") + APS + APS[:-8])
    assert [patent.claims[-1] for patent in patents] == [
        "2. The latch of claim I.",
        "2. The latch of c […]",
    ]
    assert "document 1: It has no publication number" in failures[0]
    assert "document 3: US3900001 is cut short" in failures[1]
    assert "cut short" in read_bytes(APS[:18])[1][0]
