"""Commands that keep running: the HTTP service and the MCP server."""

from typing import Annotated

import typer

from claimscope.cli.options import Location


def register(app: typer.Typer, train: typer.Typer, evaluate: typer.Typer) -> None:
    app.command()(serve)
    app.command()(mcp)


def serve(
    location: Location,
    host: Annotated[
        str, typer.Option(help="Any but a loopback address needs a key.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    api_key: Annotated[
        str | None,
        typer.Option(
            envvar="CLAIMSCOPE_API_KEY",
            help="The key that clients must send. Prefer the variable, as ps shows options.",
        ),
    ] = None,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Refuse to add or delete patents.")
    ] = False,
) -> None:
    """Serve the workbench and the HTTP API."""
    from claimscope.search_api.service import server

    server.serve(location, host, port, api_key, read_only)


def mcp(location: Location) -> None:
    """Serve read-only search tools to an MCP client, over stdio."""
    from claimscope.search_api.adapters.mcp import create_server

    create_server(location).run()
