"""Writes the figures page and its plot."""

import os
import platform
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import psutil

from benchmarks.workspace import Row

_HERE = Path(__file__).parent
_DOCS = _HERE.parent / "docs"
_BY_INPUT_SIZE = ("commands", "routes")


def write_page(results: Mapping[str, list[Row]]) -> None:
    targets = [row for name, rows in results.items() if name not in _BY_INPUT_SIZE for row in rows]
    sized = [row for name in _BY_INPUT_SIZE for row in results.get(name, [])]
    verdicts = {True: "yes", False: "**no**", None: ""}
    page = (
        (_HERE / "page.md")
        .read_text("utf-8")
        .format(
            machine=_machine(),
            targets=_table(
                ("Work", "claimscope", "Peer", "Gain", "Target", "Met"),
                (
                    (
                        r.work,
                        r.ours,
                        r.peer,
                        f"{r.gain:.1f}x" if r.gain else "",
                        r.target,
                        verdicts[r.met],
                    )
                    for r in targets
                ),
            ),
            interfaces=_table(("Work", "Small", "Large"), (row[:3] for row in sized)),
        )
    )
    (_DOCS / "benchmarks.md").write_text(page, "utf-8")
    _plot([row for row in targets if row.gain], _DOCS / "benchmarks.png")


def _machine() -> str:
    names = (
        line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line
    )
    processor = next(names, "").partition(": ")[2] or platform.machine()
    memory = psutil.virtual_memory().total / 2**30
    python = platform.python_version()
    return f"{os.cpu_count()} cores of {processor}, {memory:.0f} GiB, Python {python}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _plot(rows: Sequence[Row], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((9, 1 + 0.6 * len(rows)), layout="constrained")
    axes = figure.subplots()
    names = [f"{row.work}\nagainst {row.peer.partition(':')[0]}".replace("`", "") for row in rows]
    colours = ["#1f6f8b" if row.met else "#b5533c" for row in rows]
    axes.bar_label(axes.barh(names, [row.gain or 0 for row in rows], color=colours), fmt=" %.1fx")
    axes.axvline(1, color="grey", linewidth=1)
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.set_xlabel("Times faster than the peer (red: target missed)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)
