"""Stand-ins for the trained models, so that tests of storage and recovery start at once."""

import os
import signal
import zlib
from pathlib import Path

import numpy as np

from claimscope.analyzers.enriched import EnrichedPatent
from claimscope.analyzers.words import stems
from claimscope.records import Analysis, Claim, Passage
from claimscope.stores.protocol import FITTED_DIMENSIONS, Metadata, Write

DIMENSIONS = 16
METADATA = Metadata(None, DIMENSIONS, DIMENSIONS, {"words": "plain"})


def direction(seed, dimensions=DIMENSIONS):
    return np.random.default_rng(seed).integers(-127, 128, dimensions, np.int8)


def enriched(patent):
    text = " ".join([patent.title, patent.abstract, *patent.claims, *patent.description])
    words = " ".join(stems(text))
    vector = direction(zlib.crc32(words.encode())) * bool(words)
    claims = [Claim(number, claim) for number, claim in enumerate(patent.claims, 1)]
    title = Passage("title", 0, 0, 0, len(patent.title), "title", patent.title)
    analysis = Analysis(claims, english="Vorrichtung" not in text)
    return EnrichedPatent(patent, analysis, [title], vector[None], [], vector, words, text.encode())


def write(patent, replaces=None, fitted=None):
    return Write(enriched(patent), fitted, replaces)


class PlainEnricher:
    """Certain titles make it fail. It logs each patent to the file that ENRICHMENT_LOG names."""

    dimensions = passage_dimensions = DIMENSIONS

    def __init__(self, encoder=None):
        self.models = METADATA.models | ({"encoder": encoder} if encoder else {})

    def enrich(self, patent):
        if log := os.environ.get("ENRICHMENT_LOG"):
            with Path(log).open("a") as file:
                print(patent.publication_number, os.getpid(), file=file)
        if patent.title == "raises":
            raise ZeroDivisionError("no way")
        if patent.title == "kills":
            os.kill(os.getpid(), signal.SIGKILL)
        return enriched(patent)


class PlainSpace:
    """Every vector depends on the whole sample, so a different fit shows."""

    def __init__(self, seed):
        self.seed = seed

    @classmethod
    def fit(cls, profiles):
        return cls(zlib.crc32(b"|".join(profiles)))

    @classmethod
    def from_bytes(cls, content):
        return cls(int(content))

    def to_bytes(self):
        return str(self.seed).encode()

    def project(self, profile):
        return direction(zlib.crc32(profile, self.seed), FITTED_DIMENSIONS)
