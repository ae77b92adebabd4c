"""Every analyzer, applied to one patent."""

from itertools import chain

import numpy as np

from claimscope.analyzers.analysis import analyze_patent
from claimscope.analyzers.claim_tree import limitations
from claimscope.analyzers.encoders import load_encoder
from claimscope.analyzers.enriched import EnrichedPatent
from claimscope.analyzers.passages import extents, quote
from claimscope.analyzers.profile import Links, Profile, patent_vector, views
from claimscope.analyzers.stream import Stream
from claimscope.analyzers.tdv import element_tdvs
from claimscope.analyzers.vectors import quantize
from claimscope.analyzers.words import stems
from claimscope.models import weights
from claimscope.records import Analysis, Patent


class Enricher:
    def __init__(self, encoder: str | None = None) -> None:
        self.encoder = load_encoder(encoder)
        self.dimensions = self.encoder.dimensions
        self.passage_dimensions = self.encoder.passage_dimensions

    @property
    def models(self) -> dict[str, str]:
        others = ("words", "segmenter", "terms", "tdv", "morphology")
        fingerprints = {name: weights.fingerprint(weights.folder(name)) for name in others}
        return {"encoder": self.encoder.fingerprint, **fingerprints}

    def enrich(
        self, patent: Patent, analysis: Analysis | None = None, with_tdvs: bool = True
    ) -> EnrichedPatent:
        analysis = analysis or analyze_patent(patent)
        passages = [quote(patent, analysis, extent) for extent in extents(patent, analysis)]
        texts = [passage.text for passage in passages]
        stemmed = [stems(text) for text in texts]
        stream = Stream.of_stems(stemmed)
        first_description = sum(passage.section != "description" for passage in passages)
        if analysis.english:
            rows, wholes = self.encoder.encode(texts, stream, views(len(texts), first_description))
            passage_vectors, vector = quantize(rows), patent_vector(wholes)
        else:
            passage_vectors = np.zeros((len(texts), self.passage_dimensions), np.int8)
            vector = np.zeros(self.dimensions, np.int8)
        elements = [c.text[e.start : e.end] for c in analysis.claims for e in limitations(c)]
        tdvs = element_tdvs(elements) if with_tdvs else []
        profile = Profile.of(
            patent, first_description, stream, (passage_vectors, vector), Links.summing(tdvs)
        )
        all_stems = " ".join(chain.from_iterable(stemmed))
        return EnrichedPatent(
            patent, analysis, passages, passage_vectors, tdvs, vector, all_stems, profile.pack()
        )
