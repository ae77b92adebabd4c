"""Formats that name fields by their ST.32 codes: USPTO grants of 2001-2004, EPO publications."""

from collections.abc import Iterator
from typing import Any

from claimscope.indexer.readers.record import distinct
from claimscope.indexer.readers.references import (
    Reference,
    citations_of,
    classes_of,
    full_name,
    office_date,
    own_application,
    priority_of,
    publication_number,
)
from claimscope.indexer.readers.st36 import class_symbol, document_id, text_of_field
from claimscope.indexer.readers.xml_parsing import Element
from claimscope.indexer.readers.xml_text import (
    abstract_of,
    claims_of,
    in_english,
    paragraphs_of,
    text_of,
)
from claimscope.records import Patent


def uspto_grant(root: Element) -> Patent:
    front = _front(root)
    claimed = [*_foreign_priorities(front)]
    for path in ("B600//PDOC/DOC", "B600/B680US/DOC", "B800/B860/B861/DOC"):
        claimed += (_us_document(document)._replace(kind="") for document in front.iterfind(path))
    cited = (
        (_us_document(document), citation.find(".//CITED-BY-EXAMINER") is not None)
        for citation in front.iterfind("B500/B560/B561")
        for document in citation.iterfind("PCIT/DOC")
    )
    return Patent(
        title=_text(front, "B500/B540"),
        abstract=abstract_of(root.find("SDOAB")),
        description=paragraphs_of(root.find("SDODE"))[0],
        claims=claims_of(root.find("SDOCL")),
        assignees=_us_names(front, "B700/B730/B731//NAM"),
        inventors=_us_names(front, "B700/B720/B721//NAM"),
        citations=citations_of(cited),
        **_numbers_dates_and_classes(root, "US", claimed),
    )


def epo_publication(root: Element) -> Patent:
    front = _front(root)
    claimed = [*_foreign_priorities(front)]
    for country, path in (("EP", "B600//pdoc"), ("WO", "B800/B860/B861")):
        claimed += (
            Reference(country, _text(filing, "dnum/anum"), "", _text(filing, "date"))
            for filing in front.iterfind(path)
        )
    for language in front.iterfind("B500/B540/B541"):
        if (title := language.getnext()) is not None:
            title.set("lang", text_of(language))
    original = root.get("lang") or ""
    texts, numbers = paragraphs_of(in_english(root.iterchildren("description"), original))
    claims = in_english(root.findall("claims") or root.findall("amended-claims"), original)
    return Patent(
        title=text_of(in_english(front.iterfind("B500/B540/B542"), original)),
        abstract=abstract_of(in_english(root.iterchildren("abstract"), original)),
        description=texts,
        paragraph_numbers=numbers,
        claims=claims_of(claims, may_run_together=True),
        assignees=_ep_names(front, "B700/B730/B731") or _ep_names(front, "B700/B710/B711"),
        inventors=_ep_names(front, "B700/B720/B721"),
        citations=citations_of(_ep_cited(root)),
        **_numbers_dates_and_classes(root, "EP", claimed),
    )


def _front(root: Element) -> Element:
    front = root.find("SDOBI")
    return root if front is None else front


def _text(element: Element, path: str) -> str:
    return text_of(element.find(path))


def _numbers_dates_and_classes(
    root: Element, country: str, claimed: list[Reference]
) -> dict[str, Any]:
    front = _front(root)
    published = Reference(
        root.get("country") or country,
        _text(front, "B100/B110") or root.get("doc-number") or "",
        _text(front, "B100/B130") or root.get("kind") or "",
    )
    filed = Reference(country, _text(front, "B200/B210"), "", _text(front, "B200/B220"))
    priority_date, priority_numbers = priority_of(claimed)
    old = (text_of_field(e) for e in front.iter("B511", "B512", "B513"))
    return {
        "publication_number": publication_number(published),
        "publication_date": office_date(_text(front, "B100/B140") or root.get("date-publ") or ""),
        "filing_date": office_date(filed.date),
        "application_number": own_application(filed),
        "priority_date": priority_date,
        "priority_numbers": priority_numbers,
        "ipc": classes_of([*old, *map(class_symbol, front.iter("classification-ipcr"))]),
        "cpc": classes_of(map(class_symbol, front.iter("classification-cpc"))),
    }


def _foreign_priorities(front: Element) -> Iterator[Reference]:
    """Each claim is a run of number (B310), date (B320) and country (B330)."""
    claim: dict[str, str] = {}
    for part in [*front.iter("B310", "B320", "B330"), None]:
        if claim and (part is None or part.tag in claim):
            yield Reference(claim.get("B330", ""), claim.get("B310", ""), "", claim.get("B320", ""))
            claim = {}
        if part is not None:
            claim[part.tag] = text_of(part)


def _us_document(document: Element) -> Reference:
    parts = {part.tag: text_of(part) for part in document}
    return Reference(
        parts.get("CTRY") or "US", *(parts.get(p, "") for p in ("DNUM", "KIND", "DATE"))
    )


def _us_names(front: Element, path: str) -> list[str]:
    return distinct(full_name(*map(text_of, name)) for name in front.iterfind(path))


def _ep_names(front: Element, path: str) -> list[str]:
    return distinct(full_name(_text(p, "fnm"), _text(p, "snm")) for p in front.iterfind(path))


def _ep_cited(root: Element) -> Iterator[tuple[Reference, bool | None]]:
    """The front page and search report give the examiner's, the reference list the applicant's."""
    for cited in root.iterfind("SDOBI/B500/B560/B561"):
        yield Reference(number=_text(cited, "text")), True
    for path, by_examiner in (
        ("search-report-data//srep-citations//patcit", True),
        ("ep-reference-list//patcit", False),
    ):
        for cited in root.iterfind(path):
            # The list also holds applications, which are no publications.
            if cited.get("dnum-type") != "L" and (ids := cited.findall("document-id")):
                reference = document_id(ids[0])
                if reference.kind != "W":
                    yield reference, by_examiner
