"""What every format says about a chart."""

import json
import math
from collections.abc import Iterator
from dataclasses import asdict

from claimscope.records import Chart, Combination, Evidence, Hit, Query, QueryElement, Status
from claimscope.search_api.limits import DISCLOSED

TITLE = "Claim chart"
NOTICE = (
    "These are leads for a person to read, not findings of anticipation or obviousness. "
    "Strength, from 0 to 1, estimates how well the quoted passage meets the element. "
    f"Below {DISCLOSED} is a gap: no good passage was found, though the reference may have one."
)
STATUSES: dict[Status | None, str] = {
    None: "Dates not checked",
    "prior_art": "Before the cut-off",
    "uncertain_date": "Date uncertain",
    "published_after_priority": "Published after priority",
    "filed_earlier": "Filed earlier, published later",
    "after_cutoff": "Not prior art by date",
}
_UNWRITABLE = {
    **{code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n"},
    **dict.fromkeys([*range(0x7F, 0xA0), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF], 0xFFFD),
    **dict.fromkeys(map(ord, "\r\v\f\x85"), ord(" ")),
}


def printable(text: str) -> str:
    """Swaps each character that XML forbids or a terminal obeys for one that shows."""
    return text.translate(_UNWRITABLE)


def is_gap(evidence: Evidence) -> bool:
    return evidence.score < DISCLOSED


def strength(score: float) -> str:
    # Rounded down, so that a gap never shows as the threshold itself.
    return f"{math.floor(round(score * 100, 9)) / 100:.2f}"


def date_flag(hit: Hit) -> str:
    return "" if hit.status in (None, "prior_art") else STATUSES[hit.status]


def label(position: int) -> str:
    return f"E{position + 1}"


def settings_of(element: QueryElement) -> str:
    weight = f"weight {element.weight:.3g}" if element.weight != 1 else ""
    return ", ".join(filter(None, ["required" * element.required, weight]))


def combinations(chart: Chart) -> Iterator[tuple[str, Combination, str]]:
    """Each with its references named, date flags included, and the elements that it lacks."""
    hits = {hit.publication_number: hit for hit in chart.references}
    for combination in (*chart.singles, *chart.pairs, *chart.triples):
        members = [hits[number] for number in combination.references]
        names = (
            hit.publication_number + (f" ({date_flag(hit).lower()})" if date_flag(hit) else "")
            for hit in members
        )
        rows = zip(*(hit.evidence for hit in members), strict=True)
        gaps = (label(place) for place, row in enumerate(rows) if all(map(is_gap, row)))
        yield " + ".join(names), combination, ", ".join(gaps) or "none"


def search_log(chart: Chart) -> list[tuple[str, str]]:
    log = chart.log
    query, defaults = asdict(log.query), asdict(Query())
    filters = {name: value for name, value in query.pop("filters").items() if value}
    text, patent, elements = query.pop("text"), query.pop("patent"), query.pop("elements")
    options = {name: value for name, value in query.items() if value != defaults[name]}
    cutoff = f"{log.query.date_field} date before {log.cutoff}" if log.cutoff else "none"
    return [
        ("Query", text or patent or "the elements of this chart"),
        ("Elements", "given by the searcher" if elements else "found by analysis"),
        ("Cut-off", cutoff),
        ("Filters", _listed(filters) or "none"),
        ("Options", _listed({"mode": log.query.mode} | options)),
        ("Searched at", log.searched_at),
        ("Index", f"{log.index} ({log.patents:,} patents)"),
        ("Models", _listed(dict(log.models))),
        ("Program", f"claimscope {log.version}"),
    ]


def _listed(values: dict[str, object]) -> str:
    return "; ".join(
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in values.items()
    )
