from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscope.errors import InputError
from claimscope.records import Patent, Query
from claimscope.search_api.cutoff import Cutoff
from claimscope.search_api.families import families
from tests.search.kettles import CLAIM, kettle, numbers


def dated(number, priority=None, filed=None, published=None, **fields):
    return kettle(
        number, priority_date=priority, filing_date=filed, publication_date=published, **fields
    )


@pytest.fixture(scope="module")
def index(indexed):
    own = {"claims": [CLAIM], "family_id": "1", "citations": ["XX10"]}
    return indexed(
        [
            dated("XX1B1", "2010-06-15", "2011-06-01", "2013-01-01", **own),
            dated("XX2A1", "2010-06-15", "2010-06-15", "2010-12-01", family_id="1"),
            dated("XX10A1", None, "2008-01-01", "2010-06-14"),
            dated("XX11A1", None, "2009-01-01", "2010-06-15"),
            dated("XX12A1", "2010-01-01", "2011-01-01", "2012-06-01"),
            dated("XX13A1", None, "2010-07-01", "2011-03-01"),
            dated("XX14A1", None, "2012-01-01", "2013-06-01"),
            dated("XX15A1"),
            dated("XX16A1", None, None, "2010"),
            dated("XX17A1", None, "2015-01-01"),
            dated("XX18A1", None, "2001-01-01"),
            dated("XX20B1", None, "2007-01-01", "2012-01-01", family_id="2"),
            dated("XX21A1", None, "2007-01-01", "2008-07-01", family_id="2"),
        ]
    )


def statuses(hits):
    return {hit.publication_number: hit.status for hit in hits}


@pytest.mark.parametrize("mode", ["hybrid", "element", "dense", "lexical"])
def test_before_is_strict_and_flags_what_stays_uncertain(index, mode):
    assert statuses(index.search(CLAIM, before="2010-06-15", mode=mode, k=50)) == {
        "XX10A1": "prior_art",
        "XX21A1": "prior_art",
        "XX15A1": "uncertain_date",
        "XX16A1": "uncertain_date",
        "XX18A1": "uncertain_date",
    }


def test_before_compares_the_chosen_field(index):
    found = statuses(index.search(CLAIM, before="2009-01-01", date_field="filing", k=50))
    assert found["XX10A1"] == found["XX18A1"] == "prior_art"
    assert not {"XX11A1", "XX12A1", "XX17A1"} & found.keys()


def test_a_patent_adds_flagged_later_art_and_hides_its_family(index):
    hits = index.search(patent="XX1", k=50)
    assert statuses(hits) == {
        "XX10A1": "prior_art",
        "XX11A1": "filed_earlier",
        "XX12A1": "filed_earlier",
        "XX13A1": "published_after_priority",
        "XX15A1": "uncertain_date",
        "XX16A1": "uncertain_date",
        "XX18A1": "uncertain_date",
        "XX21A1": "prior_art",
    }
    assert all(hit.note for hit in hits if hit.status != "prior_art")


def test_a_family_shows_the_member_that_was_published_in_time(index):
    (hit,) = [h for h in index.search(patent="XX1", k=50) if h.family_members]
    assert (hit.publication_number, hit.family_members) == ("XX21A1", ["XX20B1"])
    apart = statuses(index.search(patent="XX1", collapse_families=False, k=50))
    assert apart["XX20B1"] == "filed_earlier"


def test_cited_art_can_be_hidden(index):
    assert "XX10A1" not in numbers(index.search(patent="XX1", hide_cited=True, k=50))


def test_exclude_takes_a_number_with_or_without_its_kind(index):
    found = numbers(index.search(CLAIM, exclude=["xx 10", "XX11A1"], k=50))
    assert "XX12A1" in found
    assert not {"XX10A1", "XX11A1"} & set(found)


def test_a_chart_flags_a_named_reference_that_is_too_late(index):
    chart = index.chart(patent="XX1", references=["XX14", "XX10A1"])
    assert list(statuses(chart.references).items()) == [
        ("XX14A1", "after_cutoff"),
        ("XX10A1", "prior_art"),
    ]
    assert chart.log.cutoff == "2010-06-15"


@pytest.mark.parametrize("spelling", ["20100615", "15 June 2010", "15.06.2010", date(2010, 6, 15)])
def test_a_cutoff_may_be_spelt_in_other_ways(index, spelling):
    assert index.search(CLAIM, before=spelling) == index.search(CLAIM, before="2010-06-15")


@pytest.mark.parametrize(
    "settings", [{"before": "03/04/2010"}, {"before": "soon"}, {"befor": "2010"}]
)
def test_a_doubtful_cutoff_is_refused(index, settings):
    with pytest.raises(InputError):
        index.search(CLAIM, **settings)


@given(
    st.lists(st.dates(date(1999, 1, 1), date(2003, 1, 1)), min_size=3, max_size=3).map(sorted),
    st.lists(st.sampled_from([0, 4, 7, 10]), min_size=3, max_size=3),
    st.dates(date(1999, 1, 1), date(2003, 1, 1)),
    st.sampled_from([0, 1, 2]),
)
def test_hiding_parts_of_dates_never_passes_late_art_or_drops_early_art(true, kept, before, place):
    fields = ["priority", "filing", "publication"]
    known = {f"{f}_date": str(d)[:n] or None for f, d, n in zip(fields, true, kept, strict=True)}
    cutoff = Cutoff.of(Query(before=str(before), date_field=fields[place]), None)
    patent = Patent("XX1", **known)
    if true[place] < before:
        assert not cutoff.rules_out(patent)
    else:
        assert cutoff.status(patent)[0] != "prior_art"


def test_undated_late_art_comes_after_real_prior_art(indexed):
    late = [dated(f"XX{100 + n}A1", published="2024-01-01") for n in range(105)]
    early = kettle("XX2A1", ["a steel vessel"], publication_date="1990-01-01")
    hits = indexed([dated("XX1B1", filed="2000-01-01", claims=[CLAIM]), early, *late]).search(
        patent="XX1"
    )
    assert [hit.status for hit in hits] == ["prior_art", *["uncertain_date"] * 9]


def test_a_family_never_shows_a_member_without_the_text(indexed):
    thin = {
        "publication_number": "EP1000001A3",
        "title": "Kettle",
        "publication_date": "2002-01-01",
    }
    (hit,) = indexed([dated("EP1000001A1", filed="2000-01-01"), thin]).search(CLAIM, before="2005")
    assert (hit.publication_number, hit.status) == ("EP1000001A1", "uncertain_date")
    assert "EP1000001A3" in hit.note


def test_a_continuation_in_part_stays_apart_but_a_foreign_filing_collapses():
    parent = Patent("US5000001A", "Kettle", application_number="US1")
    child = Patent(
        "US5000002A", "Kettle with a timer", application_number="US2", priority_numbers=["US1"]
    )
    abroad = Patent(
        "EP1000001A1", "Water boiler", application_number="EP1", priority_numbers=["US1"]
    )
    assert families([parent, child]) == [[0], [1]]
    assert families([parent, abroad]) == [[0, 1]]


def test_exclusion_takes_kind_codes_as_look_up_does(indexed):
    index = indexed([kettle(number) for number in ("XX1", "XX2B1", "XX3A1", "XX3B1")])
    assert numbers(index.search(CLAIM, exclude=["XX1A", "XX2B", "XX3B1"])) == ["XX3A1"]
