"""Hits laid out for a terminal."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

import typer

from claimscope.dates import IN_ORDER
from claimscope.records import ClaimHit, Evidence, Hit, QueryElement
from claimscope.search_api.exports.wording import date_flag, is_gap, label, printable, strength

_DATE_NAMES = {"priority": "priority", "filing": "filed", "publication": "published"}


def labelled(hit: Hit, elements: Sequence[QueryElement]) -> Iterator[tuple[str, Evidence]]:
    """Given the query's edited `elements`, the rest keep their numbers when one is dropped."""
    places = [i for i, e in enumerate(elements) if e.searched] or range(len(hit.evidence))
    return zip(map(label, places), hit.evidence, strict=False)


def hits_text(hits: Sequence[Hit], elements: Sequence[QueryElement]) -> Iterator[str]:
    for name, cell in labelled(hits[0], elements):
        yield _wrapped(cell.element, f"{name:<4}")
    for hit in hits:
        yield "\n" + _heading(hit.rank, hit.publication_number, hit.score, hit.title)
        dates = ((_DATE_NAMES[field], getattr(hit, f"{field}_date")) for field in IN_ORDER)
        facts = [f"{name} {date}" for name, date in dates if date] + hit.assignees
        facts += [f"family: {', '.join(hit.family_members)}"] if hit.family_members else []
        if facts:
            yield _wrapped(" | ".join(facts), " " * 4)
        if date_flag(hit):
            yield typer.style(_wrapped(f"{date_flag(hit)}. {hit.note}", "  ! "), fg="yellow")
        yield from (_evidence(name, cell) for name, cell in labelled(hit, elements))


def claim_hits_text(hits: Sequence[ClaimHit]) -> Iterator[str]:
    for hit in hits:
        verdict = "every element met" if hit.all_elements_met else "has gaps"
        name = f"{hit.publication_number} " + (hit.note or f"claim {hit.claim} ({verdict})")
        yield _heading(hit.rank, name, hit.score, hit.title)
        for place, cell in enumerate(hit.evidence):
            yield _wrapped(cell.element, f"    {label(place):<4}")
            yield _evidence("", cell)
        yield ""


def _heading(rank: int, name: str, score: float, title: str) -> str:
    return typer.style(f"{rank:>2}. {name}  {score:.2f}  {_one_line(title)}", bold=True)


def _evidence(name: str, cell: Evidence) -> str:
    lead = f"    {name:<4}{strength(cell.score)} {'gap' if is_gap(cell) else 'met'}  "
    if cell.passage is None:
        return typer.style(lead.rstrip(), dim=True)
    where, text = cell.passage.place, cell.passage.text
    quote = _wrapped(text if text.startswith(f"{where} ") else f"{where}: {text}", lead)
    return typer.style(quote, dim=True) if is_gap(cell) else quote


def _wrapped(text: str, lead: str) -> str:
    width = max(shutil.get_terminal_size((120, 24)).columns, 60)
    return textwrap.fill(
        _one_line(text),
        width,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
    )


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
