"""Publication numbers: one canonical spelling, and a key under which all spellings meet."""

import re
import unicodedata

from claimscope.errors import InputError

MAX_LENGTH = 200
_CANONICAL = re.compile(r"([A-Z]{2})([A-Z]{0,4}\d+(?:[A-Z]{2,5}\d{2,})?[A-Z]??)([A-Z]\d?)?")
# The commonest numbers, already canonical, skip all the rules.
_PLAIN = re.compile(r"(?:US(?:(?:D|RE)?[1-9]\d{0,7}|20\d{9})|EP\d{7})(?:[A-Z]\d?)?", re.ASCII)
_DIGITS_AND_KIND = re.compile(r"\d[\d /-]*+(?:[A-Z]\d?)?")
_GOOGLE_ADDRESS = re.compile(r"/PATENT/(\w+)")
_FILLER = re.compile(
    # Of the eras Heisei and Showa, only the initial is kept.
    r"\b(?:PATENT|PAT|PUBLICATION|PUB|APPLICATION|APPL?)\b(?:\W{1,3}NO\b)?"
    r"|EI(?<=HEI)(?:SEI)?|HO(?<=SHO)(?:WA)?"
)
_US_WITHOUT_COUNTRY = re.compile(r"(?:DES|RE|PP|D|H)\W{0,2}\d|\d{1,2},\d{3},\d{3}|20\d\d/0\d{6}")
_HAS_COUNTRY = re.compile(r"(?!RE|PP|DES|PI|MU)[A-Z]{2}")
_KIND_FIRST = re.compile(r"([A-Z]{2})\W{1,2}([ABCU]\d?)\W{1,3}([HS]?\d[\d\W]*)")
_YEAR_AND_SERIAL = re.compile(
    r"[A-Z]{2}\W*[HSP]?\W*((?:19|20)\d\d|\d{1,2})(?: ?[-/] ?| )(\d{1,7})(?:\W*[A-Z]\d?)?\W*"
)
_PREFIX_AND_DIGITS = re.compile(r"([A-Z]*)(\d+)")
_SEPARATORS = re.compile(r"[\s,./\-_()]+")
_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
# Other offices begin some numbers with a year such as 02, so their zeros are not padding.
_NEVER_ZERO_FIRST = frozenset(["AT", "BE", "CA", "CH", "DD", "DE", "FR", "RU", "SU"])


def canonical_number(text: str, country: str = "") -> str:
    """`US 6,836,899 B1` gives `US6836899B1`. `country` serves where the text names none."""
    if _PLAIN.fullmatch(text):
        return text
    written = _with_country_first(text, country) if len(text + country) <= MAX_LENGTH else ""
    match = _CANONICAL.fullmatch(_SEPARATORS.sub("", written)) if written.isascii() else None
    if not match or not _HAS_COUNTRY.match(match[0]):
        raise InputError(
            f'"{text[:60]}" is not a publication number. '
            "Write the country code first, as in US6836899B1 or EP 1 325 900."
        )
    office, serial, kind = match.groups("")
    if parts := _PREFIX_AND_DIGITS.fullmatch(serial):
        dated = _YEAR_AND_SERIAL.fullmatch(written)
        serial = _serial(office, parts[1], parts[2], kind, dated[1] if dated else "")
    return office + serial + kind


def split_number(canonical: str) -> tuple[str, str, str]:
    """Country, serial and kind; the kind is empty if the number has none."""
    match = _CANONICAL.fullmatch(canonical)
    if not match:
        return canonical[:2], canonical[2:], ""
    return match[1], match[2], match[3] or ""


def without_kind(canonical: str) -> str:
    """The key for look-ups and citations: `JP10000001A` and `JPH101A` both give `JPH101`."""
    country, serial, _ = split_number(canonical)
    if country == "EP" or not serial.isdigit():
        return country + serial
    if country == "JP" and len(serial) == 8 and (era := _era(serial[:2])):
        return f"JP{era}{serial[:2]}{int(serial[2:])}"
    if country == "KR" and len(serial) == 13:
        return country + serial[2:]
    return country + _unpadded(serial)


def four_digit_year(year: str) -> str:
    """For PCT numbers, which begin in 1978."""
    return year if len(year) == 4 else ("19" if year.zfill(2) >= "78" else "20") + year.zfill(2)


def era_year(year: int) -> int:
    """The Japanese year, Showa or Heisei, that numbers used before 2000."""
    return year - (1988 if year >= 1989 else 1925)


def _with_country_first(text: str, country: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_DASHES)
    text = text.upper()
    if country and _DIGITS_AND_KIND.fullmatch(text):
        return f"{country.strip().upper()} {text}"
    if address := _GOOGLE_ADDRESS.search(text):
        return address[1]
    text = _FILLER.sub("", text.replace("U.S.", "US ")).strip(" .")
    if not _HAS_COUNTRY.match(text):
        country = country.strip().upper() or ("US" if _US_WITHOUT_COUNTRY.match(text) else "")
        text = f"{country} {text}" if country else ""
    # European texts cite as EP-A-0 123 456.
    if match := _KIND_FIRST.fullmatch(text):
        return f"{match[1]} {match[3]} {match[2]}"
    return text


def _serial(office: str, prefix: str, digits: str, kind: str, year: str) -> str:
    """`year` is the start of `digits` that the text set apart with a slash or dash, if any."""
    if office == "US":
        if not prefix and digits.startswith("20") and (len(digits) == 10 or len(year) == 4):
            return digits[:4] + digits[4:].zfill(7)
        return ("D" if prefix == "DES" else prefix) + _unpadded(digits)
    if office == "JP":
        return _japanese_serial(prefix, digits, kind, year)
    if prefix:
        return prefix + digits
    if office == "EP":
        return _unpadded(digits).zfill(7)
    if office == "WO" and (year or 7 <= len(digits) <= 11):
        year = year or digits[: 4 if len(digits) > 8 and digits[:2] in ("19", "20") else 2]
        return four_digit_year(year) + _unpadded(digits[len(year) :]).zfill(6)
    if office == "KR" and len(year) == 4 and year >= "2000":
        return year + digits[4:].zfill(7)
    return _unpadded(digits) if office in _NEVER_ZERO_FIRST else digits


def _japanese_serial(prefix: str, digits: str, kind: str, year: str) -> str:
    # The JPO prints a P for patent before its numbers.
    prefix = "" if prefix == "P" else prefix
    if len(year) == 4 or (len(digits) == 9 and digits.startswith("20")):
        return prefix + digits[:4] + digits[4:].zfill(6)
    era = prefix or (year and _era(year))
    if era in ("H", "S") and len(digits) > len(year or "YY"):
        year = year or digits[:2]
        return era + year.zfill(2) + _unpadded(digits[len(year) :])
    # Seven digits are a grant's number, but in a laid-open application a year and a serial.
    if not prefix and kind == "A" and len(digits) == 7:
        return "0" + digits
    # No year had more examined publications than this, so the zero pads a grant's number.
    if kind.startswith("B") and len(digits) == 8 and digits[2:] > "125000":
        return prefix + _unpadded(digits)
    return prefix + digits


def _era(year: str) -> str:
    """Heisei years served until 2000, their 12th; the Showa years in numbers run from 22 to 64."""
    return "H" if 1 <= int(year) <= 12 else "S" if 22 <= int(year) <= 64 else ""


def _unpadded(digits: str) -> str:
    return digits.lstrip("0") or "0"
