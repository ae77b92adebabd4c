"""An enriched patent as a document of es_mappings/patents.json."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from math import ceil

import msgspec
import numpy as np

from claimscope.analyzers.claim_tree import limitations
from claimscope.analyzers.enriched import EnrichedPatent, Int8s
from claimscope.analyzers.words import plain_words
from claimscope.dates import IN_ORDER, bounds
from claimscope.es_mappings.index_bodies import Json
from claimscope.es_mappings.proximity import LONGEST_WORD
from claimscope.es_mappings.queries import tdv_features
from claimscope.records import Claim, Element, Passage, Patent
from claimscope.stores.elastic.bulk import json_lines
from claimscope.stores.fields import keywords, texts

NESTED_LIMIT = 10_000
MAX_ELEMENTS = 9_000
RECORD_FIELDS = [field.name for field in fields(Patent)]

Row = tuple[Passage, Int8s]


def bulk_lines(enriched: EnrichedPatent) -> bytes:
    """Two lines, each with its newline, for POST /INDEX/_bulk."""
    action = {"index": {"_id": enriched.patent.publication_number}}
    return json_lines(action, document(enriched, None))


def document(enriched: EnrichedPatent, fitted_vector: Int8s | None) -> Json:
    patent = enriched.patent
    rows = list(zip(enriched.passages, enriched.passage_vectors, strict=True))
    elements = list(_elements(enriched, [row for row in rows if row[0].section == "claim"]))
    others = [row for row in rows if row[0].section != "claim" and row[0].text]
    dated = {field: bounds(patent, field) for field in IN_ORDER}
    whole = {name: getattr(patent, name) for name in RECORD_FIELDS} | {
        "analysis": enriched.analysis,
        "keywords": keywords(patent),
        "earliest": {field: first for field, (first, _) in dated.items()},
        "latest": {field: last for field, (_, last) in dated.items()},
        "words": {field: list(map(_words, values)) for field, values in texts(patent).items()},
        "stems": enriched.stems,
        **_vector("vector", enriched.vector),
        "elements": elements[:MAX_ELEMENTS],
        "passages": _passages(others, NESTED_LIMIT - min(len(elements), MAX_ELEMENTS)),
    }
    if fitted_vector is not None:
        return _fitted(whole, enriched.profile, fitted_vector)
    # `_source` leaves out what only the index needs, and adding a vector rewrites the document.
    until_fitted = zlib.compress(msgspec.msgpack.encode(whole), 1)
    packed = {"profile": enriched.profile, "until_fitted": until_fitted}
    return whole | {"fitted": False, "packed": packed}


def fitted_document(until_fitted: bytes, profile: bytes, fitted_vector: Int8s) -> Json:
    return _fitted(msgspec.msgpack.decode(zlib.decompress(until_fitted)), profile, fitted_vector)


def _fitted(whole: Json, profile: bytes, vector: Int8s) -> Json:
    packed = {"profile": profile, "fitted_vector": vector.tobytes()}
    return whole | _vector("fitted_vector", vector) | {"fitted": True, "packed": packed}


def _vector(name: str, vector: Int8s) -> Json:
    """Cosine has no value for a zero vector, so Elasticsearch refuses one."""
    data = vector.tobytes()
    return {name: data.hex()} if any(data) else {}


def _words(text: str) -> str:
    """Tokenized here, since the tokenizers that every cluster has keep "3.5" or "a_b" whole."""
    words = plain_words(text)
    if max(map(len, words), default=0) > LONGEST_WORD:
        words = [word[:LONGEST_WORD] for word in words]
    return " ".join(words)


def _elements(enriched: EnrichedPatent, rows: Sequence[Row]) -> Iterator[Json]:
    places = (
        (claim, element)
        for claim in enriched.analysis.claims
        for element in limitations(claim) or [Element(0, len(claim.text), 0, None)]
    )
    tdvs = iter(enriched.tdvs)
    for (claim, element), (_, vector) in zip(places, rows, strict=False):
        # A claim without elements stands as one, and has no TDV.
        tdv = tdv_features(next(tdvs, {})) if claim.elements else {}
        yield _element(claim, element) | {"tdv": tdv} | _vector("vector", vector)


def _element(claim: Claim, element: Element) -> Json:
    text = claim.text[element.start : element.end]
    lowered = text.lower()
    terms = (term.text.lower() for term in claim.terms if element.start <= term.start < element.end)
    novelty = (float(found.score) for found in claim.novelty if found.term.lower() in lowered)
    return {
        "text": text,
        "claim": claim.number,
        "independent": not claim.depends_on,
        "role": "limitation" if element.level else "preamble" if claim.elements else "claim",
        "level": element.level,
        "terms": list(dict.fromkeys(terms)),
        "novelty": max(novelty, default=None),
    }


def _passages(rows: list[Row], room: int) -> list[Json]:
    if len(rows) > room:
        front = [row for row in rows if row[0].section != "description"]
        rest = [row for row in rows if row[0].section == "description"]
        size = ceil(len(rest) / (room - len(front)))
        rows = front + [_joined(rest[at : at + size]) for at in range(0, len(rest), size)]
    return [
        {
            "section": passage.section,
            "place": passage.place,
            "index": passage.index,
            "last_index": passage.last_index,
            "start": passage.start,
            "end": passage.end,
            "text": passage.text,
            **_vector("vector", vector),
        }
        for passage, vector in rows
    ]


def _joined(rows: list[Row]) -> Row:
    first, last = rows[0][0], rows[-1][0]
    text = "\n".join(passage.text for passage, _ in rows)
    vector = np.mean([vector for _, vector in rows], axis=0).round().astype(np.int8)
    return replace(first, last_index=last.last_index, end=last.end, text=text), vector
