"""Commands that read files and look after an index."""

import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import claimscope
from claimscope.cli.json_output import print_json
from claimscope.cli.options import Location
from claimscope.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from claimscope.indexer.readers import ReadOptions
    from claimscope.records import IngestSummary, Patent, ReadFailure

Paths = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Files, archives or folders; - is stdin.")
]
ColumnMap = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="FIELD=COLUMN", help="A field's column in a table. Repeatable."),
]
DateOrder = Annotated[
    Literal["dmy", "mdy", "ymd"] | None,
    typer.Option("--date-order", case_sensitive=False, help="How to read dates like 03/04/2001."),
]
Encoder = Annotated[
    str | None,
    typer.Option("--encoder", metavar="MODEL", help="A sentence encoder's name or folder."),
]
Workers = Annotated[
    int | None,
    typer.Option("--workers", min=0, max=256, help="Worker processes. Default: one a core."),
]
Format = Annotated[Literal["text", "json"], typer.Option("--format", case_sensitive=False)]


def read_options(column_map: list[str] | None, date_order: DateOrder) -> "ReadOptions":
    from claimscope.indexer.readers import ReadOptions

    columns = {}
    for pair in column_map or []:
        field, _, column = (part.strip() for part in pair.partition("="))
        if not field or not column:
            raise InputError(f'Write --map "{pair}" as FIELD=COLUMN, such as title="Patent name".')
        columns[field.lower()] = column
    return ReadOptions(columns, date_order)


def read(paths: Paths, column_map: ColumnMap = None, date_order: DateOrder = None) -> None:
    """Print the records in files as JSON Lines, without enriching them."""
    write_each(paths, read_options(column_map, date_order), print_json)


def write_each(paths: list[str], options: "ReadOptions", write: Callable[["Patent"], None]) -> None:
    """Reports what cannot be read, goes on, and exits with a status that says so."""
    from claimscope.indexer import readers
    from claimscope.records import ReadFailure

    failed = False
    for item in readers.read(paths, options):
        if isinstance(item, ReadFailure):
            print(f"Failed: {item}", file=sys.stderr)
            failed = True
        else:
            write(item)
    raise typer.Exit(int(failed))


def index(
    paths: Paths,
    location: Location,
    column_map: ColumnMap = None,
    date_order: DateOrder = None,
    encoder: Encoder = None,
    workers: Workers = None,
) -> None:
    """Add patents to an index, or update those that it holds."""
    from claimscope.indexer import readers
    from claimscope.indexer.progress import InputSize

    size = InputSize()
    items = size.counting(readers.read(paths, read_options(column_map, date_order), size.bytes))
    ingest_and_report(location, items, size.total, encoder, workers)


def ingest_and_report(
    location: str,
    items: Iterable["Patent | ReadFailure"],
    total: Callable[[], float | None],
    encoder: str | None,
    workers: int | None,
) -> None:
    from claimscope.indexer.pipeline import ingest
    from claimscope.indexer.progress import Reporter
    from claimscope.stores import open_store

    with closing(open_store(location)) as store:
        try:
            summary = ingest(store, items, encoder, workers, Reporter(total))
        except KeyboardInterrupt:
            print("Stopped. What was committed is safe: run again to go on.", file=sys.stderr)
            raise typer.Exit(130) from None
    _print_summary(summary)
    raise typer.Exit(int(bool(summary.failures)))


def reindex(
    location: Location,
    to: Annotated[
        str | None, typer.Option("--to", metavar="LOCATION", help="Build a copy here instead.")
    ] = None,
    encoder: Encoder = None,
    no_encoder: Annotated[
        bool, typer.Option("--no-encoder", help="Return to the shipped encoder.")
    ] = False,
    workers: Workers = None,
) -> None:
    """Rebuild an index from its own records with today's models, and swap it in atomically."""
    from claimscope.indexer import reindex as rebuilding
    from claimscope.indexer.progress import Reporter
    from claimscope.stores import open_store

    if encoder and no_encoder:
        raise InputError("Give either --encoder or --no-encoder.")
    with closing(open_store(location)) as source, closing(open_store(to or location)) as target:
        total = source.count()
        report = Reporter(lambda: total, "Rebuilt")
        summary = rebuilding.reindex(source, target, "" if no_encoder else encoder, workers, report)
        print(f"Rebuilt {summary.added} patents in {target.location}.", file=sys.stderr)


def show(
    number: Annotated[str, typer.Argument(help="A publication number; the kind code is optional.")],
    location: Location,
    output_format: Format = "text",
) -> None:
    """Print a patent as the index holds it."""
    from claimscope.cli.patent_text import patent_text

    with closing(claimscope.open(location)) as opened:
        patent = opened.get(number)
    if output_format == "json":
        print_json(patent)
    else:
        print(patent_text(patent))


def stats(location: Location, output_format: Format = "text") -> None:
    """Print an index's size and the models that built it."""
    with closing(claimscope.open(location)) as opened:
        found = opened.stats()
    if output_format == "json":
        print_json(found)
        return
    print(f"Location: {found.location}\nPatents: {found.patents}")
    print(f"Size: {found.bytes / 1e6:.1f} MB\nFormat version: {found.format_version}")
    print(f"Fitted space: {'yes' if found.fitted_space else 'no'}\nModels:")
    for name, fingerprint in found.models.items():
        print(f"  {name}: {fingerprint}")


def delete(
    numbers: Annotated[list[str], typer.Argument(metavar="NUMBER...", help="Publication numbers.")],
    location: Location,
) -> None:
    """Remove patents from an index."""
    with closing(claimscope.open(location)) as opened:
        deleted = opened.delete(numbers)
    if not deleted:
        raise NotFoundError(
            "The index holds no such patent, so none was deleted. Check the number."
        )
    print(f"{deleted} deleted, of {len(numbers)} named.", file=sys.stderr)


def _print_summary(summary: "IngestSummary") -> None:
    print(
        f"{summary.added} added, {summary.updated} updated, {summary.unchanged} unchanged, "
        f"{len(summary.failures)} failed.",
        file=sys.stderr,
    )
    if summary.not_english:
        print(
            f"{summary.not_english} not in English: stored and searchable by their words, "
            "but not analysed.",
            file=sys.stderr,
        )


def register(app: typer.Typer, train: typer.Typer, evaluate: typer.Typer) -> None:
    for command in (read, index, show, stats, delete, reindex):
        app.command()(command)
