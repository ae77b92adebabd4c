"""Batches of queries: topics as JSON Lines in, a TREC run out."""

import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from claimscope.errors import InputError
from claimscope.indexer.readers.decoding import decoded
from claimscope.records import Hit, Query
from claimscope.search_api.queries import as_query

RUN_NAME = "claimscope"


@dataclass(frozen=True, slots=True)
class Topic:
    id: str
    query: Query


def read_topics(path: Path, defaults: Query) -> list[Topic]:
    """A topic has an `id` and any fields of a query, which override `defaults`.

    The whole file is checked first, so that a bad line does not cut a run short.
    """
    content = decoded(path.read_bytes())
    try:
        whole = json.loads(content)
        lines = [json.dumps(item) for item in (whole if isinstance(whole, list) else [whole])]
    except (ValueError, RecursionError):
        lines = io.StringIO(content, newline=None).readlines()
    topics: dict[str, Topic] = {}
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                topic = _topic(line, defaults)
                if topics.setdefault(topic.id, topic) is not topic:
                    raise InputError(f"The id {topic.id} is used twice. Give each topic its own.")
        except InputError as error:
            raise InputError(f"{path}: line {number}: {error}") from None
    if not topics:
        raise InputError(f"{path} has no topics. Write a JSON object with id and text a line.")
    return list(topics.values())


def _topic(line: str, defaults: Query) -> Topic:
    try:
        given = json.loads(line)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InputError("It is not a JSON object. Write one with id and text on each line.")
    fields = {key.strip().lower(): value for key, value in given.items() if value not in (None, "")}
    name = str(fields.pop("id", "")).strip()
    if len(name.split()) != 1:
        raise InputError("A topic needs an id without spaces.")
    # A remark of the user's is ignored, but a misspelt field goes on to be refused.
    known = {
        key: value
        for key, value in fields.items()
        if get_close_matches(key, Query.__slots__, cutoff=0.75)
    }
    query = as_query(defaults, known)
    return Topic(name, replace(query, exclude=[*dict.fromkeys(defaults.exclude + query.exclude)]))


def trec_lines(topic: str, hits: Sequence[Hit]) -> Iterator[str]:
    """Evaluators sort by score and ignore ranks, so ties are broken here in rank order."""
    last = float("inf")
    for hit in hits:
        last = min(hit.score, last - 1e-5)
        yield f"{topic} Q0 {hit.publication_number} {hit.rank} {last:.5f} {RUN_NAME}"
