"""Options that several commands share."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from claimscope.errors import InputError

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


def typed_text(argument: str) -> str:
    """A text given as an argument, or for `-` on stdin."""
    if "." in argument and os.path.isfile(argument):
        raise InputError(f"{argument} is a file. To use the text in it, write: - < {argument}")
    if re.fullmatch(r"\S+\.(?:txt|docx?|pdf|jsonl?|xml)", argument, re.IGNORECASE):
        raise InputError(f"There is no file {argument}. To use a file's text, write: - < FILE")
    if argument != "-" and argument.isascii():
        return argument
    from claimscope.indexer.readers.decoding import decoded

    return decoded(sys.stdin.buffer.read() if argument == "-" else os.fsencode(argument))
