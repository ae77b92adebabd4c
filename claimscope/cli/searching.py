"""Commands that search an index."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

import claimscope
from claimscope.cli import analyzing
from claimscope.cli.options import Location
from claimscope.cli.query_options import with_query
from claimscope.errors import ClaimscopeError, InputError
from claimscope.records import Hit, Query

NO_HITS = "No patent matches. Loosen the date or the filters."


@with_query()
def search(
    query: Query,
    location: Location,
    topics: Annotated[
        Path | None,
        typer.Option("--topics", metavar="FILE", help="JSON Lines with id and text: a batch."),
    ] = None,
    output_format: Annotated[
        Literal["table", "json", "csv", "trec"] | None,
        typer.Option("--format", case_sensitive=False, help="Default: table, or trec for topics."),
    ] = None,
) -> None:
    """Find prior art for a claim, a text or an indexed patent."""
    from claimscope.cli import hit_formats

    chosen = output_format or ("trec" if topics else "table")
    query = replace(query, evidence=chosen != "trec")
    if topics and (query.text or query.patent):
        raise InputError("Give either --topics, a text or --patent.")
    if topics:
        failed: list[str] = []
        hit_formats.write(_batch(location, topics, query, failed), chosen, batch=True)
        raise typer.Exit(bool(failed))
    with claimscope.open(location) as index:
        hits = index.search(query)
    hit_formats.write([("1", hits)], chosen, batch=False, elements=query.elements)
    if not hits:
        print(NO_HITS, file=sys.stderr)


def _batch(
    location: str, path: Path, defaults: Query, failed: list[str]
) -> Iterator[tuple[str, list[Hit]]]:
    from claimscope.search_api.batches import search_batch
    from claimscope.search_api.topics import read_topics

    topics = read_topics(path, defaults)
    answers = search_batch(location, [topic.query for topic in topics])
    for topic, answer in zip(topics, answers, strict=True):
        if isinstance(answer, str):
            print(f"Failed: topic {topic.id}: {answer}", file=sys.stderr)
            failed.append(topic.id)
        else:
            yield topic.id, answer


# The elements are the patents' own, and one ranking applies.
@with_query(
    without=(
        *("patent", "claim", "element", "weight", "require", "drop"),
        *("mode", "hide_cited", "no_collapse"),
    )
)
def fto(
    query: Query,
    location: Location,
    output_format: Annotated[
        Literal["table", "json"], typer.Option("--format", case_sensitive=False)
    ] = "table",
) -> None:
    """Freedom to operate: rank the independent claims that a product description meets."""
    from claimscope.cli.hit_text import claim_hits_text
    from claimscope.cli.json_output import print_json

    with claimscope.open(location) as index:
        hits = index.freedom_to_operate(query)
    if output_format == "json":
        print_json(hits)
    elif hits:
        typer.echo("\n".join(claim_hits_text(hits)))
    notice = "These are leads to read. Legal status is not checked."
    print(notice if hits else NO_HITS, file=sys.stderr)


def demo() -> None:
    """Index a few fictional patents and search a claim, element by element."""
    import tempfile

    from claimscope.cli.hit_formats import write

    samples = Path(__file__).parent
    claim = (samples / "demo_claim.txt").read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder, claimscope.open(folder) as index:
        summary = index.add(samples / "demo_patents.jsonl")
        if summary.failures:
            raise ClaimscopeError(f"The installation is damaged: {summary.failures[0]}")
        print(
            f"Indexed {summary.added} fictional patents. The claim's elements:\n", file=sys.stderr
        )
        write([("1", index.search(claim, k=3))], "table", batch=False)
    print(
        "\nNow with your own patents:\n"
        "  claimscope index FILE... --index my-index\n"
        '  claimscope search "1. A claim ..." --index my-index',
        file=sys.stderr,
    )


def register(app: typer.Typer, train: typer.Typer, evaluate: typer.Typer) -> None:
    for command in (demo, analyzing.analyze, search, fto):
        app.command()(command)
