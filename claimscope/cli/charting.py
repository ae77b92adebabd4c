"""The `chart` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import claimscope
from claimscope.cli.options import Location
from claimscope.cli.query_options import with_query
from claimscope.errors import InputError
from claimscope.records import Query


@with_query()
def chart(
    query: Query,
    location: Location,
    references: Annotated[
        list[str] | None,
        typer.Option(
            "--reference",
            "-r",
            metavar="NUMBER",
            help="A reference to chart. Repeatable. Default: the top hits.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "--output", "-o", metavar="FILE", help="Default: standard output."),
    ] = None,
    output_format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="xlsx, docx, html, csv, json or table. Default: the file's extension, or table.",
        ),
    ] = None,
) -> None:
    """Chart a claim's elements against references, with quotes and gaps."""
    from claimscope.search_api import exports
    from claimscope.search_api.queries import listed_numbers

    chosen = exports.format_named(output_format or (out.suffix or out.name if out else "table"))
    if chosen in ("xlsx", "docx") and not out and sys.stdout.isatty():
        raise InputError(f"A terminal cannot show {chosen}. Add --out chart.{chosen}")
    with claimscope.open(location) as index:
        found = index.chart(query, listed_numbers(references or []))
    content = exports.export(found, chosen)
    if out:
        out.write_bytes(content)
        size = f"{len(found.elements)} elements, {len(found.references)} references"
        print(f"Wrote {out}: {size}.", file=sys.stderr)
    else:
        sys.stdout.buffer.write(content)


def register(app: typer.Typer, train: typer.Typer, evaluate: typer.Typer) -> None:
    app.command()(chart)
