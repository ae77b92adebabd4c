"""Bodies for the create-index API, from the JSON files in this folder."""

import json
from importlib.resources import files
from typing import Any

Json = dict[str, Any]


def index_body(dimensions: int, passage_dimensions: int, shards: int | None = None) -> Json:
    """Settings and mappings of a patent index for an encoder with vectors of these sizes."""
    body = _load("patents.json")
    fields = body["mappings"]["properties"]
    fields["vector"]["dims"] = dimensions
    for nested in ("elements", "passages"):
        fields[nested]["properties"]["vector"]["dims"] = passage_dimensions
    if shards:
        body["settings"]["index.number_of_shards"] = shards
    return body


def space_body() -> Json:
    """The index that holds a fitted space, apart so that a patent index has only patents."""
    return _load("space.json")


def _load(name: str) -> Json:
    return json.loads((files(__package__) / name).read_text("utf-8"))
