import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimscope.conditions import EVERYTHING, And, Keyword, Near, Not, Or, Text, Word
from claimscope.errors import InputError, LimitError
from claimscope.records import DateRange, Filters
from claimscope.search_api.boolean import parse_boolean
from claimscope.search_api.boolean_tokens import BooleanSyntaxError
from claimscope.search_api.filters import condition_of

ALL = ("title", "abstract", "claims", "description")


def words_of(query):
    return re.findall(r"Word\(pattern=.(.*?).\)", repr(parse_boolean(query)))


def test_precedence():
    a, b, c, d = map(Word, "abcd")
    assert parse_boolean("a OR b NEAR3 c NOT title:d") == Or(
        (Text(ALL, a), And((Text(ALL, Near(b, c, 3, False)), Not(Text(("title",), d)))))
    )


@pytest.mark.parametrize(
    "spellings",
    [
        ["a AND b", "a and b", "a b", "a && b", "(a)(b)", "a\n\tb"],
        ["a OR b", "a or b", "a|b", "a || b"],
        ["a NOT b", "a AND NOT b", "a andnot b", "a -b"],
        ["a ADJ b", "a adj1 b", '"a b"', "“a b”", "a-b", "a PRE/1 b"],
        ["a NEAR5 b", "a near/5 b", "a W/5 b"],
        ["title:a", "TI=a", "ti = (a)", "a.ti.", "(a).TI.", '"a".ttl.', "TTL/a"],
        ["ta:(a b)", "(a b).ti,ab.", "title,abstract:(a b)"],
        ["conn*", "conn$", "CONN**"],
        ['cpc:"A61B 8/06"', "cpc:A61B 8/06", "a61b8/06.cpc.", "CPC=(A61B 008/06)"],
        ["cpc:(A61B 8/06 OR A61B 8/12)", "cpc:A61B 8/06,A61B 8/12"],
        ["in:Müller", "in:Mu\u0308ller"],
        ["ipc:A61B8", "ipc:A61B8/*", "A61B8/$.ipc.", "ipc:A61B8/00/low", "ipc:A61B 8"],
        ["pd:2001", "pd=2001..2001", "@PD=2001", "published:[2001-01-01 TO 2001-12]"],
        ["pd>=2001", '@pd>="20010101"', "pd:2001..", "pd:[2001 TO *]"],
        ["pn:US6836899B1", 'pn:"US 6,836,899 B1"', "pn:US6,836,899B1", "US06836899 B1.pn."],
    ],
)
def test_spellings_mean_the_same(spellings):
    assert [parse_boolean(s) for s in spellings] == [parse_boolean(spellings[0])] * len(spellings)


def test_words_that_only_resemble_operators_are_words():
    query = 'nearly orbit android "with" in/out adjust NOT nothing'
    assert words_of(query) == [
        "nearly",
        "orbit",
        "android",
        "with",
        "in",
        "out",
        "adjust",
        "nothing",
    ]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("about ADJ 5 ADJ mm", "about 5 mm"),
        ('claim NEAR 5 OR a NEAR "5" b', "claim 5 a 5 b"),
        ("\"Na+\" 50% 5'-end o'brien", "na 50 5 end o brien"),
        ("Al/Ti w/o 3D G12D", "al ti w o 3d g12d"),
    ],
)
def test_words_that_only_resemble_other_tools_syntax_are_words(query, words):
    assert words_of(query) == words.split()


@pytest.mark.parametrize(
    ("marked", "advice"),
    [
        ("pump AND ‸", "missing at the end"),
        ("pump AND ‸OR valve", "missing before OR"),
        ("‸NEAR pump", "quotation marks"),
        ("a ‸(b OR (c d)", "never closed"),
        ("a (b)‸) c", "no opening one"),
        ("(‸)", "missing before"),
        ('a ‸"b c', "never closed"),
        ("a ‸titel:b", '"titel" is not a field'),
        ("a‸.xyz.", '"xyz" is not a field'),
        ("ti:a‸.ab.", "second field"),
        ("‸ti>a", "only dates"),
        ("‸ti,cpc:a", "only text fields"),
        ("a ‸same b", "SAME is not an operator"),
        ("a ‸NOT NEAR3 b", "NOT NEAR3 is not an operator"),
        ("(a AND b) ‸NEAR c", "outside it"),
        ("ti:a ‸ADJ b", "different fields"),
        ("a ‸NEAR0 b", "from 1 to 100"),
        ("a ‸ADJ101 b", "from 1 to 100"),
        ("a ‸*", "needs a letter"),
        ("a ‸%", "no letter or digit"),
        ('"a b"‸~5', "NEAR3"),
        ("pump ‸NEAR 5 valve", "joined to its operator"),
        ("pump ‸adj(2) (a OR b)", "joined to its operator"),
        ("pump ‸w/s valve", "not an operator"),
        ("pump ‸/5 valve", "not an operator"),
        ("pump ‸(3A) valve", "not an operator"),
        ("pump ‸and/or valve", "not an operator"),
        ("ti:‸connect+ AND shaft", "wildcards"),
        ("‸col#r", "wildcards"),
        ("ti:‸-pump", "NOT"),
        ("a ‸'heat sink'", "double quotation marks"),
        ("a ‸[b OR c]", "parentheses"),
        ("(a OR b)‸.ti,ab", "write a field"),
        ("‸pump/TI/AB", "write a field"),
        ('‸ti any "pump valve"', "write a field"),
        ("pd:‸2001 TO 2003", "write a range"),
        ("cpc:A61B8/06 OR ‸A61B8/12", "needs its field"),
        ("cpc:‸pump", "not a symbol of the CPC"),
        ("cpc:‸A61B8/0*", "whole main group"),
        ("pd<‸2001-13-01", "not a date"),
        ("pd:‸2005..2001", "Swap"),
        ("country:‸Germany", "country code"),
        ("(" * 30 + "‸(a" + ")" * 31, "nests"),
        ("a" + " ADJ100 a" * 9 + " ‸ADJ100 a", "Split it"),
    ],
)
def test_a_syntax_error_points_at_its_place(marked, advice):
    with pytest.raises(BooleanSyntaxError, match=advice) as caught:
        parse_boolean(marked.replace("‸", ""))
    place = marked.index("‸")
    first, shown, caret = str(caught.value).split("\n")
    assert caught.value.position == place
    assert f"character {place + 1}:" in first
    assert shown[caret.index("^") :][:3] == marked[place + 1 : place + 4]


@pytest.mark.parametrize("query", ["a " * 501, "a" * 20_001, "a$9 " * 51])
def test_size_is_limited(query):
    with pytest.raises(LimitError, match="Shorten"):
        parse_boolean(query)


PIECES = 'a B 7 é İ _ - ( ) " * ? $ $2 : = < . .. , / [ ] | & ti pd cpc pn .ti. OR NOT near2 adj'


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]) | st.text(max_size=2)))
def test_any_text_gives_plain_words_or_a_clear_error(pieces):
    with suppress(InputError):
        for word in words_of("".join(pieces)):
            assert word.replace("*", "").replace("?", "").isalnum()


def test_blank_filters_filter_nothing():
    assert condition_of(Filters(ipc=[""], assignees=[" "], boolean=" ")) == EVERYTHING


def test_filter_values_are_normalised():
    assert condition_of(Filters(cpc=["a61b8/06, h"], countries="uk pct")) == And(
        (Keyword("cpc", ("A61B 8/06", "H")), Keyword("country", ("GB", "WO")))
    )


@pytest.mark.parametrize(
    ("filters", "advice"),
    [
        (Filters(ipc=["600/437"]), "not a symbol of the IPC"),
        (Filters(countries=["USA1"]), "not a country code"),
        (Filters(kinds=["grant"]), "not a kind code"),
        (Filters(inventors=["--"]), "no letter or digit"),
        (Filters(assignees=["a"] * 101), "Give fewer"),
        (Filters(dates=[DateRange(start="03/04/2001")]), "YYYY-MM-DD"),
        (Filters(dates=[DateRange(end="null")]), "not a date"),
        (Filters(dates=[DateRange("grant", "2001")]), "not a date field"),
    ],
)
def test_a_filter_that_could_match_nothing_is_refused(filters, advice):
    with pytest.raises(InputError, match=advice):
        condition_of(filters)
