"""The options that describe a query, shared by `search`, `chart` and `fto`."""

import functools
import inspect
import json
import re
from collections.abc import Callable, Collection
from typing import Annotated, Any

import typer

from claimscope.cli.options import typed_text
from claimscope.errors import InputError
from claimscope.records import DateField, DateRange, Mode, Query


def _many(name: str, metavar: str, purpose: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{purpose} Repeatable.")


Words = list[str] | None
Command = Callable[..., None]


def _query(
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="A claim or free text; - is stdin.")
    ] = None,
    patent: Annotated[
        str | None,
        typer.Option("--patent", metavar="NUMBER", help="An indexed patent to find art against."),
    ] = None,
    claim: Annotated[
        int | None, typer.Option("--claim", help="Its claim. Default: the first.")
    ] = None,
    element: Annotated[
        Words, _many("--element", "TEXT", "An element, in place of analysis.")
    ] = None,
    weight: Annotated[Words, _many("--weight", "N=WEIGHT", "Element N's weight.")] = None,
    require: Annotated[Words, _many("--require", "N", "Hits must meet element N.")] = None,
    drop: Annotated[Words, _many("--drop", "N", "Leave element N out.")] = None,
    mode: Annotated[Mode, typer.Option("--mode", case_sensitive=False)] = "hybrid",
    before: Annotated[
        str | None, typer.Option("--before", metavar="DATE", help="Only art strictly before it.")
    ] = None,
    date_field: Annotated[
        DateField, typer.Option("--date-field", case_sensitive=False, help="The date compared.")
    ] = "publication",
    boolean: Annotated[
        str | None,
        typer.Option("--boolean", metavar="QUERY", help="A Boolean query, alone or as a filter."),
    ] = None,
    ipc: Annotated[Words, _many("--ipc", "CLASS", "An IPC symbol of any level.")] = None,
    cpc: Annotated[Words, _many("--cpc", "CLASS", "A CPC symbol of any level.")] = None,
    country: Annotated[Words, _many("--country", "CODE", "An office, such as US.")] = None,
    kind: Annotated[Words, _many("--kind", "CODE", "A kind code, such as B2.")] = None,
    assignee: Annotated[Words, _many("--assignee", "NAME", "Words of an assignee.")] = None,
    inventor: Annotated[Words, _many("--inventor", "NAME", "An inventor's name.")] = None,
    published: Annotated[str | None, typer.Option("--published", metavar="FROM..TO")] = None,
    filed: Annotated[str | None, typer.Option("--filed", metavar="FROM..TO")] = None,
    priority: Annotated[str | None, typer.Option("--priority", metavar="FROM..TO")] = None,
    dsl: Annotated[
        str | None,
        typer.Option("--dsl", metavar="JSON", help="An Elasticsearch query as a filter."),
    ] = None,
    exclude: Annotated[Words, _many("--exclude", "NUMBER", "Leave it out.")] = None,
    relevant: Annotated[Words, _many("--relevant", "NUMBER", "Find more like it.")] = None,
    not_relevant: Annotated[Words, _many("--not-relevant", "NUMBER", "Fewer like it.")] = None,
    hide_cited: Annotated[
        bool, typer.Option("--hide-cited", help="Leave out what the patent already cites.")
    ] = False,
    no_citations: Annotated[
        bool, typer.Option("--no-citations", help="Rank without the hits' citations.")
    ] = False,
    no_collapse: Annotated[
        bool, typer.Option("--no-collapse", help="List every member of a family.")
    ] = False,
    k: Annotated[
        int | None, typer.Option("-k", help="Hits. Default: 10, or 100 for topics.")
    ] = None,
    offset: Annotated[int, typer.Option("--offset", help="Hits to skip.")] = 0,
    location: str = "",
    many: bool = False,
) -> Query:
    from claimscope.search_api.queries import as_query

    # An unset shell variable must not pass as no limit.
    dates = {"before": before, "published": published, "filed": filed, "priority": priority}
    for name, given in dates.items():
        if given is not None and not given.strip(". "):
            raise InputError(f"--{name} is empty. Give a date, or leave the option out.")
    ranges: dict[DateField, str | None] = {
        "publication": published,
        "filing": filed,
        "priority": priority,
    }
    filters = {
        "ipc": ipc or [],
        "cpc": cpc or [],
        "countries": country or [],
        "kinds": kind or [],
        "assignees": assignee or [],
        "inventors": inventor or [],
        "dates": [_date_range(field, given) for field, given in ranges.items() if given],
        "boolean": boolean,
        "dsl": _json(dsl) if dsl else None,
    }
    settings = {
        "patent": patent,
        "claim": claim,
        "elements": element,
        "mode": mode,
        "before": before,
        "date_field": date_field,
        "filters": filters,
        "exclude": exclude,
        "relevant": relevant,
        "not_relevant": not_relevant,
        "hide_cited": hide_cited,
        "citations": not no_citations,
        "collapse_families": not no_collapse,
        "k": (100 if many else 10) if k is None else k,
        "offset": offset,
    }
    query = as_query(text and typed_text(text), settings)
    if weight or require or drop:
        from claimscope.cli.element_edits import edited

        return edited(query, location, weight or [], require or [], drop or [])
    return query


def _date_range(field: DateField, given: str) -> DateRange:
    start, dots, end = given.partition("..")
    if len(re.findall(r"\d{4,}", start)) > 1:
        raise InputError(f'Write "{given}" as FROM..TO, such as 2001..2005-06.')
    return DateRange(field, start or None, (end or None) if dots else start)


def _json(text: str) -> dict[str, object]:
    try:
        return json.loads(text)
    except ValueError as error:
        raise InputError(f"--dsl is not valid JSON: {error}.") from None


def with_query(without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Gives a command these options in place of its `query` parameter. It needs a `location`."""
    hidden = {"location", "many", *without}
    shared = [p for p in inspect.signature(_query).parameters.values() if p.name not in hidden]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            options = {p.name: given.pop(p.name) for p in shared}
            many = bool(given.get("topics"))
            command(query=_query(**options, location=given["location"], many=many), **given)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "query"]
        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        return run

    return decorate
