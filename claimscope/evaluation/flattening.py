"""Writes a structured patent as the plain text that a converter, a scanner or a paste leaves."""

import random
import re
import textwrap
from dataclasses import dataclass

from claimscope.analyzers.sections.headings import section_headed
from claimscope.records import Patent

LAYOUTS = ("paragraphs", "pages", "run-on")
_ABSTRACT_HEADINGS = ("ABSTRACT", "Abstract", "ABSTRACT OF THE DISCLOSURE", "Abstract:")
_CLAIM_HEADINGS = (
    *("CLAIMS", "Claims", "What is claimed is:", "We claim:", "I claim:", "WHAT IS CLAIMED IS:"),
    *("The invention claimed is:", "CLAIMS\nWhat is claimed is:", "Claims (20)"),
)
_ORDERS = (
    *[("abstract", "description", "claims")] * 4,
    ("abstract", "claims", "description"),
    ("description", "claims", "abstract"),
)
# Marks where a block ends. It is taken out again once the text is laid out.
_MARK = "\x01"
_NUMBERED_HEADING = re.compile(r"\W*\w\W+(?:field|description|background|technical)\b.{0,60}", re.I)

Block = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Flattened:
    """`sections[i]` runs from `starts[i]` to the next start."""

    text: str
    starts: list[int]
    sections: list[str]


def is_heading(paragraph: str) -> bool:
    short_label = len(paragraph) < 80 and not paragraph.endswith((".", ";", ",", ":"))
    return short_label or paragraph.isupper() or bool(_NUMBERED_HEADING.fullmatch(paragraph))


def blocks(patent: Patent, headings: bool, rng: random.Random) -> list[Block]:
    """The patent's sections and texts in one of the usual orders."""
    paragraphs = [p for p in patent.description if not section_headed(p)]
    if not headings:
        paragraphs = [p for p in paragraphs if not is_heading(p)]
    if rng.random() < 0.3:
        numbers = iter(range(1, len(paragraphs) + 1))
        paragraphs = [p if is_heading(p) else f"[{next(numbers):04}] {p}" for p in paragraphs]
    parts = {
        "abstract": [("abstract", patent.abstract)] if patent.abstract else [],
        "description": [("description", paragraph) for paragraph in paragraphs],
        "claims": [("claims", claim) for claim in patent.claims],
    }
    if headings:
        for section, heading in (
            ("abstract", ("abstract_heading", rng.choice(_ABSTRACT_HEADINGS))),
            ("claims", ("claims_heading", rng.choice(_CLAIM_HEADINGS))),
            ("description", ("description", rng.choice(("Description", "DESCRIPTION", "", "")))),
        ):
            if parts[section] and heading[1]:
                parts[section].insert(0, heading)
    title = patent.title.upper() if rng.random() < 0.4 else patent.title
    front = [("title", title)] if title else []
    return front + [block for section in rng.choice(_ORDERS) for block in parts[section]]


def flatten(parts: list[Block], layout: str, rng: random.Random) -> Flattened:
    texts = [text.replace(_MARK, "").strip() + _MARK for _, text in parts]
    if layout == "pages":
        marked = _paged(texts, rng)
    elif layout == "run-on":
        marked = " ".join(" ".join(texts).split())
    else:
        marked = rng.choice(("\n", "\n\n")).join(texts)
    starts = [0]
    for piece in marked.split(_MARK)[:-2]:
        starts.append(starts[-1] + len(piece))
    return Flattened(marked.replace(_MARK, ""), starts, [section for section, _ in parts])


def _paged(texts: list[str], rng: random.Random) -> str:
    """Hard line breaks, a running header, page numbers and mostly line numbers too."""
    width, height = rng.randint(55, 100), rng.randint(28, 65)
    spaced, numbered = rng.random() < 0.5, rng.random() < 0.7
    indent = rng.choice(("", "", "     "))
    lines = []
    for text in texts:
        for part in text.split("\n"):
            lines += textwrap.wrap(part, width, initial_indent=indent, break_on_hyphens=False)
        lines += [""] * spaced
    header = rng.choice(("WO 01/23456 PCT/US00/12345", "US 6,123,456 B1", "Docket No. 4471-B"))
    pages = []
    for first in range(0, len(lines), height):
        body = [
            f"{number if numbered and line and number % 5 == 0 else '':<3}{line}"
            for number, line in enumerate(lines[first : first + height], 1)
        ]
        pages.append("\n".join([header, "", *body, "", f"- {first // height + 1} -", ""]))
    return rng.choice(("\f", "\n")).join(pages)
