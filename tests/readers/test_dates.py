import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscope.dates import AmbiguousDateError, order_of, parse_date
from claimscope.errors import InputError

UNMISTAKABLE = ["%Y-%m-%d", "%Y%m%d", "%Y/%m/%d", "%d %B %Y", "%b. %d, %Y", "%Y-%m-%dT10:00:00Z"]
DAYS = st.dates(datetime.date(1790, 1, 1), datetime.date(2099, 1, 1))


@given(DAYS, st.sampled_from(UNMISTAKABLE), st.sampled_from([None, "dmy", "mdy"]))
def test_unmistakable_spellings_need_no_order(day, form, order):
    assert parse_date(day.strftime(form), order) == day.isoformat()


@given(DAYS, st.sampled_from([("%d.%m.%Y", "dmy"), ("%m/%d/%Y", "mdy")]))
def test_a_date_is_never_silently_swapped(day, spelling):
    form, order = spelling
    assert parse_date(day.strftime(form), order) == day.isoformat()
    if day.day <= 12 and day.day != day.month:
        with pytest.raises(AmbiguousDateError, match="--date-order"):
            parse_date(day.strftime(form))
    else:
        assert parse_date(day.strftime(form)) == day.isoformat()


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("19940400", "1994-04"),
        ("1994-00-00", "1994"),
        ("April 1994", "1994-04"),
        ("00000000", None),
        ("0", None),
        (" ", None),
        ("9/24/14", "2014-09-24"),
        ("24-Sep-87", "1987-09-24"),
    ],
)
def test_partial_missing_and_short_dates(text, date):
    assert parse_date(text) == date


@pytest.mark.parametrize("text", ["2001-02-30", "soon", "13/13/2001", "123", "1" * 5000])
def test_impossible_date_is_refused(text):
    with pytest.raises(InputError, match="not a date"):
        parse_date(text)


def test_order_comes_from_the_whole_column():
    assert order_of(["4/2/15", "", "2015-01-01", "9/24/14"]) == "mdy"
    assert order_of(["4/2/15", "24/9/14"]) == "dmy"
    assert order_of(["4/2/15"]) is None
    assert order_of(["24/9/14", "9/24/14"]) is None
    assert parse_date("04-02-15", "ymd") == "2004-02-15"
