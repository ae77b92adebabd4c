import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscope.applications import application_number
from claimscope.classes import canonical_class, class_levels, classes_in
from claimscope.errors import InputError
from claimscope.numbers import canonical_number, split_number, without_kind

SPELLINGS = {
    "US6836899B1": ["us 6,836,899 b1", "US-06836899-B1", "US6836899 (B1)", "US-B1- 6 836 899"],
    "US6836899": ["6,836,899", "U.S. Pat. No. 6,836,899", "ＵＳ６８３６８９９"],
    "US20180356996A1": [
        "US-2018356996-A1",
        "US 2018/0356996 A1",
        "2018/0356996 A1",
        "US–2018–0356996–A1",
        "https://patents.google.com/patent/US20180356996A1/en?oq=x",
    ],
    "USD513425S1": ["USD0513425S1", "US D513,425 S1", "D0513425 S1", "Des. 513,425 S1"],
    "USRE6444": ["USRE06444", "Re. 6,444"],
    "USPP18398P2": ["PP018398 P2"],
    "USH1H": ["US-H0000001-H"],
    "EP0050353A1": ["EP50353A1", "EP 0 050 353 A1", "EP-A1-0 050 353", "EP--50353-A1"],
    "WO1996011850A1": ["WO 96/11850 A1", "WO9611850A1", "WO-A1-96/11850", "WO199611850A1"],
    "WO2003008444": ["WO03008444", "WO 03/8444", "WO/2003/008444"],
    "JPH0595816A": ["JP 5-95816 A", "JP H05-095816 A", "JP Hei 5-95816 A", "JP-A-5-95816"],
    "JPS6336171": ["JP 63-36171", "JP Sho 63-036171"],
    "JP2002076111A": ["JP P2002-76111 A", "JP200276111A"],
    "JP3523559B2": ["JP03523559B2"],
    "KR20060013391A": ["KR 2006-13391 A"],
    "DE393882": ["DE-0393882"],
}
UNCHANGED = "US4399703 US4399703A BR0206827B1 BRPI0507567A GB0123456D0 IN2001CN00559A JP10000001A"
UNCHANGED += " JPH07751A JPWO2010116824A1 KR0184706B1 SG11201407215PA TWI365828B USB326985I5"


@pytest.mark.parametrize(("number", "written"), [(n, w) for n in SPELLINGS for w in SPELLINGS[n]])
def test_spellings_give_one_number(number, written):
    assert canonical_number(written) == number


@pytest.mark.parametrize("number", [*SPELLINGS, *UNCHANGED.split()])
def test_canonical_number_passes_unchanged(number):
    assert canonical_number(number) == "".join(split_number(number)) == number


@pytest.mark.parametrize("text", ["", "a latch", "6836899", "US", "US12; US13", "US" + "1" * 999])
def test_other_text_is_refused(text):
    with pytest.raises(InputError, match="not a publication number"):
        canonical_number(text)


def test_country_serves_only_where_the_text_has_none():
    assert canonical_number("PI0507567 A", "BR") == "BRPI0507567A"
    assert canonical_number("EP1223083", "JP") == "EP1223083"


@pytest.mark.parametrize(
    ("cited", "published"),
    [
        ("JP05095816", "JPH0595816A"),
        ("JP-A- 5 095 816", "JPH0595816A"),
        ("JP56012102", "JPS5612102A"),
        ("KR 10-2006-0013391", "KR20060013391A"),
        ("EA36299", "EA036299B1"),
        ("US4399703", "US4399703A"),
    ],
)
def test_citation_meets_its_publication(cited, published):
    assert without_kind(canonical_number(cited)) == without_kind(published)


@given(
    st.sampled_from(["US", "EP", "WO", "JP", "JP H", "JP P", "KR", "DE", "USD", "IN"]),
    st.text("0123456789", min_size=1, max_size=13),
    st.sampled_from(["", "5-", "2004/", "10-"]),
    st.sampled_from(["", " A", " B2"]),
)
def test_canonical_number_is_a_fixed_point(prefix, digits, year, kind):
    number = canonical_number(f"{prefix} {year}{digits}{kind}")
    assert canonical_number(number) == number
    assert split_number(number)[2] == kind.strip()


@pytest.mark.parametrize(
    ("number", "country", "date", "spellings"),
    [
        ("US20030339123", "US", "2003-01-09", ["10339123", "10/339,123", "339123", "33912303 A"]),
        ("US20010331477P", "US", "2001-11-16", ["60/331,477", "331477 P", "33147701 P"]),
        ("US201514865040", "US", "2015-09-25", ["14865040", "201514865040", "14/865,040"]),
        ("JP19990097727", "JP", "1999-04-05", ["11-097727", "H11-97727", "9772799 A", "11097727"]),
        ("JP20160128835", "JP", "2016-06-29", ["2016-128835", "2016128835"]),
        ("KR20160012345", "KR", "2016-02-01", ["10-2016-0012345", "20160012345"]),
        ("EP02019432", "EP", "2002-08-30", ["02019432.0", "02019432 A", "EP20020019432"]),
        ("GB9811845", "GB", "1998-06-02", ["9811845.8", "9811845", "GB19980011845"]),
        ("FR0002012", "FR", "2000-02-18", ["00 02012", "FR20000002012"]),
        ("CN201510123456", "CN", "2015-03-20", ["201510123456.7", "2015 1 0123456"]),
        ("PCT/US1998/015763", "US", None, ["PCT/US98/15763", "9815763 W", "WO1998US15763"]),
        ("PCT/EP2024/063512", "WO", None, ["EP2024/063512", "EP2024063512", "PCTEP2024063512"]),
    ],
)
def test_priority_claim_meets_its_application(number, country, date, spellings):
    found = {application_number(text, country, date) for text in [number, *spellings]}
    assert found == {number}


def test_placeholder_is_no_application():
    assert application_number("000000", "US", "2001-01-01") is None


@pytest.mark.parametrize(
    "written",
    [
        *("A45F 5/04", "a45f5/04", "A45F  504", "A45F005/04", "A45F0005040000", "7A 45F 5/04 A"),
        *("A45F   5/    04            A I", "A45F 5/04 (2006.01)", "A45F-005/04"),
    ],
)
def test_class_spellings(written):
    assert canonical_class(written) == "A45F 5/04"


def test_fixed_width_is_told_from_a_main_group():
    assert canonical_class("C07C 249") == "C07C 249"
    assert canonical_class("H01L 21302", fixed_width=True) == "H01L 21/302"
    assert canonical_class("C07C24900", fixed_width=True) == "C07C 249/00"


@pytest.mark.parametrize("written", ["1402", "D0101", "14-02", "", "623001160"])
def test_locarno_and_national_classes_are_not_ipc(written):
    assert canonical_class(written, fixed_width=True) is None


def test_class_lists_and_levels():
    assert classes_in("A45F5/04 H01L21/00; g06f; A45F 5/04") == ["A45F 5/04", "H01L 21/00", "G06F"]
    assert class_levels("A45F 5/04") == ["A", "A45", "A45F", "A45F 5", "A45F 5/04"]
    assert class_levels("A45") == ["A", "A45"]


def test_an_overlong_country_cell_is_refused():
    with pytest.raises(InputError):
        canonical_number("0600102 A1", "EP" + "9" * 300)


@pytest.mark.parametrize("country", ["REP", "RE", "PP", "DES"])
def test_a_country_that_would_be_read_back_as_a_series_is_refused(country):
    with pytest.raises(InputError, match="country code"):
        canonical_number("0600102 A1", country)
