"""How strongly a quote meets an element, and which of its words do it."""

import json
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, compress, count, pairwise

import numpy as np

from claimscope.analyzers.encoders import shipped_encoder
from claimscope.analyzers.stream import Stream, look_up, renumbered, stem_keys
from claimscope.analyzers.tdv import related_words
from claimscope.analyzers.vectors import unit
from claimscope.analyzers.words import WORD, plain_words, stem, stems
from claimscope.models import weights
from claimscope.models.stem_table import Floats
from claimscope.search_api.alternatives import readings
from claimscope.search_api.particulars import Particulars

FEATURES = ("words", "related", "similar", "weakest", "pairs", "meaning", "amount", "brevity")
# Stems closer than this in the encoder's space stand in for one another in part.
_SIMILAR_FROM = 0.3
_RELATED_WORDS = 5
# A quote that says otherwise keeps this share of its strength: a near miss, shown as a gap.
_CONTRADICTED = 0.45
_WORDS_AND_GAPS = re.compile(f"({WORD.pattern})")


@cache
def _calibration() -> Floats:
    stored = json.loads((weights.folder("strength") / "weights.json").read_text("utf-8"))
    return np.array([stored[name] for name in (*FEATURES, "bias")], np.float32)


def strengths(features: Floats) -> Floats:
    """From 0 to 1, with the features along the last axis. It does not depend on the index."""
    calibration = _calibration()
    scores = 1 / (1 + np.exp(-(features @ calibration[:-1] + calibration[-1])))
    return scores * (features[..., FEATURES.index("related")] > 0)


class Quotes:
    """Texts to be judged, each stemmed and encoded once."""

    def __init__(self, texts: Sequence[str]) -> None:
        encoder = shipped_encoder()
        self.stems = [stems(text) for text in texts]
        self.stream = Stream.of_stems(self.stems)
        stem_vectors = encoder.stem_vectors(self.stream.keys)
        self.vectors = unit(encoder.passage_vectors(self.stream, stem_vectors))
        self.stem_vectors = unit(stem_vectors)


class Wanted:
    """One element, ready to be looked for."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._readings = [_Reading(reading) for reading in readings(text)]
        self._sought = {stem for reading in self._readings for stem in reading.sought}
        self._particulars = Particulars(text)

    def features(self, quotes: Quotes, chosen: Sequence[int]) -> Floats:
        """A row of FEATURES for each chosen quote, by the alternative that it meets best."""
        tables = np.array([reading.features(quotes, chosen) for reading in self._readings])
        return tables[strengths(tables).argmax(axis=0), np.arange(len(chosen))]

    def best(self, texts: Sequence[str], features: Floats) -> tuple[int, float]:
        """The place of the quote that meets the element best, and its strength."""
        # Rounded, so that of equal quotes the first wins, whatever the noise in floating point.
        scores, place = strengths(features).round(5), 0
        while len(scores) and scores[place := int(scores.argmax())] > _CONTRADICTED:
            if not self._particulars.contradicted_by(texts[place]):
                break
            scores[place] *= _CONTRADICTED
        return place, float(scores[place]) if len(scores) else 0.0

    def marks(self, text: str) -> list[tuple[int, int]]:
        """The offsets of the element's words and their synonyms; neighbours make one mark."""
        pieces = _WORDS_AND_GAPS.split(text)
        ends = list(accumulate(map(len, pieces)))
        found = map(self._sought.__contains__, map(stem, map(str.lower, pieces[1::2])))
        marks: list[tuple[int, int]] = []
        for place in compress(count(1, 2), found):
            joined = marks and marks[-1][1] == ends[place - 2] and pieces[place - 1] in " -"
            marks.append((marks.pop()[0] if joined else ends[place - 1], ends[place]))
        return marks


@lru_cache(maxsize=1 << 15)
def _related_stems(word: str) -> tuple[str, ...]:
    others = (other for other, _ in related_words(word, _RELATED_WORDS) if WORD.fullmatch(other))
    return tuple(filter(None, map(stem, map(str.lower, others))))


class _Reading:
    """An element with at most one of its alternatives."""

    def __init__(self, text: str) -> None:
        own_text = Quotes([text])
        (in_order,), ids = own_text.stems, own_text.stream.ids.tolist()
        self._keys, self._stem_vectors = own_text.stream.keys, own_text.stem_vectors
        self._idf = shipped_encoder().idf(self._keys) + 0.5
        self._pairs = set(pairwise(in_order))
        self._vector = own_text.vectors[0]
        places = dict(zip(in_order, ids, strict=True))
        self._related = [
            (places[own], other)
            for word in dict.fromkeys(plain_words(text))
            if (own := stem(word))
            for other in _related_stems(word)
        ]
        self.sought = {*in_order, *(other for _, other in self._related)}

    def features(self, quotes: Quotes, chosen: Sequence[int]) -> Floats:
        """A row of FEATURES for each chosen quote."""
        rows = np.zeros((len(chosen), len(FEATURES)), np.float32)
        places = np.flatnonzero([len(quotes.stems[quote]) for quote in chosen])
        if not len(self._keys) or not len(places):
            return rows
        worded = [chosen[place] for place in places.tolist()]
        offsets = quotes.stream.offsets
        ids = [quotes.stream.ids[offsets[quote] : offsets[quote + 1]] for quote in worded]
        sizes = np.array(list(map(len, ids)))
        used, columns = renumbered(np.concatenate(ids), len(quotes.stream.keys))
        keys = quotes.stream.keys[used]

        # For each kind of match, how well each of the element's stems meets each used stem.
        same = self._keys[:, None] == keys
        related = np.zeros(same.shape, np.float32)
        others = look_up(keys, stem_keys(other for _, other in self._related))
        owners = np.array([own for own, _ in self._related], np.intp)
        related[owners[others >= 0], others[others >= 0]] = 0.7
        related[same] = 1
        cosines = self._stem_vectors @ quotes.stem_vectors[used].T
        similar = np.maximum(related, (cosines - _SIMILAR_FROM) / (1 - _SIMILAR_FROM))
        met = np.maximum.reduceat(
            np.stack([same, related, similar])[:, :, columns], np.cumsum(sizes) - sizes, axis=2
        )
        total = self._idf.sum()
        words, related_share, similar_share = self._idf @ met / total
        rows[places] = np.transpose(
            [
                words,
                related_share,
                similar_share,
                1 - ((1 - met[2]) * self._idf[:, None]).max(axis=0) / self._idf.max(),
                [self._pair_share(quotes.stems[quote]) for quote in worded]
                if self._pairs
                else words,
                quotes.vectors[worded] @ self._vector,
                np.log1p(total) * similar_share,
                -np.log(np.maximum(sizes, 20)),
            ]
        )
        return rows

    def _pair_share(self, quote: list[str]) -> float:
        return len(self._pairs.intersection(pairwise(quote))) / len(self._pairs)
