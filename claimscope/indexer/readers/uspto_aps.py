"""USPTO grants of 1976-2001 in APS text: a code in four columns, then its value."""

import re
from collections.abc import Iterator

from claimscope.errors import InputError
from claimscope.indexer.merge import CUT_MARK
from claimscope.indexer.readers.claim_sets import claims_in, live_claims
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
from claimscope.indexer.readers.source import ReadOptions, Result, Source
from claimscope.indexer.readers.splitting import records
from claimscope.indexer.readers.symbols import aps_symbol
from claimscope.records import Patent

Lines = list[tuple[str, str]]

_START = re.compile(rb"PATN(?<![^\r\n]PATN) {0,80}[\r\n]")
_CODE = re.compile(r"\n([A-Z][A-Z\d]{1,3})(?!\S)")
_DESCRIPTION = ("GOVT", "PARN", "BSUM", "DRWD", "DETD")
_GROUPS = {"PATN", "INVT", "ASSG", "PRIR", "REIS", "RLAP", "CLAS", "UREF", "FREF", "OREF", "LREP"}
_GROUPS |= {"PCTA", "ABST", "CLMS", "DCLM", *_DESCRIPTION}
_SYMBOL = re.compile(r"\.([A-Za-z]{2,12}|\+-|-\+|[\[\]])\.")
_EXPONENT = re.compile(r"\.sup\.(?<=\d\.sup\.)(?=[-+]?\d)")
_UNPRINTED = ("sub", "sup", "sbsb", "sbsp", "spsb", "spsp", "Iadd", "Iaddend")
_IMAGE_OR_RULE = re.compile(r"##[A-Z]{3}\d+##|____+")


def read_aps(source: Source, options: ReadOptions) -> Iterator[Result]:
    count = 0
    for record in records(source.chunks(), _START):
        # The tape's label comes before the first patent.
        if (
            record is not None
            and not record.startswith(b"PATN")
            and record.strip().count(b"\n") < 5
        ):
            continue
        count += 1
        if record is None:
            yield source.too_large(f"document {count}")
            continue
        try:
            yield from _read(source, f"document {count}", record.decode(errors="replace"))
        except InputError as error:
            yield source.failure(f"document {count}", error)


def _read(source: Source, position: str, text: str) -> Iterator[Result]:
    # Nothing marks a patent's end, but its claims come last and end with a full stop.
    claimed = "CLMS" in text or "DCLM" in text
    is_cut = not text.endswith(("\n", "\r")) and not (claimed and text.rstrip().endswith("."))
    is_cut |= not claimed and "\nDETD" in text and "\nNCL " in text
    patent = _patent(_groups(f"{text} {CUT_MARK}" if is_cut else text))
    yield patent
    if is_cut:
        cause = f"{patent.publication_number} is cut short; what could be read is kept. "
        yield source.failure(position, cause + "Download it again.")


def _groups(text: str) -> list[tuple[str, Lines]]:
    parts = _CODE.split("\n" + text.replace("\r\n", "\n").replace("\r", "\n"))
    groups: list[tuple[str, Lines]] = [("", [])]
    for code, value in zip(parts[1::2], parts[2::2], strict=True):
        if code in _GROUPS:
            groups.append((code, []))
        else:
            groups[-1][1].append((code, value))
    return groups


def _patent(groups: list[tuple[str, Lines]]) -> Patent:
    def lines(*names: str) -> Lines:
        return [line for name, group in groups if name in names for line in group]

    def entries(name: str) -> list[dict[str, str]]:
        return [{c: v.strip() for c, v in group} for found, group in groups if found == name]

    front = (entries("PATN") or [{}])[0]
    # The last character of these two numbers is a check digit.
    number, serial = front.get("WKU", "")[:8], front.get("APN", "")[:6]
    if front.get("WKU", "").endswith(CUT_MARK):
        raise InputError("The document is cut short before its number ends. Download it again.")
    series = "29" if front.get("SRC") == "D" else front.get("SRC", "")
    filed = Reference("US", f"{series}/{serial}" if serial else "", "", front.get("APD", ""))
    claimed = [_reference(e, "APN", "APD") for n in ("PRIR", "RLAP", "REIS") for e in entries(n)]
    for pct in entries("PCTA"):
        # Of its filing, national-stage and 102(e) dates, the first is the earliest.
        dates = [pct[code] for code in ("PD1", "PD2", "PD3") if office_date(pct.get(code, ""))]
        claimed.append(Reference("WO", pct.get("PCN", ""), "", min(dates, default="")))
    priority_date, priority_numbers = priority_of(claimed)
    cited = entries("UREF") + entries("FREF")
    return Patent(
        publication_number=publication_number(Reference("US", number)),
        title=_plain(front.get("TTL", "")),
        abstract="\n".join(_paragraphs(lines("ABST"))),
        description=_paragraphs(lines(*_DESCRIPTION)),
        claims=_claims(lines("CLMS", "DCLM")),
        priority_date=priority_date,
        filing_date=office_date(filed.date),
        publication_date=office_date(front.get("ISD", "")),
        application_number=own_application(filed),
        priority_numbers=priority_numbers,
        ipc=classes_of(value for code, value in lines("CLAS") if code == "ICL"),
        assignees=distinct(map(_name, entries("ASSG"))),
        inventors=distinct(map(_name, entries("INVT"))),
        citations=citations_of((_reference(entry, "PNO", "ISD"), None) for entry in cited),
    )


def _reference(entry: dict[str, str], number: str, date: str) -> Reference:
    """A country has a third character: DEX, GB2."""
    return Reference(entry.get("CNT", "US")[:2], entry.get(number, ""), "", entry.get(date, ""))


def _name(entry: dict[str, str]) -> str:
    family, _, given = _plain(entry.get("NAM", "")).partition("; ")
    return full_name(given, family)


def _paragraphs(lines: Lines) -> list[str]:
    texts = (
        "\n".join(filter(None, map(_plain, value.splitlines()))) if code == "TBL" else _plain(value)
        for code, value in lines
    )
    return list(filter(None, texts))


def _claims(lines: Lines) -> list[str]:
    claims: list[tuple[str, Lines]] = [("", [])]
    for code, value in lines:
        if code == "NUM":
            claims.append((value.strip(" .\n"), []))
        else:
            claims[-1][1].append((code, value))
    (_, opening), *numbered = ((label, "\n".join(_paragraphs(body))) for label, body in claims)
    if numbered and numbered[0][0] == "1":
        return live_claims(numbered)
    # The first claim, or all of them, may have been keyed in with "What is claimed is:".
    return live_claims([*(c for c in claims_in(opening) if not c[1].endswith(":")), *numbered])


def _plain(value: str) -> str:
    if "##" in value or "____" in value:
        value = _IMAGE_OR_RULE.sub(" ", value)
    return " ".join(_SYMBOL.sub(_symbol, _EXPONENT.sub("^", value)).split())


def _symbol(match: re.Match[str]) -> str:
    return "" if match[1] in _UNPRINTED else aps_symbol(match[1]) or match[0]
