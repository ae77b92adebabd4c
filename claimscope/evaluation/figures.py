"""What `claimscope evaluate` prints."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Figure:
    """One measure on one data set: ours, a simple baseline's and the paper's."""

    measure: str
    ours: float
    baseline: float | None = None
    published: float | None = None


def as_table(figures: Iterable[Figure]) -> str:
    """A Markdown table, which also reads well in a terminal."""

    def cell(value: float | None) -> str:
        return "-" if value is None else f"{value:.3f}"

    rows = [(f.measure, cell(f.ours), cell(f.baseline), cell(f.published)) for f in figures]
    rows.insert(0, ("Measure", "Ours", "Baseline", "Published"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [[text.ljust(width) for text, width in zip(row, widths, strict=True)] for row in rows]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
