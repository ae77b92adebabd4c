"""Commands for an Elasticsearch cluster that people already have."""

import json
import sys
from contextlib import closing
from typing import Annotated

import typer

from claimscope.cli import indexing


def mappings(
    alias: Annotated[
        str, typer.Option("--alias", help="The name that searches will use.")
    ] = "patents",
    template: Annotated[
        str | None,
        typer.Option(
            "--template", metavar="PATTERN", help="Print an index template for these index names."
        ),
    ] = None,
    shards: Annotated[int | None, typer.Option("--shards", min=1, help="Primary shards.")] = None,
    encoder: indexing.Encoder = None,
) -> None:
    """Print the settings and mappings of a patent index, for the create-index API."""
    from claimscope.analyzers.enrich import Enricher
    from claimscope.indexer.pipeline import metadata_of
    from claimscope.stores.elastic.address import checked_name
    from claimscope.stores.elastic.indices import definition

    body = definition(metadata_of(encoder, Enricher(encoder)), shards)
    if template:
        body = {"index_patterns": [template], "template": body}
    else:
        body = {"aliases": {checked_name(alias): {"is_write_index": True}}} | body
    print(json.dumps(body, indent=2))


def enrich(
    source: Annotated[
        str, typer.Argument(metavar="URL", help="Your index: http(s)://host:port/index-name.")
    ],
    location: Annotated[
        str | None,
        typer.Option(
            "--index",
            envvar="CLAIMSCOPE_INDEX",
            metavar="LOCATION",
            help="Where to write. Default: URL-enriched.",
        ),
    ] = None,
    field_map: Annotated[
        list[str] | None,
        typer.Option(
            "--map", metavar="FIELD=PATH", help="Where your documents have a field. Repeatable."
        ),
    ] = None,
    date_order: indexing.DateOrder = None,
    encoder: indexing.Encoder = None,
    workers: indexing.Workers = None,
) -> None:
    """Write an enriched copy of an existing index. Run it again to resume or to catch up."""
    from claimscope.indexer.enrich_existing import ExistingIndex

    fields = indexing.read_options(field_map, date_order).column_map
    with closing(ExistingIndex(source, fields, date_order)) as existing:
        total = existing.count()
        if location is None:
            location = f"{source.rstrip('/')}-enriched"
            print(f"Writing to {existing.location}-enriched.", file=sys.stderr)
        indexing.ingest_and_report(location, existing, lambda: total, encoder, workers)


def register(app: typer.Typer, train: typer.Typer, evaluate: typer.Typer) -> None:
    for command in (mappings, enrich):
        app.command()(command)
