"""How well each candidate's own text matches the query. A signal has a value a candidate."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.profile import FIRST_CLAIM_PASSAGE
from claimscope.analyzers.stream import look_up
from claimscope.models.stem_table import Floats
from claimscope.search_api.ranking.pool import Pool

Signals = dict[str, Floats]
Counts = NDArray[Any]

# Patents are long and repeat their subject, so frequencies saturate late and length counts fully.
LONG_TEXT = (4.0, 1.0)
SHORT_TEXT = (1.5, 0.7)


def saturated(frequencies: Counts, lengths: Counts, k1_b: tuple[float, float]) -> Floats:
    """BM25's frequency factor, for a row a text."""
    k1, b = k1_b
    relative = lengths / lengths[lengths > 0].mean() if lengths.any() else lengths
    damping = k1 * (1 - b + b * relative)[:, None] + 1e-9
    return np.divide(frequencies, frequencies + damping, dtype=np.float32)


def quick_signals(pool: Pool) -> Signals:
    """Those that need no look at passages."""
    probe, idf = pool.probe, pool.idf
    signals = {
        "bm25": saturated(pool.frequencies, pool.lengths, LONG_TEXT) @ (idf * probe.totals),
        "dense": pool.vectors @ probe.vector,
    }
    if probe.fitted_vector is not None:
        signals["fitted"] = pool.fitted_vectors @ probe.fitted_vector
    return signals


def field_signals(pool: Pool) -> Signals:
    """BM25 on title and abstract, and on claims. A patent without the field gets NaN."""
    in_patent = np.arange(len(pool.passage_patents)) - pool.first_passages[pool.passage_patents]
    descriptions = np.array([profile.first_description for profile in pool.profiles])
    fields = (in_patent >= FIRST_CLAIM_PASSAGE) * 1 + (
        in_patent >= descriptions[pool.passage_patents]
    )
    cells = fields * len(pool) + pool.passage_patents
    idf, stems = pool.idf, len(pool.idf)
    counts = np.bincount(
        cells[pool.matches.passages] * stems + pool.matches.stems, minlength=3 * len(pool) * stems
    ).reshape(3, len(pool), stems)
    lengths = np.bincount(cells, pool.passage_lengths, 3 * len(pool)).reshape(3, -1)
    signals = {}
    for field, name in enumerate(("bm25_abstract", "bm25_claims")):
        scores = saturated(counts[field], lengths[field], SHORT_TEXT) @ (idf * pool.probe.totals)
        signals[name] = np.where(lengths[field] > 0, scores, np.nan).astype(np.float32)
    return signals


def term_signals(pool: Pool) -> Signals:
    """BM25 on the pairs of stems in the query's multi-word terms, wherever they stand."""
    pairs, matches, idf = pool.probe.pairs, pool.matches, pool.idf
    firsts = np.flatnonzero(matches.joins_next)
    codes = matches.stems[firsts].astype(np.uint32) * len(idf) + matches.stems[firsts + 1]
    places = look_up(pairs.codes, codes.astype(np.uint32))
    patents = pool.passage_patents[matches.passages[firsts[places >= 0]]]
    counts = np.bincount(
        patents * len(pairs.codes) + places[places >= 0], minlength=len(pool) * len(pairs.codes)
    ).reshape(len(pool), -1)
    rarity = idf[pairs.codes // len(idf)] + idf[pairs.codes % len(idf)]
    scores = saturated(counts, pool.lengths, SHORT_TEXT) * rarity * np.sqrt(pairs.counts)
    return {"terms": scores.sum(axis=1)}


def definition_signals(pool: Pool) -> Signals:
    """The cosine of the query's TDV with that of the candidate's claims."""
    wanted = pool.probe.links
    links = [profile.links for profile in pool.profiles]
    sizes = np.array([len(each.keys) for each in links])
    places = look_up(wanted.keys, np.concatenate([each.keys for each in links]))
    products = np.append(wanted.weights, 0)[places] * np.concatenate([e.weights for e in links])
    cosines = np.bincount(np.repeat(np.arange(len(pool)), sizes), products, len(pool))
    return {"tdv": np.where(sizes > 0, cosines, np.nan).astype(np.float32)}
