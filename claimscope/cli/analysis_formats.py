"""Analyses on stdout: a tree, JSON Lines, CoNLL columns or bulk-API lines."""

import sys
from collections.abc import Iterator
from typing import Any

import msgspec
import typer

import claimscope
from claimscope.analyzers import tdv
from claimscope.analyzers.analysis import analyze_patent
from claimscope.analyzers.conll import as_conll
from claimscope.analyzers.encoders import load_encoder
from claimscope.analyzers.enrich import Enricher
from claimscope.analyzers.stream import Stream
from claimscope.analyzers.vectors import unit
from claimscope.cli.json_output import print_json
from claimscope.errors import InputError
from claimscope.records import Analysis, Claim, Patent
from claimscope.search_api.exports.wording import printable

_SHOWN_LINKS = 12
_SHOWN_NOVELTY = 6


class Printer:
    def __init__(self, output_format: str, vectors: bool, encoder: str | None) -> None:
        self._format, self._vectors, self._encoder = output_format, vectors, encoder

    def write_text(self, text: str) -> None:
        if self._format == "bulk":
            raise InputError("Bulk lines need a patent's number. Give a file, not --text.")
        analysis = claimscope.analyze(text)
        if not analysis.claims:
            raise InputError("The text holds no live claim. Paste a claim's wording.")
        self._write(Patent("", claims=[claim.text for claim in analysis.claims]), analysis)

    def write_patent(self, patent: Patent) -> None:
        if self._format == "bulk":
            from claimscope.stores.elastic import bulk_lines

            sys.stdout.buffer.write(bulk_lines(Enricher(self._encoder).enrich(patent)))
        else:
            self._write(patent, analyze_patent(patent))

    def _write(self, patent: Patent, analysis: Analysis) -> None:
        if self._format == "conll":
            sys.stdout.write(as_conll(patent.publication_number, analysis))
        elif self._format == "tree":
            typer.echo(printable("\n".join(_tree(patent, analysis))))
        else:
            record = {name: getattr(patent, name) for name in Patent.__slots__}
            record |= {name: getattr(analysis, name) for name in Analysis.__slots__}
            print_json(record | self._vector_fields(patent, analysis) if self._vectors else record)

    def _vector_fields(self, patent: Patent, analysis: Analysis) -> dict[str, Any]:
        claims = msgspec.to_builtins(analysis.claims)
        elements = [element for claim in claims for element in claim["elements"]]
        texts = [c.text[e.start : e.end] for c in analysis.claims for e in c.elements]
        vectors = load_encoder(self._encoder).encode(texts, Stream.of(texts))[0]
        for element, links, vector in zip(elements, tdv.element_tdvs(texts), vectors, strict=True):
            element.update(tdv=links, vector=_listed(vector))
        enriched = Enricher(self._encoder).enrich(patent, analysis)
        passages = [
            msgspec.to_builtins(passage) | {"vector": _listed(vector)}
            for passage, vector in zip(enriched.passages, enriched.passage_vectors, strict=True)
            if passage.section == "description"
        ]
        return {"claims": claims, "vector": _listed(enriched.vector), "passages": passages}


def write_comparison(first: str, second: str, as_json: bool) -> None:
    links = tdv.explain(first, second)
    similarity = sum(share for _, share in links)
    if as_json:
        print_json({"similarity": similarity, "links": dict(links)})
        return
    print(f"Similarity {similarity:.3f}, from {len(links)} shared links")
    for link, share in links[:_SHOWN_LINKS]:
        print(f"  {share:+.3f}  {link}")


def _listed(vector: Any) -> list[float]:
    return unit(vector).astype(float).round(4).tolist()


def _tree(patent: Patent, analysis: Analysis) -> Iterator[str]:
    if patent.publication_number:
        yield f"{patent.publication_number}  {patent.title}\n"
    if not analysis.english:
        yield "Not in English, so not analysed."
    for claim in analysis.claims:
        yield from _claim_tree(claim)


def _claim_tree(claim: Claim) -> Iterator[str]:
    parents = ", ".join(map(str, claim.depends_on))
    yield f"Claim {claim.number} ({f'depends on {parents}' if parents else 'independent'})"
    for element in claim.elements:
        wording = " ".join(claim.text[element.start : element.end].split())
        yield f"{'  ' * (element.level + 1)}[{element.level}] {wording}"
    if terms := dict.fromkeys(" ".join(term.text.lower().split()) for term in claim.terms):
        yield f"  Terms: {'; '.join(terms)}"
    if novel := [keyword for keyword in claim.novelty[:_SHOWN_NOVELTY] if keyword.score]:
        yield "  Novelty: " + "; ".join(f"{keyword.term} {keyword.score:.1f}" for keyword in novel)
    yield ""
