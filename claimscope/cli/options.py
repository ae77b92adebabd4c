"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Location = Annotated[
    str,
    typer.Option(
        "--index",
        envvar="CLAIMSCOPE_INDEX",
        metavar="LOCATION",
        help="A folder, or http(s)://host:port/index-name for Elasticsearch.",
    ),
]
Data = Annotated[
    Path,
    typer.Option(
        "--data",
        envvar="CLAIMSCOPE_DATA",
        exists=True,
        file_okay=False,
        help="The data folder, laid out as in docs/models.md.",
    ),
]
Out = Annotated[
    Path,
    typer.Option(
        "--out", help="Folder for the new weights. Set CLAIMSCOPE_MODELS to it to use them."
    ),
]
Seed = Annotated[int, typer.Option("--seed", help="Seed for every random choice.")]
