"""A chart as a file."""

from importlib import import_module
from pathlib import Path
from typing import Literal

from claimscope.errors import InputError
from claimscope.records import Chart

Format = Literal["xlsx", "docx", "html", "csv", "json", "txt"]
MEDIA_TYPES: dict[Format, str] = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "html": "text/html",
    "csv": "text/csv",
    "json": "application/json",
    "txt": "text/plain",
}


def format_named(name: str) -> Format:
    wanted = name.lower().removeprefix(".")
    for known in MEDIA_TYPES:
        # The other commands call their text format "table".
        if wanted == known or (wanted, known) == ("table", "txt"):
            return known
    raise InputError(f'"{name}" is not a chart format. Use one of {", ".join(MEDIA_TYPES)}.')


def export(chart: Chart, format: str) -> bytes:
    # Imported on demand, as the office libraries are slow to load.
    return import_module(f"{__name__}.to_{format_named(format)}").render(chart)


def save(chart: Chart, path: str | Path) -> None:
    """Writes the chart in the format that the file's extension names."""
    file = Path(path)
    file.write_bytes(export(chart, file.suffix or file.name))
