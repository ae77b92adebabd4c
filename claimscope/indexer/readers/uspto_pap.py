"""USPTO applications of 2001-2004 (DTD pap-v15 and pap-v16)."""

from collections.abc import Iterator

from claimscope.errors import InputError
from claimscope.indexer.readers.record import distinct
from claimscope.indexer.readers.references import (
    Reference,
    classes_of,
    full_name,
    office_date,
    own_application,
    priority_of,
    publication_number,
)
from claimscope.indexer.readers.xml_parsing import Element
from claimscope.indexer.readers.xml_text import abstract_of, claims_of, paragraphs_of, text_of
from claimscope.records import Patent

_CLAIMED = (
    "continuity-data//parent/document-id",
    "continuity-data//non-provisional-of-provisional/document-id",
    "foreign-priority-data",
    ".//pct-application",
)
_NAME_PARTS = ("given-name", "middle-name", "family-name")


def application(root: Element) -> Patent:
    front = root.find("subdoc-bibliographic-information")
    if front is None:
        raise InputError("It has no bibliographic data. Download it again.")
    published = _reference(front.find("document-id"))
    filed = _reference(front.find("domestic-filing-data"))
    claimed = (_reference(element) for path in _CLAIMED for element in front.iterfind(path))
    priority_date, priority_numbers = priority_of(claimed)
    for printed in root.iterfind(".//paragraph/number"):
        if (paragraph := printed.getparent()) is not None:
            paragraph.set("num", text_of(printed).strip("[]."))
            printed.text = ""
    texts, numbers = paragraphs_of(root.find("subdoc-description"))
    kind = text_of(front.find("document-id/kind-code"))
    return Patent(
        publication_number=publication_number(published._replace(kind=kind)),
        title=text_of(front.find("technical-information/title-of-invention")),
        abstract=abstract_of(root.find("subdoc-abstract")),
        description=texts,
        paragraph_numbers=numbers,
        claims=claims_of(root.find("subdoc-claims")),
        priority_date=priority_date,
        filing_date=office_date(filed.date),
        publication_date=office_date(published.date),
        application_number=own_application(filed),
        priority_numbers=priority_numbers,
        ipc=classes_of(element.text or "" for element in front.iter("ipc")),
        assignees=distinct(_names(front, "assignee")),
        inventors=distinct(_names(front, "first-named-inventor", "inventor")),
    )


def _reference(element: Element | None) -> Reference:
    def first(*tags: str) -> str:
        return "" if element is None else text_of(next(element.iter(*tags), None))

    date = first("document-date", "filing-date")
    return Reference(first("country-code") or "US", first("doc-number"), "", date)


def _names(front: Element, *tags: str) -> Iterator[str]:
    for party in front.iter(*tags):
        person = full_name(*(text_of(party.find(f"name/{part}")) for part in _NAME_PARTS))
        yield text_of(party.find("organization-name")) or person
