"""Texts with their multi-word terms marked."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from claimscope.evaluation.datasets import data_file, patents_numbered, read_labels
from claimscope.records import Patent


class Marked(NamedTuple):
    source: str
    text: str
    terms: list[tuple[int, int]]


class _Abstract(msgspec.Struct):
    id: str
    text: str
    spans: list[tuple[int, int, str]]


class _Sentence(msgspec.Struct):
    """Offsets count characters of the claim at this index or, without one, of the abstract."""

    claim: int | None
    start: int
    end: int
    terms: list[tuple[int, int]]


class _Labelled(msgspec.Struct):
    publication_number: str
    split: str
    sentences: list[_Sentence]


def thin_film_heads(data: Path, split: str) -> list[Marked]:
    path = data_file(data, f"terms/thin-film-heads.{split}.jsonl")
    return [
        Marked(
            abstract.id,
            abstract.text,
            [
                (a, b)
                for a, b, kind in abstract.spans
                if kind != "Value" and " " in abstract.text[a:b]
            ],
        )
        for abstract in msgspec.json.Decoder(_Abstract).decode_lines(path.read_bytes())
    ]


def other_fields(patents: Iterable[Patent], split: str) -> list[Marked]:
    """The model-labelled sentences, their text taken from `patents`."""
    labels = [patent for patent in read_labels("terms", _Labelled) if patent.split == split]
    patent_of = patents_numbered(patents, {patent.publication_number for patent in labels})
    marked = []
    for labelled in labels:
        patent = patent_of[labelled.publication_number]
        for sentence in labelled.sentences:
            whole = patent.abstract if sentence.claim is None else patent.claims[sentence.claim]
            text = whole[sentence.start : sentence.end]
            terms = [(a - sentence.start, b - sentence.start) for a, b in sentence.terms]
            marked.append(Marked(patent.publication_number, text, terms))
    return marked


def labelled_numbers() -> set[str]:
    return {patent.publication_number for patent in read_labels("terms", _Labelled)}
