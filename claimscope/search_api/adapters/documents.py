"""A hit as a document, for retrieval frameworks."""

from dataclasses import asdict
from typing import Any

from claimscope.records import Hit
from claimscope.search_api.exports.wording import is_gap


def content(hit: Hit) -> str:
    """The passages that meet elements, or failing those the nearest one, with their places."""
    cells = [cell for cell in hit.evidence if not is_gap(cell)]
    cells = cells or sorted(hit.evidence, key=lambda cell: cell.score)[-1:]
    quotes = (f"{cell.passage.place}: {cell.passage.text}" for cell in cells if cell.passage)
    lines = [f"{hit.publication_number} {hit.title}".strip(), hit.note, *dict.fromkeys(quotes)]
    return "\n".join(filter(None, lines))


def metadata(hit: Hit) -> dict[str, Any]:
    evidence = [
        {"element": cell.element, "score": cell.score, "place": cell.passage and cell.passage.place}
        for cell in hit.evidence
    ]
    return asdict(hit) | {"evidence": evidence}
