"""WIPO ST.36 and its dialects: USPTO v4, DOCDB, OPS, MAREC and CLEF-IP."""

import re
from collections.abc import Iterator
from typing import Any

from claimscope.errors import InputError
from claimscope.indexer.readers.record import distinct, family_id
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
from claimscope.indexer.readers.xml_parsing import Element
from claimscope.indexer.readers.xml_text import (
    abstract_of,
    claims_of,
    in_english,
    numbered_in_text,
    paragraphs_of,
    text_of,
)
from claimscope.records import Patent

Fields = dict[str, list[Element]]

# Elements that only group a front page's fields.
_GROUPS = {"bibliographic-data", "us-bibliographic-data-grant", "us-bibliographic-data-application"}
_GROUPS |= {"wo-bibliographic-data", "technical-data", "international-convention-data"}
_GROUPS |= {"parties", "us-parties", "application-body"}
_USPTO = ("us-patent-grant", "us-patent-application")
_CLAIMED = (
    "parent-doc",
    "parent-pct-document",
    "us-provisional-application",
    "provisional-application",
)
_ID_PARTS = {"country": 0, "doc-number": 1, "kind": 2, "date": 3}
_CLASS_PARTS = ("section", "class", "subclass", "main-group", "subgroup")
_NAME_PARTS = ("first-name", "middle-name", "last-name", "orgname", "name")
_NAME_FORMATS = ("original", "intermediate", "docdba")
_RESIDENCE = re.compile(r"\[[A-Z]{2}\]$")
_NOT_LATIN = re.compile(r"[\u0370-\u1cff\u3040-\ud7ff]")
# DOCDB's phases and MAREC's sources; the rest are search and examination reports.
_NOT_EXAMINER = ("APP", "OPP", "FOP", "TPO", "115", "APL")


def patent(root: Element) -> Patent:
    if root.get("status") == "not found":
        raise InputError(f"OPS did not find {root.get('doc-number')}. Check the number.")
    fields = fields_of(root)
    abstract, description, claims = (
        in_english(fields.get(name, ()), root.get("lang", ""))
        for name in ("abstract", "description", "claims")
    )
    texts, numbers = paragraphs_of(description)
    if root.tag not in _USPTO:
        texts, numbers = numbered_in_text(texts, numbers)
    return Patent(
        abstract=abstract_of(abstract),
        description=texts,
        paragraph_numbers=numbers,
        claims=claims_of(claims, may_run_together=root.tag not in _USPTO),
        citations=citations_of(_cited(fields)),
        **bibliography(root, fields),
    )


def bibliography(root: Element, fields: Fields) -> dict[str, Any]:
    """The record's fields that the front page gives, citations aside."""
    published = _published(root, fields)
    filed = _reference(fields.get("application-reference", []))
    claimed = list(_claimed(fields))
    if root.tag in _USPTO:
        # The kind there is a publication's, not an application's.
        claimed = [reference._replace(kind="") for reference in claimed]
    priority_date, priority_numbers = priority_of(claimed)
    assignees, inventors = _parties(fields, root.tag in _USPTO)
    return {
        "publication_number": publication_number(published),
        "title": text_of(in_english(fields.get("invention-title", ()), root.get("lang", ""))),
        "priority_date": priority_date,
        "filing_date": office_date(filed.date),
        "publication_date": office_date(published.date),
        "family_id": family_id(root.get("family-id")),
        "application_number": own_application(filed),
        "priority_numbers": priority_numbers,
        "ipc": classes_of(_ipc(fields)),
        "cpc": classes_of(_cpc(fields)),
        "assignees": assignees,
        "inventors": inventors,
    }


def fields_of(root: Element) -> Fields:
    fields: Fields = {}
    groups = [root]
    while groups:
        for child in groups.pop():
            if (tag := child.tag) in _GROUPS:
                groups.append(child)
            else:
                fields.setdefault(tag, []).append(child)
    return fields


def _within(fields: Fields, names: tuple[str, ...], *tags: str) -> list[Element]:
    found: list[Element] = []
    for name in names:
        for field in fields.get(name, ()):
            found += field.iter(*tags)
    return found


def document_id(element: Element) -> Reference:
    parts = ["", "", "", ""]
    for child in element:
        if (tag := child.tag) in _ID_PARTS:
            parts[_ID_PARTS[tag]] = (child.text or "").strip()
    return Reference._make(parts)


def _reference(holders: list[Element]) -> Reference:
    """One reference from its spellings. DOCDB's has the country; epodoc's may have the date."""
    ids = [
        document_id(element)
        for holder in holders
        for element in list(holder.iterchildren("document-id")) or [holder]
    ]
    if len(ids) < 2:
        return ids[0] if ids else Reference()
    best = next((i for i in ids if i.country and i.number), None)
    # Without DOCDB's, the last is the office's own, which is how other formats give it.
    best = best or Reference(ids[0].number[:2], ids[-1].number)
    return best._replace(date=best.date or max(i.date for i in ids))


def _published(root: Element, fields: Fields) -> Reference:
    given = _reference(fields.get("publication-reference", []))
    get = root.get
    return Reference(
        given.country or get("country") or "",
        given.number or get("doc-number") or get("docnumber") or "",
        given.kind or get("kind") or "",
        given.date or get("date-publ") or get("date-published") or get("date") or "",
    )


def _claimed(fields: Fields) -> Iterator[Reference]:
    claims = _within(fields, ("priority-claims", "wo-priority-info"), "priority-claim")
    # DOCDB repeats each claim in other spellings.
    claims = [c for c in claims if c.get("data-format", "docdb") == "docdb"] or claims
    claims += _within(fields, ("us-related-documents", "related-documents"), *_CLAIMED)
    claims += fields.get("pct-or-regional-filing-data", ())
    return (_reference([claim]) for claim in claims)


def class_symbol(element: Element) -> str:
    """From its parts, from a child's text or from its own."""
    parts = {child.tag: child.text or "" for child in element}
    if "section" in parts:
        section, main, subclass, group, subgroup = (parts.get(p, "") for p in _CLASS_PARTS)
        return f"{section}{main}{subclass} {group}/{subgroup}".rstrip(" /")
    return parts.get("text") or parts.get("classification-symbol") or element.text or ""


def _ipc(fields: Fields) -> list[str]:
    tags = ("main-classification", "further-classification", "text")
    old = [text_of_field(e) for e in _within(fields, ("classification-ipc",), *tags)]
    # Reclassifying offices each mark a main symbol, so the file's order is the better guide.
    revised = _within(fields, ("classifications-ipcr",), "classification-ipcr")
    return old + list(map(class_symbol, revised))


def text_of_field(element: Element) -> str:
    """With its spaces, which in a fixed-width field carry meaning."""
    return "".join(element.itertext())


def _cpc(fields: Fields) -> list[str]:
    symbols = []
    for element in _within(fields, ("patent-classifications",), "patent-classification"):
        scheme = element.find("classification-scheme")
        if scheme is not None and scheme.get("scheme", "").startswith("CPC"):
            symbols.append(element)
    symbols.sort(key=lambda symbol: symbol.findtext("symbol-position") != "F")
    symbols += _within(fields, ("classifications-cpc",), "classification-cpc")
    return list(map(class_symbol, symbols))


def _parties(fields: Fields, is_uspto: bool) -> tuple[list[str], list[str]]:
    """Applicants stand in for assignees, except inventors who apply for themselves in the US."""
    applicants = _within(fields, ("applicants", "us-applicants"), "applicant", "us-applicant")
    inventors = _within(fields, ("inventors",), "inventor", "deceased-inventor")
    assignees = _within(fields, ("assignees",), "assignee")
    inventing = [party for party in applicants if party.get("app-type") == "applicant-inventor"]
    if not assignees:
        assignees = [party for party in applicants if party.get("app-type") != "applicant-inventor"]
        if is_uspto:
            assignees = [party for party in assignees if party.find(".//orgname") is not None]
    return _names(assignees), _names(inventing + inventors)


def _names(parties: list[Element]) -> list[str]:
    """The EPO lists each party in several formats; the fullest in Latin script is taken."""
    formats: dict[str | None, list[str]] = {}
    for party in parties:
        parts = {part.tag: text_of(part) for part in party.iter(*_NAME_PARTS)}
        name = full_name(*(parts[tag] for tag in _NAME_PARTS if tag in parts))
        name = _RESIDENCE.sub("", name).rstrip(", ")
        formats.setdefault(party.get("data-format") or party.get("format"), []).append(name)
    for preferred in _NAME_FORMATS:
        if preferred in formats and not _NOT_LATIN.search("".join(formats[preferred])):
            return distinct(formats[preferred])
    return distinct(next(iter(formats.values()), []))


def _cited(fields: Fields) -> Iterator[tuple[Reference, bool | None]]:
    for cited in _within(
        fields, ("us-references-cited", "references-cited", "citations"), "patcit"
    ):
        reference = _reference([cited])
        if not reference.number:
            reference = Reference(number=cited.get("dnum") or cited.get("ucid") or text_of(cited))
        yield reference, _by_examiner(cited)


def _by_examiner(cited: Element) -> bool | None:
    following = cited.getnext()
    if following is not None and (category := following.text or "").startswith("cited by"):
        return category.endswith("examiner")
    citation = cited.getparent()
    assert citation is not None
    if party := citation.get("cited-by"):
        return party == "examiner" if party != "unknown" else None
    phases = [source.get("name") for source in cited.iter("source")]
    phases = distinct([citation.get("cited-phase"), citation.get("srep-phase"), *phases])
    return any(phase.upper() not in _NOT_EXAMINER for phase in phases) if phases else None
