"""Labelled claims: the thesis's gold patents, and the project's model-labelled US claims."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from claimscope.analyzers.claim_references import find_references
from claimscope.analyzers.claim_text import ClaimText
from claimscope.analyzers.segment_marks import MarkedClaim, mark
from claimscope.errors import InputError
from claimscope.evaluation.datasets import bulk_patents, patents_numbered, read_labels
from claimscope.records import Span

Split = Literal["train", "test"]
_LABEL = re.compile(r"(?P<label>[A-Z_]+(?:\\\[\d+\\\])?)(?P<span>\[\d+\])?")
_TECHNICAL = ("COMPOSITION", "FUNCTION", "DETAIL_START", "DETAIL_END")


class LabelledClaim(NamedTuple):
    """`technical` has the outermost spans of that view; only the gold patents have any."""

    patent: str
    text: str
    spans: list[Span]
    technical: list[Span]
    is_gold: bool = False

    def marked(self) -> MarkedClaim:
        text = ClaimText(self.text)
        return mark(text, find_references(text))


class _Labels(msgspec.Struct):
    publication_number: str
    split: Split
    place: int
    spans: list[tuple[int, int, str]]


def requirement_level(span: Span) -> int:
    return int(span.label.removeprefix("REQT").strip("[]"))


def gold_claims(data: Path) -> list[LabelledClaim]:
    paths = sorted(data.glob("claim-elements/*.tsv"))
    if not paths:
        raise InputError(f"{data} has no claim-elements/*.tsv. Give the data folder with --data.")
    return [claim for path in paths for claim in read_webanno(path)]


def read_webanno(path: Path) -> list[LabelledClaim]:
    """WebAnno TSV 3.1, a claim a sentence, the structural view in column 4, the technical in 5."""
    claims = []
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if line[:1].isdigit()]
        if rows:
            words = [re.sub(r"\\(.)", r"\1", row[2]) for row in rows]
            spans, technical = (_spans(words, [row[column] for row in rows]) for column in (3, 4))
            patent = path.stem.removesuffix("_claims").replace("-", "")
            claims.append(
                LabelledClaim(patent, " ".join(words), spans, _outermost(technical), True)
            )
    return claims


def _spans(words: list[str], cells: list[str]) -> list[Span]:
    found: dict[tuple[str, str], Span] = {}
    start = 0
    for word, cell in zip(words, cells, strict=True):
        for match in filter(None, map(_LABEL.fullmatch, cell.replace("\\_", "_").split("|"))):
            label = match["label"].replace("\\", "")
            key = (label, match["span"] or str(start))
            if label != "_":
                found[key] = Span(
                    found[key].start if key in found else start, start + len(word), label
                )
        start += len(word) + 1
    return sorted(found.values(), key=lambda span: (span.start, -span.end))


def _outermost(spans: list[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in spans:
        if span.label in _TECHNICAL and (not kept or span.start >= kept[-1].end):
            kept.append(span)
    return kept


def model_labelled(data: Path) -> dict[Split, list[LabelledClaim]]:
    """The labels are offsets; the text comes from the data folder's patents."""
    rows = read_labels("claims", _Labels)
    patent_of = patents_numbered(bulk_patents(data), {row.publication_number for row in rows})
    splits: dict[Split, list[LabelledClaim]] = {"train": [], "test": []}
    for row in rows:
        text = patent_of[row.publication_number].claims[row.place]
        spans = [Span(*span) for span in row.spans]
        splits[row.split].append(LabelledClaim(row.publication_number, text, spans, []))
    return splits
