"""What can be known of a patent's dates when some are missing or partial. Days are YYYYMMDD."""

from claimscope.records import DateField, Patent

FIRST_DAY = 0
LAST_DAY = 9999_12_31
# Nothing is filed before its priority date or published before it is filed.
IN_ORDER: tuple[DateField, ...] = ("priority", "filing", "publication")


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
    place = IN_ORDER.index(field)
    floor = max((days(date_of(patent, f))[0] for f in IN_ORDER[:place]), default=first)
    ceiling = min((days(date_of(patent, f))[1] for f in IN_ORDER[place + 1 :]), default=last)
    earliest = floor if first < floor <= last else first
    return earliest, ceiling if earliest <= ceiling < last else last
