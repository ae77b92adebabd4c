"""Ranks documents from any engine against a claim, with no index."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from claimscope.analyzers.analysis import analyze_patent
from claimscope.analyzers.enrich import Enricher
from claimscope.errors import InputError, LimitError
from claimscope.indexer.readers import as_patent
from claimscope.records import Hit, Patent, Query
from claimscope.runtime import undisturbed
from claimscope.search_api import hits
from claimscope.search_api.cutoff import Cutoff
from claimscope.search_api.limits import MAX_RERANK_DOCUMENTS
from claimscope.search_api.queries import as_query
from claimscope.search_api.ranking.pool import Pool
from claimscope.search_api.ranking.probe import Probe
from claimscope.search_api.ranking.scoring import Context, score
from claimscope.search_api.subject import subject_of
from claimscope.stores.protocol import Candidate, Stored

Document = str | Patent | Mapping[str, Any]
_STAND_IN_NUMBER = "XX1"
_TEXT_FIELDS = ("text", "title", "abstract", "claims", "description")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


@undisturbed()
def rerank(
    claim: str | Query, documents: Iterable[Document], k: int | None, evidence: bool
) -> list[Hit]:
    """A document is a text, a record, or a dict with `text` and `id`.

    One without a number or id is named by its place, from 1. With a cut-off, later documents are
    flagged and kept, since the caller chose them.
    """
    given = list(islice(documents, MAX_RERANK_DOCUMENTS + 1))
    if isinstance(documents, str | Mapping):
        raise InputError("Give the documents as a list.")
    if len(given) > MAX_RERANK_DOCUMENTS:
        raise LimitError(f"Up to {MAX_RERANK_DOCUMENTS:,} documents can be reranked at a time.")
    query = as_query(claim, {"k": max(len(given), 1) if k is None else k})
    subject = subject_of(query)
    if not subject.elements:
        raise InputError("Give the text or the elements of a claim to rerank by.")
    if not given:
        return []
    names, patents = zip(*(_named(each, place) for place, each in enumerate(given, 1)), strict=True)
    enricher = Enricher()
    # Places stand for the documents here, since callers' ids may repeat or be no patent numbers.
    placed = (replace(p, publication_number=f"XX{10_000 + n}") for n, p in enumerate(patents))
    # Ranking uses the query's terms, not the documents', and gives TDVs no weight.
    enriched = [enricher.enrich(p, analyze_patent(p, terms=False), with_tdvs=False) for p in placed]
    stored = {e.patent.publication_number: Stored(e.patent, e.analysis, "") for e in enriched}
    probe = Probe(subject, enricher.encoder, None)
    candidates = [Candidate(e.patent.publication_number, e.profile, None) for e in enriched]
    pool = Pool(probe, candidates, None, probe.general_idf).with_own_idf()
    cutoff = Cutoff.of(query, None)
    scores = score(pool, Context(query.mode, cutoff, citations=False))
    found = hits.best_first(hits.placed(pool, scores, cutoff))
    found = hits.meeting_required(found, lambda _: stored, query.k, {})[: query.k]
    if evidence:
        found = hits.with_evidence(found, lambda _: stored)
    return hits.numbered(replace(each.hit, publication_number=names[each.place]) for each in found)


def _named(document: Document, place: int) -> tuple[str, Patent]:
    if isinstance(document, Patent):
        return document.publication_number, document
    if not isinstance(document, str | Mapping):
        raise InputError(f"Document {place} is neither a text, a dict nor a Patent.")
    fields: dict[str, Any] = {"text": document} if isinstance(document, str) else dict(document)
    names = (fields.pop("id", None), fields.get("publication_number"), place)
    if fields.keys().isdisjoint(_TEXT_FIELDS):
        raise InputError(f"Document {place} has no text. Give one of {', '.join(_TEXT_FIELDS)}.")
    if text := fields.pop("text", None):
        fields["description"] = list(filter(str.strip, _BLANK_LINE.split(str(text))))
    patent = as_patent(fields | {"publication_number": _STAND_IN_NUMBER})
    return str(next(name for name in names if name not in (None, ""))), patent
