"""Whether a chart's strengths tell a disclosed element from a gap.

An element of claim 1 is looked for in its own patent's description, less the paragraphs that
merely repeat the claim, and in the description of another patent of its class. The labels are
approximate: a neighbour may well disclose "a housing".
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from zlib import crc32

import numpy as np

from claimscope.analyzers.analysis import analyze_patent
from claimscope.analyzers.enrich import Enricher
from claimscope.analyzers.words import plain_words, stems
from claimscope.classes import class_levels
from claimscope.evaluation.figures import Figure
from claimscope.models.stem_table import Floats
from claimscope.records import Analysis, Patent
from claimscope.search_api.evidence import FEATURES, Wanted
from claimscope.search_api.limits import DISCLOSED
from claimscope.search_api.quoting import Reference, evidence_of, shortlists
from claimscope.search_api.ranking.pool import Pool
from claimscope.search_api.ranking.probe import Probe
from claimscope.search_api.subject import Subject, elements_of
from claimscope.stores.protocol import Candidate

PAIRS = 400
# A paragraph repeats the claim if it shares a run of this many words with it.
_COPIED_RUN = 8
_FEWEST_STEMS = 3


@dataclass(frozen=True, slots=True)
class Cell:
    """One element against one description: its shortlisted quotes' features, and its strength."""

    features: Floats
    strength: float
    disclosed: bool


def cells(patents: Iterable[Patent], for_testing: bool) -> list[Cell]:
    """Subclasses are split in two by checksum, so that none is both trained and tested on."""
    enricher = Enricher()
    found: list[Cell] = []
    for own, other in _class_pairs(patents, for_testing):
        claim = analyze_patent(replace(own, abstract="", claims=own.claims[:1])).claims[0]
        elements = [e for e in elements_of(claim) if len(set(stems(e.text))) >= _FEWEST_STEMS]
        if not elements:
            continue
        copied = _runs(claim.text)
        kept = [text for text in own.description if copied.isdisjoint(_runs(text))]
        pair = [Patent("XX1", description=kept), Patent("XX2", description=other.description)]
        probe = Probe(Subject(elements, [], []), enricher.encoder, None)
        candidates = [Candidate("", enricher.enrich(each).profile, None) for each in pair]
        pool = Pool(probe, candidates, None, probe.general_idf)
        references = [Reference(each, Analysis(), pool.leads(i)) for i, each in enumerate(pair)]
        wanted = [Wanted(element.text) for element in elements]
        for element, both in zip(wanted, shortlists(wanted, references), strict=True):
            for shortlist, disclosed in zip(both, (True, False), strict=True):
                strength = evidence_of(element, shortlist).score
                found.append(Cell(shortlist.features, strength, disclosed))
    return found


def evaluate(tested: Sequence[Cell]) -> list[Figure]:
    """The baseline is the share of the element's idf that the quote has word for word."""
    truth = np.array([cell.disclosed for cell in tested])
    ours = np.array([cell.strength for cell in tested])
    overlap = np.array([cell.features[:, FEATURES.index("words")].max() for cell in tested])
    measures = {
        "Area under the ROC curve": lambda s: _auc(s[truth], s[~truth]),
        "Own description: shown as met": lambda s: (s[truth] >= DISCLOSED).mean(),
        "Same-class patent: shown as a gap": lambda s: (s[~truth] < DISCLOSED).mean(),
        "Calibration error, 10 bins": lambda s: _calibration_error(s, truth),
    }
    return [
        Figure(f"{name} ({len(tested):,} cells)", float(measure(ours)), float(measure(overlap)))
        for name, measure in measures.items()
    ]


def _class_pairs(patents: Iterable[Patent], for_testing: bool) -> Iterator[tuple[Patent, Patent]]:
    """Neighbours in class order, of one main group and of different owners and families."""
    usable = [
        (codes[0], patent)
        for patent in patents
        if (codes := patent.cpc or patent.ipc) and patent.claims and patent.description
        if crc32(codes[0][:4].encode()) % 2 == for_testing
    ]
    usable.sort(key=lambda each: each[0])
    pairs = [
        (own, other)
        for (code, own), (other_code, other) in pairwise(usable)
        if class_levels(code)[:4] == class_levels(other_code)[:4]
        and own.title != other.title
        and (not own.family_id or own.family_id != other.family_id)
        and set(own.assignees).isdisjoint(other.assignees)
    ]
    yield from pairs[:: max(len(pairs) // PAIRS, 1)]


def _runs(text: str) -> set[tuple[str, ...]]:
    words = [word for word in plain_words(text) if word not in ("said", "the") and word.isalpha()]
    return set(zip(*(words[start:] for start in range(_COPIED_RUN)), strict=False))


def _auc(positives: Floats, negatives: Floats) -> float:
    ordered = np.sort(negatives)
    below, not_above = ordered.searchsorted(positives), ordered.searchsorted(positives, "right")
    return float((below + not_above).mean() / 2 / len(negatives))


def _calibration_error(scores: Floats, truth: np.ndarray) -> float:
    bins = np.minimum(scores * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, scores - truth)).sum() / len(scores))
