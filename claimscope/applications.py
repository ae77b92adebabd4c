"""Application numbers, spelt so that a priority claim equals the application that it claims.

Offices write one application in many ways: `10/339,123`, `339123` and DOCDB's `33912303` are the
same filing of 2003. US, JP and KR numbers become country, year and serial, as in the EPO's epodoc
format (`US20030339123`); international ones `PCT/US2008/086543`; others lose their check digit.
"""

import re
import unicodedata

from claimscope.numbers import MAX_LENGTH, era_year, four_digit_year

_PCT = re.compile(r"PCT\W*([A-Z]{2})\W*(?>(\d{4}(?=\W+\d|\d{5})|\d\d))\W*0*(\d{1,6})(?!\d)")
_EPODOC_PCT = re.compile(r"WO\W*(\d{4})\W*([A-Z]{2})\W*0*(\d{1,6})(?!\d)")
_COUNTRY = re.compile(r"(?!PP|PA|PI|PQ|PR)[A-Z]{2}")
_KIND = re.compile(r"(?<=\d)[\s\-(]*([A-Z])\d?\)?$")
_CHECK_DIGIT = re.compile(r"(?<=\d{3})(?: ?[.\-][\dX]|\.\d\d\d-\d\d)$")
_US_SERIES_MARKS = {"60": "P", "61": "P", "62": "P", "63": "P", "64": "P", "29": "F"}
# From this year on, serials of two series overlap within a year.
_US_SERIES_NEEDED = "2011"


def application_number(text: str, country: str = "", date: str | None = None) -> str | None:
    """`date` is the application's own filing date (ISO). None if the text holds no number."""
    text = unicodedata.normalize("NFKC", text[:MAX_LENGTH]).upper().strip()
    if match := _PCT.search(text):
        return _international(match[1], match[2], match[3])
    if match := _EPODOC_PCT.match(text if text.startswith("WO") else country.upper() + text):
        return _international(match[2], match[1], match[3])
    country = country.strip().upper()
    if country == "WO" and (match := _PCT.match("PCT" + text.removeprefix("WO"))):
        return _international(match[1], match[2], match[3])
    if text.startswith(country) and (country or _COUNTRY.match(text)):
        country, text = text[:2], text[2:]
    text = _CHECK_DIGIT.sub("", text)
    kind = match[1] if (match := _KIND.search(text)) else ""
    text = _CHECK_DIGIT.sub("", _KIND.sub("", text))
    groups = re.findall(r"[0-9]+", text)
    digits = "".join(groups)
    if len(country) != 2 or not digits.strip("0"):
        return None
    if kind == "W" and len(digits) >= 7:
        split = 4 if len(digits) >= 9 else 2
        return _international(country, digits[:split], digits[split:])
    return country + _national(country, groups, kind, (date or "")[:4])


def _international(office: str, year: str, serial: str) -> str:
    return f"PCT/{office}{four_digit_year(year)}/{int(serial):06}"


def _national(country: str, groups: list[str], kind: str, year: str) -> str:
    digits = "".join(groups)
    if country == "US":
        return _american(groups, kind, year)
    if country == "EP":
        return digits[2:4] + digits[5:] if len(digits) == 11 else digits[:8].zfill(8)
    utility_model = "U" if kind == "U" else ""
    if country in ("JP", "KR") and (dated := _year_and_serial(groups, year)):
        return dated + utility_model
    if len(digits) == 11 and digits[:4] == year:
        # epodoc's year and serial.
        return (
            digits[2:4] + digits[6:]
            if country in ("FR", "GB", "SE")
            else _serial(digits[4:].lstrip("0"), year)
        )
    if country == "CN" and len(digits) in (9, 13):
        digits = digits[:-1]
    return _serial(digits, year) + utility_model


def _serial(digits: str, year: str) -> str:
    """A short serial comes round again every year."""
    return digits if len(digits) >= 7 else year + digits.zfill(7)


def _american(groups: list[str], kind: str, year: str) -> str:
    digits = "".join(groups)
    series = ""
    is_docdb = kind == "A" or (kind and len(digits) > 6)
    if len(digits) >= 11:
        year, series = digits[:4], digits[4:-6] if len(digits) == 12 else ""
    elif not year:
        return digits.zfill(8)
    elif len(groups) == 1 and is_docdb and digits.endswith(year[2:]) and year < _US_SERIES_NEEDED:
        # DOCDB: the serial, two digits of the year, and always a kind.
        digits = digits[:-2]
    elif len(groups) > 1 and len(groups[0]) <= 2 and len(digits) > 6:
        series = groups[0]
    else:
        series = digits[:-6]
    mark = kind if kind in ("P", "F") else _US_SERIES_MARKS.get(series, "")
    if year < _US_SERIES_NEEDED or not series:
        series = "0"
    return year + series + digits[-6:].zfill(6) + mark


def _year_and_serial(groups: list[str], year: str) -> str | None:
    digits = "".join(groups)
    if len(digits) == 13:
        # Korea puts the type of right first.
        digits = digits[2:]
        groups = [digits]
    if len(digits) >= 10 or (len(groups) > 1 and len(groups[0]) == 4):
        return digits[:4] + f"{int(digits[4:]):07}"
    if not year:
        return None
    if len(groups) > 1:
        return year + f"{int(groups[-1]):07}"
    if len(digits) == 8 and int(digits[:2]) == era_year(int(year)):
        digits = digits[2:]
    elif year < "2000" and len(digits) > 2 and digits.endswith(year[2:]):
        digits = digits[:-2]
    return year + f"{int(digits[-6:]):07}"
