"""What the office formats share: dates, numbers, priorities, citations and classes."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from string import ascii_uppercase, digits
from typing import NamedTuple

from claimscope.applications import application_number
from claimscope.classes import canonical_class
from claimscope.dates import parse_date
from claimscope.errors import InputError
from claimscope.indexer.readers.record import distinct
from claimscope.numbers import canonical_number, era_year
from claimscope.records import Citation

_KINDS = {letter + digit for letter in ascii_uppercase for digit in ("", *digits)}
# Codes from before 1978 that no country has taken since.
_OLD_COUNTRIES = {
    "DT": "DE",
    "JA": "JP",
    "UK": "GB",
    "SW": "SE",
    "OE": "AT",
    "DL": "DD",
    "SF": "FI",
}


class Reference(NamedTuple):
    """A publication or application, as the file writes it."""

    country: str = ""
    number: str = ""
    kind: str = ""
    date: str = ""


@lru_cache(maxsize=1 << 14)
def office_date(text: str) -> str | None:
    """As much of a YYYYMMDD date as is possible: 19990231 gives 1999-02."""
    for written in (text, text[:6], text[:4]) if len(text) == 8 else (text,):
        with suppress(InputError):
            return parse_date(written)
    return None


def publication_number(reference: Reference) -> str:
    country, number, kind, _ = reference
    if not number:
        raise InputError("It has no publication number. Download it again.")
    if kind not in _KINDS or number.endswith(kind):
        kind = ""
    if country == "US":
        plain = number.lstrip("0").replace("/0", "0")
        if plain.removeprefix("D").isdecimal():
            return canonical_number(f"US{plain}{kind}")
    return canonical_number(f"{number} {kind}", _OLD_COUNTRIES.get(country, country))


def own_application(reference: Reference) -> str | None:
    country, number, kind, date = reference
    country = _OLD_COUNTRIES.get(country, country)
    return application_number(f"{number} {kind}", country, office_date(date))


def priority_of(claimed: Iterable[Reference]) -> tuple[str | None, list[str]]:
    """The earliest date of the applications claimed, and their numbers."""
    claimed = list(claimed)
    dates = [date for reference in claimed if (date := office_date(reference.date))]
    return min(dates, default=None), distinct(map(own_application, claimed))


def citations_of(cited: Iterable[tuple[Reference, bool | None]]) -> list[Citation]:
    """Each publication once. A number too garbled to meet any publication is left out."""
    found: dict[str, bool | None] = {}
    for reference, by_examiner in cited:
        if reference.country in ("JP", "JA"):
            reference = _with_era_set_apart(reference)
        try:
            number = publication_number(reference)
        except InputError:
            continue
        found[number] = found.get(number) or by_examiner
    return list(map(Citation, found, found.values()))


def _with_era_set_apart(cited: Reference) -> Reference:
    """Only its date tells JP 2191674 of 1990, the second year of Heisei, from a grant's number."""
    year = cited.date[:4]
    if cited.number.isdecimal() and year.isdecimal() and "1947" <= year < "2000":
        number, era = cited.number.lstrip("0"), str(era_year(int(year)))
        if number.startswith(era) and len(era) < len(number) <= len(era) + 6:
            return cited._replace(number=f"{era}-{number[len(era) :]}")
    return cited


def classes_of(symbols: Iterable[str]) -> list[str]:
    return distinct(canonical_class(symbol, fixed_width=True) for symbol in symbols)


def full_name(*parts: str) -> str:
    return " ".join(filter(None, parts))
