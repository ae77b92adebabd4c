"""The `analyze` command."""

import os
from typing import Annotated, Literal

import typer

from claimscope.cli.indexing import ColumnMap, DateOrder, Encoder, read_options, write_each
from claimscope.cli.options import typed_text
from claimscope.errors import InputError


def analyze(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Files, archives or folders; - is stdin."),
    ] = None,
    text: Annotated[
        str | None, typer.Option("--text", metavar="CLAIM", help="One or more claims; - is stdin.")
    ] = None,
    compare: Annotated[
        tuple[str, str] | None,
        typer.Option("--compare", metavar="TERM TERM", help="Show why two terms match."),
    ] = None,
    output_format: Annotated[
        Literal["tree", "json", "conll", "bulk"], typer.Option("--format", case_sensitive=False)
    ] = "tree",
    vectors: Annotated[
        bool, typer.Option("--vectors", help="Add TDVs and embeddings to the JSON.")
    ] = False,
    encoder: Encoder = None,
    column_map: ColumnMap = None,
    date_order: DateOrder = None,
) -> None:
    """Show claims' elements, requirement levels, terms and novelty. Needs no index."""
    from claimscope.cli import analysis_formats

    if [bool(paths), text is not None, compare is not None].count(True) != 1:
        raise InputError("Give files to analyze, or --text CLAIM, or --compare TERM TERM.")
    if any(len(path.split()) > 5 and not os.path.exists(path) for path in paths or []):
        raise InputError('There is no such file. To analyze a claim, write --text "CLAIM".')
    if compare:
        analysis_formats.write_comparison(*compare, as_json=output_format == "json")
        return
    if vectors and output_format != "json":
        raise InputError("--vectors needs --format json.")
    printer = analysis_formats.Printer(output_format, vectors, encoder)
    if text is not None:
        printer.write_text(typed_text(text))
        return
    write_each(paths or [], read_options(column_map, date_order), printer.write_patent)
