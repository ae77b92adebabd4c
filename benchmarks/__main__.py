"""Measures claimscope beside its peers, and writes docs/benchmarks.md."""

import argparse
import json
import os
from pathlib import Path

from benchmarks import enrichment, interfaces, searching
from benchmarks.page import write_page
from benchmarks.workspace import Row, Workspace

SECTIONS = {
    section.__name__: section
    for section in (
        *(enrichment.ingest, enrichment.transformer, enrichment.analysis, enrichment.scale),
        *(searching.search, searching.recall, searching.quality),
        *(interfaces.load, interfaces.new_words, interfaces.commands, interfaces.routes),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; default: all")
    parser.add_argument(
        "--data", type=Path, default=os.environ.get("CLAIMSCOPE_DATA", "../shared/data")
    )
    parser.add_argument("--work", type=Path, required=True, help="a folder for dumps and indices")
    parser.add_argument("--patents", type=int, default=50_000, help="the large index's size")
    parser.add_argument("--elasticsearch", metavar="URL")
    parser.add_argument("--spacy", metavar="PYTHON")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section {min(unknown)}")
    options.work.mkdir(parents=True, exist_ok=True)
    space = Workspace(
        options.data,
        options.work,
        options.patents,
        options.elasticsearch,
        options.spacy,
    )
    kept = {name: options.work / f"{name}.figures.json" for name in SECTIONS}
    for name in options.sections or SECTIONS:
        rows = []
        for row in SECTIONS[name](space):
            print(*row[:3], sep=" | ", flush=True)
            rows.append(row)
        kept[name].write_text(json.dumps(rows))
    saved = {name: json.loads(path.read_text()) for name, path in kept.items() if path.exists()}
    write_page({name: [Row(*row) for row in rows] for name, rows in saved.items()})


if __name__ == "__main__":
    main()
