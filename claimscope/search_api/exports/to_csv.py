"""A row for each element and reference. What holds for the whole chart is on the first row."""

import csv
import io
from collections.abc import Iterator

from claimscope.records import Chart, Evidence, Hit
from claimscope.search_api.exports import wording

COLUMNS = [
    *("label", "element", "reference", "strength", "finding", "place", "quote", "matched_terms"),
    *("title", "priority_date", "filing_date", "publication_date", "date_status", "date_note"),
    *("combinations", "search_log", "notice"),
]


def render(chart: Chart) -> bytes:
    file = io.StringIO()
    writer = csv.DictWriter(file, COLUMNS)
    writer.writeheader()
    once = _whole_chart(chart)
    for row in _rows(chart):
        writer.writerow({name: inert(value or "") for name, value in (row | once).items()})
        once = {}
    # Excel reads UTF-8 only after a byte order mark.
    return file.getvalue().encode("utf-8-sig")


def _rows(chart: Chart) -> Iterator[dict[str, str | None]]:
    for place, element in enumerate(chart.elements):
        found = [_found(hit, hit.evidence[place]) for hit in chart.references]
        for columns in found or [{}]:
            yield {"label": wording.label(place), "element": element.text} | columns


def _found(hit: Hit, evidence: Evidence) -> dict[str, str | None]:
    quote = evidence.passage.text if evidence.passage else ""
    return {
        "reference": hit.publication_number,
        "strength": wording.strength(evidence.score),
        "finding": "gap" if wording.is_gap(evidence) else "lead",
        "place": evidence.passage.place if evidence.passage else "",
        "quote": quote,
        "matched_terms": "; ".join(dict.fromkeys(quote[a:b] for a, b in evidence.matches)),
        "title": hit.title,
        "priority_date": hit.priority_date,
        "filing_date": hit.filing_date,
        "publication_date": hit.publication_date,
        "date_status": hit.status,
        "date_note": hit.note,
    }


def _whole_chart(chart: Chart) -> dict[str, str | None]:
    combinations = (
        f"{names}: weakest {wording.strength(combination.weakest)}, gaps {gaps}"
        for names, combination, gaps in wording.combinations(chart)
    )
    return {
        "combinations": "\n".join(combinations),
        "search_log": "\n".join(f"{name}: {value}" for name, value in wording.search_log(chart)),
        "notice": wording.NOTICE,
    }


def inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    text = wording.printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
