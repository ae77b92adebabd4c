"""Hits on stdout, as a table, JSON, CSV or a TREC run."""

import csv
import sys
from collections.abc import Iterable, Iterator, Sequence

import typer

from claimscope.cli.json_output import print_json
from claimscope.records import Hit, QueryElement

Results = Iterable[tuple[str, list[Hit]]]
_HIT_COLUMNS = (
    *("rank", "publication_number", "score", "title"),
    *("priority_date", "filing_date", "publication_date", "status", "note"),
)


def write(
    results: Results, output_format: str, batch: bool, elements: Sequence[QueryElement] = ()
) -> None:
    """JSON is one list of hits, or for a batch a line a topic with `id` and `hits`."""
    if output_format == "csv":
        csv.writer(sys.stdout, lineterminator="\n").writerows(_rows(results, batch, elements))
        return
    for topic, hits in results:
        if output_format == "trec":
            from claimscope.search_api.topics import trec_lines

            sys.stdout.writelines(line + "\n" for line in trec_lines(topic, hits))
        elif output_format == "json":
            print_json({"id": topic, "hits": hits} if batch else hits)
        elif hits:
            from claimscope.cli.hit_text import hits_text

            typer.echo("\n".join([f"Topic {topic}"] * batch + list(hits_text(hits, elements))))


def _rows(
    results: Results, batch: bool, elements: Sequence[QueryElement]
) -> Iterator[list[object]]:
    """A row a hit. `chart --format csv` has a row for each quote."""
    from claimscope.cli.hit_text import labelled
    from claimscope.search_api.exports.to_csv import inert
    from claimscope.search_api.exports.wording import is_gap

    yield [*["topic"] * batch, *_HIT_COLUMNS, "assignees", "family_members", "elements_met", "gaps"]
    for topic, hits in results:
        for hit in hits:
            gaps = [name for name, cell in labelled(hit, elements) if is_gap(cell)]
            cells = [
                *[topic] * batch,
                *(getattr(hit, column) for column in _HIT_COLUMNS),
                *("; ".join(names) for names in (hit.assignees, hit.family_members)),
                len(hit.evidence) - len(gaps),
                " ".join(gaps),
            ]
            yield [inert(cell) if isinstance(cell, str) else cell for cell in cells]
