"""The fields of a printed front page, by their INID codes (WIPO ST.9) and their labels.

OCR loses codes and parts them from their values, so each field is also sought by its label.
"""

import re
import unicodedata
from contextlib import suppress
from typing import Any

from claimscope.dates import DateOrder, parse_date
from claimscope.errors import InputError
from claimscope.indexer.readers import front_page_prose as prose
from claimscope.indexer.readers.front_page_prose import CODE, field
from claimscope.numbers import canonical_number

_OFFICES = "US|EP|WO|JP|CN|KR|DE|GB|FR|CA|AU|IN|RU|ES|BR|TW|NZ"
_NUMBER = (
    rf"((?:{_OFFICES})[ -]?(?:D|RE|PP|H|S)? ?\d[\d ,/-]{{4,16}}\d"
    r"(?:[ -]?[ABCEPSUY][\dlI]?)?)(?!\w)"
)
_LABELLED_NUMBER = re.compile(
    rf"(?:\(1[01]\)[^\d(]{{0,50}}?"
    rf"|(?i:(?:pub\.|publication|patent) (?:no\.?|number):?)\s*){_NUMBER}"
)
_NUMBER_ALONE = re.compile(
    rf"^ *{_NUMBER}(?: +(\d{{4}}\.\d\d?\.\d\d?)| +PCT/\S+| - .*)? *$", re.MULTILINE
)
_OLD_US_NUMBER = re.compile(r"(?:Patent (?:Number|No\.):?|\[11\])\s*((?:Des\. |Re\. )?\d[\d,]{5,})")
_US_DATE = r"[A-Z][a-z]{2,8}\.? \d\d?[,.] ?\d{4}"
_DATE = (
    rf"(?<!\d)({_US_DATE}|\d\d? [A-Z][a-z]{{2,8}} \d{{4}}|\d\d?[./]\d\d?[./]\d{{4}}"
    r"|\d{4}[-./]\d\d?[-./]\d\d?)(?!\d)"
)
# The first label found counts: a grant also prints when its application was published.
_DATE_LABELS = {
    "publication_date": (
        r"date of patent|date of publication and mention|(?:^|[(\[])45[)\]]",
        r"pub\. date|(?:date of publication|publication date|published):?|(?:^|[(\[])43[)\]]",
    ),
    "filing_date": (r"(?:^|[(\[])22[)\]]", r"\bfiled:|date of filing|filing date"),
    "priority_date": (r"priority date|[(\[]32[)\]]",),
}
# On an international application the filing date follows the application's number.
_INTERNATIONAL_FILING = r"PCT/[A-Z]{2}\d{2,4}/\d{5,6}"
_PRIORITY_LINE = re.compile(
    rf"^(?:\(30\)[^\d\n]{{0,20}})? *{_DATE} +(?:\([A-Z]{{2}}\)|\[[A-Z]{{2}}\]|[A-Z]{{2}} )"
    rf"|\({_DATE}\) +[A-Z]{{2}} *$|filed on\s{_DATE}",
    re.MULTILINE,
)
_DATE_ALONE = re.compile(rf"^ *({_US_DATE}) *$", re.MULTILINE)
_CLASS = re.compile(r"\b([A-HY])([\dOGIl]{2})([A-Z]) ?(\d{1,4}) ?/ ?(\d{2,6})")
_OCR_DIGITS = str.maketrans("OGIl", "0611")
_APPLICATION = re.compile(
    r"(?i:appl\. no\.|application (?:number|no\.?)):?\s*(PCT/\S+|\d[\d/,.]{5,}\d)"
)
_EUROPEAN_CITATION = re.compile(r"\b[A-Z]{2}-[ABCU]\d?- ?[HS]?\d[\d /]*\d")
_US_CITATION = re.compile(r"(\d\d?,\d{3},\d{3}|20\d\d/\d{7}) ?([AB]\d?)? ?(\*)? +\d\d?/\d{4}")


def has_codes(page: str) -> bool:
    """Reference numerals in brackets open lines too, but not with a number and these codes."""
    codes = set(CODE.findall(page))
    return "54" in codes and len(codes & {"12", "19", "21", "22", "43", "45", "51", "57"}) >= 2


def front_page_fields(page: str, order: DateOrder | None) -> dict[str, Any]:
    page = unicodedata.normalize("NFKC", page)
    fields = _number_and_dates(page, order or "dmy")
    number = fields.get("publication_number", "")
    if number.startswith("WO") and not fields.get("filing_date"):
        fields["filing_date"] = _date_after(_INTERNATIONAL_FILING, page, "dmy")
    application = _APPLICATION.search(page)
    ipc = field(page, r"51|Int\.? ?C[lLI1]")
    fields |= {
        "title": prose.title(page, in_three_languages=bool(re.fullmatch(r"EP\d+B\d", number))),
        "abstract": prose.abstract(page),
        "assignees": prose.names(page, "73|Assignees?:") or prose.names(page, "71|Applicants?:"),
        "inventors": prose.names(page, "7[256]|Inventors?:"),
        "priority_date": _priority_date(page, fields),
        "application_number": application and application[1],
        "ipc": _classes(ipc) or _classes("\n".join(re.findall(r".*\(2006\.01\)", page))),
        "cpc": _classes(field(page, "52")),
        "citations": _citations(page),
    }
    return {name: value for name, value in fields.items() if value}


def labelled_fields(text: str, order: DateOrder | None) -> dict[str, Any]:
    """From short lines at the top of a text. Its sentences speak of other patents too."""
    top = [line.strip() for line in text[:2000].splitlines() if line.strip()][:15]
    lines = [line for line in top if len(line) < 70 and not re.search(r"(?: [a-z]+){3}|\.$", line)]
    fields = _number_and_dates("\n".join(lines), order)
    return {name: value for name, value in fields.items() if value}


def _number_and_dates(page: str, order: DateOrder | None) -> dict[str, Any]:
    fields: dict[str, Any] = {
        name: next(filter(None, (_date_after(label, page, order) for label in labels)), None)
        for name, labels in _DATE_LABELS.items()
    }
    alone = _NUMBER_ALONE.search(page)
    if alone and alone[2] and not fields["publication_date"]:
        fields["publication_date"] = _date(alone[2], order)
    if found := _LABELLED_NUMBER.search(page) or _OLD_US_NUMBER.search(page) or alone:
        with suppress(InputError):
            written = re.sub(r"(?<=[ABC])[lI]$", "1", found[1])
            fields["publication_number"] = canonical_number(written, "US")
    return fields


def _date_after(label: str, page: str, order: DateOrder | None) -> str | None:
    """The first date after the label, unless another field starts before it."""
    for found in re.finditer(label, page, re.IGNORECASE | re.MULTILINE):
        near = CODE.split(page[found.end() : found.end() + 90])[0]
        if date := re.search(_DATE, near):
            return _date(date[1], order)
    return None


def _date(text: str, order: DateOrder | None) -> str | None:
    try:
        return parse_date(text, order)
    except InputError as error:
        # A date that OCR has garbled is left out, but an ambiguous one is asked about.
        if type(error) is InputError:
            return None
        raise


def _priority_date(page: str, fields: dict[str, Any]) -> str | None:
    # The other publications that a US grant cites have dates too.
    page = re.sub(r"OTHER PUBLICATIONS(?:\n(?!\(\d\d\)).*)*", "", page)
    written = ["".join(groups) for groups in _PRIORITY_LINE.findall(page)]
    if "Foreign Application Priority" in page:
        written += _DATE_ALONE.findall(page)
    dates = [fields["priority_date"], *(_date(text, "dmy") for text in written)]
    latest = fields["filing_date"] or fields["publication_date"] or "9"
    return min((date for date in dates if date and date <= latest), default=None)


def _classes(text: str) -> list[str]:
    return [
        f"{section}{digits.translate(_OCR_DIGITS)}{subclass} {group}/{subgroup}"
        for section, digits, subclass, group, subgroup in _CLASS.findall(text)
    ]


def _citations(page: str) -> list[Any]:
    """A US grant stars what the examiner cited."""
    american = [
        {"publication_number": f"US {number} {kind}", "by_examiner": True if star else None}
        for number, kind, star in _US_CITATION.findall(page)
    ]
    return american + _EUROPEAN_CITATION.findall(field(page, "56"))
