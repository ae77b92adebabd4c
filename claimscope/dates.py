"""Dates as people write them, and what can be known when some are missing or partial.

Days are YYYYMMDD.
"""

import datetime
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from claimscope.errors import InputError
from claimscope.records import DateField, Patent

DateOrder = Literal["dmy", "mdy", "ymd"]

FIRST_DAY = 0
LAST_DAY = 9999_12_31
# Nothing is filed before its priority date or published before it is filed.
IN_ORDER: tuple[DateField, ...] = ("priority", "filing", "publication")

_FIRST_YEAR = 1600
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NO_DATE = re.compile(r"[0\W]*|n/?a|nan|nat|none|null|unknown")
_TIME_OF_DAY = re.compile(r"(?:t|,? +)\d{1,2}:\d\d.*")
_COMPACT = re.compile(r"(\d{4})(\d\d)?(\d\d)?(?:\.0)?")
_SHORT_PARTS = re.compile(r"(\d\d)\D(\d\d?)\D(\d\d?)")
_PARTS = re.compile(r"(\d+)(?:st|nd|rd|th)?|([a-z]+)")


class AmbiguousDateError(InputError):
    """The day and month could be either way round."""


@lru_cache(maxsize=1 << 14)
def parse_date(text: str, order: DateOrder | None = None) -> str | None:
    """An ISO date, partial if the day or month is absent or 00; None for a blank or the year 0."""
    readings = _readings(text)
    if order == "ymd" and (short := _SHORT_PARTS.fullmatch(text.strip())):
        readings = {order: date} if (date := _iso(*short.groups())) else {}
    if order in readings:
        return readings[order]
    dates = set(readings.values())
    if len(dates) > 1:
        raise AmbiguousDateError(
            f'The date "{text}" could be {" or ".join(sorted(map(str, dates)))}. Write it as '
            f"YYYY-MM-DD or, when reading a file, give --date-order {' or '.join(readings)}."
        )
    if not dates:
        raise InputError(f'"{text[:40]}" is not a date. Write it as YYYY-MM-DD.')
    return dates.pop()


def order_of(texts: Iterable[str]) -> DateOrder | None:
    """The one order in which all of a column's dates can be read, if there is just one."""
    orders: set[DateOrder] = {"dmy", "mdy", "ymd"}
    for text in set(texts):
        readings = _readings(text)
        if readings and len(readings) < 3:
            orders &= readings.keys()
    return orders.pop() if len(orders) == 1 else None


def _readings(text: str) -> dict[DateOrder, str | None]:
    """What the text means in each order that can read it. All orders read an unmistakable date."""
    text = _TIME_OF_DAY.sub("", text.strip()[:60].lower())
    date = None
    if not _NO_DATE.fullmatch(text):
        compact = _COMPACT.fullmatch(text)
        found = _PARTS.findall(text)
        numbers = list(compact.groups("0")) if compact else [n for n, _ in found if n]
        words = [word[:3] for _, word in found if word and word != "of"]
        if words:
            if len(words) > 1 or words[0] not in _MONTHS or len(numbers) not in (1, 2):
                return {}
            year, *day = numbers if len(numbers[0]) == 4 else numbers[::-1]
            if not day and len(year) != 4:
                return {}
            numbers = [year, str(_MONTHS.index(words[0]) + 1), *day]
        elif len(numbers) == 2 and 4 in map(len, numbers):
            numbers.sort(key=len, reverse=True)
        elif len(numbers) != 3:
            return {}
        elif len(numbers[0]) != 4:
            return _readings_by_order(*numbers)
        if numbers[0] not in ("0000", "0001", "9999") and not (date := _iso(*numbers)):
            return {}
    return {"dmy": date, "mdy": date, "ymd": date}


def _readings_by_order(first: str, second: str, third: str) -> dict[DateOrder, str | None]:
    readings: dict[DateOrder, str | None] = {
        "dmy": _iso(third, second, first),
        "mdy": _iso(third, first, second),
    }
    # A two-digit year comes last, unless it cannot.
    if not any(readings.values()):
        readings["ymd"] = _iso(first, second, third)
    return {order: date for order, date in readings.items() if date}


def _iso(year: str, month: str, day: str = "0") -> str | None:
    full_year = int(year)
    if len(year) == 2:
        full_year += 2000 if 2000 + full_year <= datetime.date.today().year else 1900
    try:
        date = datetime.date(full_year, int(month) or 1, int(day) or 1).isoformat()
    except (ValueError, OverflowError):
        return None
    if full_year < _FIRST_YEAR:
        return None
    return date[: 4 if not int(month) else 7 if not int(day) else 10]


@lru_cache(maxsize=1 << 16)
def days(date: str | None) -> tuple[int, int]:
    """The first and last day that a full, partial or missing ISO date can mean."""
    if not date:
        return FIRST_DAY, LAST_DAY
    digits = date.replace("-", "")
    return int(digits + "0101"[len(digits) - 4 :]), int(digits + "1231"[len(digits) - 4 :])


def date_of(patent: Patent, field: DateField) -> str | None:
    date: str | None = getattr(patent, f"{field}_date")
    return date


def bounds(patent: Patent, field: DateField) -> tuple[int, int]:
    """The earliest and latest day possible for the field. Its own date wins over the others."""
    first, last = days(date_of(patent, field))
    if first == last:
        return first, last
    place = IN_ORDER.index(field)
    floor = max((days(date_of(patent, f))[0] for f in IN_ORDER[:place]), default=first)
    ceiling = min((days(date_of(patent, f))[1] for f in IN_ORDER[place + 1 :]), default=last)
    earliest = floor if first < floor <= last else first
    return earliest, ceiling if earliest <= ceiling < last else last
