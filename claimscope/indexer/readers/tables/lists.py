"""Claims, names, classes, citations and priorities, as each vendor writes them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from claimscope.errors import InputError
from claimscope.indexer.readers.claim_sets import claims_in, live_claims
from claimscope.indexer.readers.record import LIST_SEPARATOR, cited_documents
from claimscope.indexer.readers.references import Reference
from claimscope.indexer.readers.tables.values import Item, cell_text, in_english, items
from claimscope.numbers import canonical_number
from claimscope.records import Citation

_RESIDENCE = re.compile(r"\s(?:\[[A-Z]{2}\]|\(\d{4}-\d\d-\d\d\))$")
_LEGAL_FORMS = (
    r"inc|incorporated|ltd|ltda|limited|l\.?l\.?c|l\.?l?\.?p|co|corp|s\.?\s?[al]|s\.?a\.?[su]|s\.?p\.?a"
    r"|s\.?r\.?l|[bn]\.?v|gmbh|ag|a/s|plc|jr|sr|ii|iii|iv|ph\.?d|m\.?d"
)
_COMMA_BETWEEN_NAMES = re.compile(rf", (?!(?:{_LEGAL_FORMS})\b)", re.IGNORECASE)
# HUPD drops the slash. Where its place is uncertain, only the subclass is known.
_NO_SLASH = re.compile(r"([A-HY]\d\d[A-Z])(?:(\d)(\d\d)|([1-9]\d)(00)|\d{4,12})")
_DATED = re.compile(r"(.*\d.*?)[\s,(]+((?:1[89]|20)\d\d-?[01]\d-?[0-3]\d)\)?")
_BY_EXAMINER = re.compile(r"examiner|\b(?:sea|exa|isr|sup|prs|ch2)\b", re.IGNORECASE)
_BY_ANOTHER = re.compile(r"applicant|other|third|\b(?:app|opp|tpo)\b", re.IGNORECASE)


def claims(cell: Any) -> list[str]:
    found: list[tuple[str, str]] = []
    for member in in_english(cell):
        # Lens has a set of claims for each language.
        inner = member.get("claims") if isinstance(member, dict) else None
        found += map(_claim, inner if isinstance(inner, list) else [member])
    if len(found) == 1 and not found[0][0]:
        found = claims_in(found[0][1])
    return live_claims(found)


def _claim(member: Any) -> tuple[str, str]:
    if not isinstance(member, dict):
        return "", cell_text(member)
    item = Item(member)
    number = item.text("claimnumber", "claimno", "number")
    return number, item.text("claimtext", "text", "claim", "claims")


def names(cell: Any, commas_part_names: bool) -> list[str]:
    found = []
    for member in items(cell):
        if isinstance(member, dict):
            found.append(_name(Item(member)))
        elif commas_part_names:
            found += _COMMA_BETWEEN_NAMES.split(cell_text(member))
        else:
            found += LIST_SEPARATOR.split(cell_text(member))
    return [_RESIDENCE.sub("", name.strip()).strip() for name in found]


def _name(item: Item) -> str:
    whole = item.inner("extractedname").text("value") or item.text("name")
    given, family = (item.text_ending(f"name{part}", f"{part}name") for part in ("first", "last"))
    return whole or item.text_ending("organization") or f"{given} {family}"


def classes(cell: Any) -> list[str]:
    members = [Item(member) if isinstance(member, dict) else member for member in items(cell)]
    members.sort(key=lambda member: not (isinstance(member, Item) and _is_main(member)))
    written = (_class(m) if isinstance(m, Item) else cell_text(m) for m in members)
    return [_with_slash(text) for text in written]


def _is_main(item: Item) -> bool:
    mark = item.text("first", "classificationsymbolposition", "symbolposition")
    return mark.lower() in ("true", "f")


def _class(item: Item) -> str:
    if symbol := item.text("code", "symbol", "cpcgroupid", "cpcgroup", "cpcsubclass"):
        return symbol
    subclass = item.text("section") + item.text("ipcclass").zfill(2) + item.text("subclass")
    group = item.text("maingroup")
    return f"{subclass} {group}/{item.text('subgroup') or '00'}" if group else subclass


def _with_slash(text: str) -> str:
    match = _NO_SLASH.fullmatch(text)
    if not match or len(text) == 14:
        return text
    group, subgroup = match[2] or match[4], match[3] or match[5]
    return f"{match[1]} {group}/{subgroup}" if group else match[1]


def citations(cell: Any, by_examiner: bool | None) -> Iterator[Citation]:
    for member in items(cell):
        if isinstance(member, dict):
            # Articles and books are cited in the same lists.
            with suppress(InputError):
                yield _citation(Item(member), by_examiner)
        else:
            cited = cited_documents(cell_text(member))
            yield from (Citation(one.publication_number, by_examiner) for one in cited)


def _citation(item: Item, by_examiner: bool | None) -> Citation:
    document = item.inner("patcit").inner("documentid")
    if american := item.text("citationpatentid", "citationdocumentnumber"):
        number, country = american, "US"
    elif document.cells:
        number = f"{document.text('docnumber')} {document.text('kind')}"
        country = document.text("jurisdiction")
    else:
        number = item.text("publicationnumber", "citationapplicationid")
        country = item.text("citationcountry")
    category = item.text("citedphase", "citationcategory", "category", "byexaminer").lower()
    if _BY_EXAMINER.search(category) or category == "true":
        by_examiner = True
    elif _BY_ANOTHER.search(category) or category == "false":
        by_examiner = False
    return Citation(canonical_number(number, country), by_examiner)


def priorities(cell: Any) -> Iterator[Reference]:
    for member in items(cell):
        if isinstance(member, dict):
            item = Item(member)
            number = item.text("applicationnumber", "docnumber", "foreignapplicationid")
            country = item.text("jurisdiction", "foreigncountryfiled")
            yield Reference(country, number, item.text("kind"), item.text("filingdate", "date"))
            continue
        for text in LIST_SEPARATOR.split(cell_text(member)):
            dated = _DATED.fullmatch(text.strip()) if len(text) < 80 else None
            yield Reference(number=dated[1], date=dated[2]) if dated else Reference(number=text)
