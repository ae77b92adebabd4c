"""Each reference's best quote for each element."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from claimscope.analyzers.passages import extents, quote, single_items
from claimscope.models.stem_table import Floats
from claimscope.records import Analysis, Evidence, Passage, Patent
from claimscope.search_api.evidence import Quotes, Wanted

# Passages that are read closely, for each element and reference.
SHORTLIST = 3


class Reference(NamedTuple):
    """`leads` has a row of quick scores for each element, and a column for each passage."""

    patent: Patent
    analysis: Analysis
    leads: Floats


class Shortlist(NamedTuple):
    passages: list[Passage]
    features: Floats


def shortlists(wanted: Sequence[Wanted], references: Sequence[Reference]) -> list[list[Shortlist]]:
    """For each element and reference, the likeliest quotes and their evidence features."""
    passages: list[Passage] = []
    chosen: list[list[list[int]]] = [[] for _ in wanted]
    for patent, analysis, leads in references:
        every_extent = extents(patent, analysis)
        places: dict[int, range] = {}
        # The record may have been replaced by a shorter one since it was scored.
        best = np.argsort(-leads[:, : len(every_extent)], axis=1, kind="stable")[
            :, :SHORTLIST
        ].tolist()
        for row, of_element in zip(best, chosen, strict=True):
            for column in row:
                if column not in places:
                    items = single_items(patent, every_extent[column])
                    places[column] = range(len(passages), len(passages) + len(items))
                    passages += [quote(patent, analysis, item) for item in items]
            of_element.append([place for column in row for place in places[column]])
    quotes = Quotes([passage.text for passage in passages])
    found = []
    for element, groups in zip(wanted, chosen, strict=True):
        features = element.features(quotes, [place for group in groups for place in group])
        parts = np.split(features, np.cumsum([len(group) for group in groups])[:-1])
        quoted = ([passages[place] for place in group] for group in groups)
        found.append(list(map(Shortlist, quoted, parts)))
    return found


def best_evidence(elements: Sequence[str], references: Sequence[Reference]) -> list[list[Evidence]]:
    """For each reference, an item for each element."""
    if not references:
        return []
    wanted = [Wanted(text) for text in elements]
    cells = [
        [evidence_of(element, shortlist) for shortlist in row]
        for element, row in zip(wanted, shortlists(wanted, references), strict=True)
    ]
    return [list(column) for column in zip(*cells, strict=True)]


def evidence_of(element: Wanted, shortlist: Shortlist) -> Evidence:
    best, score = element.best([each.text for each in shortlist.passages], shortlist.features)
    if not score:
        return Evidence(element.text, 0.0, None)
    passage = shortlist.passages[best]
    return Evidence(element.text, round(score, 4), passage, element.marks(passage.text))
