"""A chart laid out as tables of styled text, for each format to draw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from claimscope.records import Chart, Evidence, Hit
from claimscope.search_api.exports import wording
from claimscope.search_api.exports.wording import date_flag, is_gap, label, strength

Style = Literal["plain", "bold", "match", "faint", "flag"]
Shade = Literal["blank", "header", "gap", "fair", "strong"]
INKS: dict[Style, str] = {
    "plain": "1B2430",
    "bold": "1B2430",
    "match": "0B5A4C",
    "faint": "5A6472",
    "flag": "9A4A00",
}
FILLS: dict[Shade, str] = {
    "blank": "FFFFFF",
    "header": "E9EDF2",
    "gap": "FCF0EC",
    "fair": "EDF8F4",
    "strong": "CFEDE3",
}
STRONG = 0.8
NEAR_MISS = 0.1


class Run(NamedTuple):
    text: str
    style: Style = "plain"


class Cell(NamedTuple):
    runs: list[Run]
    shade: Shade = "blank"

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(frozen=True, slots=True)
class Table:
    """`widths` are in characters. The first row is the header."""

    title: str
    widths: list[int]
    rows: list[list[Cell]]


def cell(*runs: Run | str, shade: Shade = "blank") -> Cell:
    styled = (Run(run) if isinstance(run, str) else run for run in runs)
    return Cell([Run(wording.printable(text), style) for text, style in styled if text], shade)


def paged_tables(chart: Chart, across: int = 6) -> Iterator[Table]:
    """For paper: the matrix without quotes, then a two-column chart for each reference."""
    for first in range(0, max(len(chart.references), 1), across):
        hits = chart.references[first : first + across]
        yield matrix(chart, hits, "Overview, continued" if first else "Overview", quote_width=0)
    yield combinations(chart)
    yield references(chart)
    for hit in chart.references:
        title = wording.printable(f"{hit.publication_number}  {hit.title}".strip())
        yield matrix(chart, [hit], title, quote_width=90)
    yield search_log(chart)


def matrix(chart: Chart, hits: Sequence[Hit], title: str, quote_width: int) -> Table:
    """Elements down, references across. A `quote_width` of 0 leaves the quotes out."""
    rows = [[*_header("Element"), *map(_reference_header, hits)]]
    for place, element in enumerate(chart.elements):
        settings = wording.settings_of(element)
        note = Run(f" ({settings})" if settings else "", "faint")
        found = (_evidence(hit.evidence[place], quoted=quote_width > 0) for hit in hits)
        words = " ".join(element.text.split())
        rows.append([cell(Run(f"{label(place)}  ", "bold"), words, note), *found])
    return Table(title, [48, *[quote_width or 19] * len(hits)], rows)


def combinations(chart: Chart) -> Table:
    rows = [_header("References", "Elements with a lead", "Weakest element", "Gaps")]
    for names, combination, gaps in wording.combinations(chart):
        covered = f"{combination.covered} of {len(chart.elements)}"
        rows.append([cell(text) for text in (names, covered, strength(combination.weakest), gaps)])
    return Table("Combinations", [70, 22, 18, 28], rows)


def references(chart: Chart) -> Table:
    rows = [_header("Reference", "Title and assignee", "Priority", "Filed", "Published", "Dates")]
    for hit in chart.references:
        family = f"\nFamily: {', '.join(hit.family_members)}" if hit.family_members else ""
        dates = (hit.priority_date, hit.filing_date, hit.publication_date)
        status = Run(wording.STATUSES[hit.status], "flag" if date_flag(hit) else "plain")
        rows.append(
            [
                cell(Run(hit.publication_number, "bold"), Run(family, "faint")),
                cell(hit.title, Run("".join(f"\n{name}" for name in hit.assignees), "faint")),
                *(cell(date or "unknown") for date in dates),
                cell(status, Run(hit.note and f"\n{hit.note}", "faint")),
            ]
        )
    return Table("References", [22, 46, 13, 13, 13, 38], rows)


def search_log(chart: Chart) -> Table:
    rows = [[cell(Run(name, "bold")), cell(value)] for name, value in wording.search_log(chart)]
    return Table("Search log", [16, 120], [_header("Item", "Value"), *rows])


def _header(*names: str) -> list[Cell]:
    return [cell(Run(name, "bold"), shade="header") for name in names]


def _reference_header(hit: Hit) -> Cell:
    flag = date_flag(hit)
    return cell(
        Run(hit.publication_number, "bold"), Run(flag and f"\n{flag}", "flag"), shade="header"
    )


def _evidence(evidence: Evidence, quoted: bool) -> Cell:
    score, passage, gap = strength(evidence.score), evidence.passage, is_gap(evidence)
    runs = [Run(f"Gap ({score})" if gap else score, "bold")]
    if passage and gap and quoted and evidence.score >= NEAR_MISS:
        runs.append(Run(f"  nearest passage, {passage.place}\n{passage.text}", "faint"))
    elif passage and not gap:
        runs.append(Run(f"  {passage.place}" + "\n" * quoted, "faint"))
        runs.extend(_marked(passage.text, evidence.matches) if quoted else ())
    return cell(*runs, shade="gap" if gap else "strong" if evidence.score >= STRONG else "fair")


def _marked(text: str, matches: list[tuple[int, int]]) -> Iterator[Run]:
    done = 0
    for start, end in sorted(matches):
        yield Run(text[done:start])
        yield Run(text[max(start, done) : end], "match")
        done = max(done, end)
    yield Run(text[done:])
