"""Tie-averaged MAP of novelty keywords (the novelty paper, 5.3)."""

from collections.abc import Collection as Keywords
from collections.abc import Iterable, Mapping
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from claimscope.analyzers.analysis import analyze_patent
from claimscope.analyzers.claim_tree import dependents_of_roots
from claimscope.analyzers.novelty import dependent_keywords
from claimscope.analyzers.novelty_keywords import claim_keywords, has_markush_group, keywords_in
from claimscope.analyzers.words import stems
from claimscope.evaluation.figures import Figure
from claimscope.evaluation.novelty_baselines import Collection, approaches
from claimscope.evaluation.novelty_cases import Case
from claimscope.records import Patent

# Table 4, sections A to H.
_PUBLISHED = {
    "S1": (0.5947, 0.5526, 0.4874, 0.5338, 0.5685, 0.5783, 0.5825, 0.5520),
    "S2": (0.6109, 0.5741, 0.4925, 0.5471, 0.5880, 0.6066, 0.5984, 0.5779),
    "BM25": (0.3751, 0.3329, 0.3855, 0.3464, 0.3373, 0.3033, 0.3394, 0.3333),
    "BM25perEle": (0.4106, 0.3689, 0.4042, 0.3709, 0.3579, 0.3355, 0.3825, 0.3708),
    "Locality": (0.4997, 0.4579, 0.4475, 0.4458, 0.4534, 0.4390, 0.4847, 0.4613),
    "Loc*Ele1": (0.5155, 0.4736, 0.4753, 0.4739, 0.4685, 0.4597, 0.5082, 0.4820),
    "Loc*Ele2": (0.5376, 0.4925, 0.4578, 0.4635, 0.4795, 0.4806, 0.5239, 0.4943),
}
_SECTIONS = "ABCDEFGH"


class Result(NamedTuple):
    """Average precision by approach; empty where the claim has nothing novel of that kind."""

    section: str
    words: dict[str, float]
    terms: dict[str, float]
    words_without_markush: dict[str, float]


def average_precision(
    scores: Mapping[str, float], keywords: Keywords[str], novel: Keywords[str]
) -> float:
    """The mean over every order of tied keywords, in closed form."""
    ranked = sorted(((scores.get(k, 0.0), k in novel) for k in keywords), reverse=True)
    total, seen, found = 0.0, 0, 0
    for _, tie in groupby(ranked, key=lambda item: round(item[0], 9)):
        flags = [is_novel for _, is_novel in tie]
        size, hits = len(flags), sum(flags)
        others = (hits - 1) / (size - 1) if size > 1 else 0.0
        total += hits / size * sum((found + 1 + n * others) / (seen + n + 1) for n in range(size))
        seen, found = seen + size, found + hits
    return total / found


def judge(case: Case, collection: Collection) -> Result:
    claims = analyze_patent(Patent("", claims=case.claims)).claims
    root, places = next(iter(dependents_of_roots(claims).items()))
    claim, known = claims[root], f" {' '.join(stems(case.known))} "
    dependents = [dependent_keywords(claims[place]) for place in places]

    def precisions(terms: bool, markush: bool) -> dict[str, float]:
        found = keywords_in(claim.text, [term.text for term in claim.terms])
        keywords = [keyword for keyword in found if (" " in keyword) == terms]
        novel = {keyword for keyword in keywords if f" {keyword} " not in known}
        if not novel:
            return {}
        units = claim_keywords(claim, markush).units
        scored = approaches(claim.text, keywords, units, dependents, collection)
        return {name: average_precision(s, keywords, novel) for name, s in scored.items()}

    unexpanded = precisions(False, False) if has_markush_group(claim.text) else {}
    return Result(case.section, precisions(False, True), precisions(True, True), unexpanded)


def novelty_figures(name: str, cases: Iterable[Case], collection: Collection) -> list[Figure]:
    """The baseline is BM25, but for Markush claims: S2 with their groups left whole."""
    results = [judge(case, collection) for case in cases]
    figures = []

    def add(label: str, runs: list[dict[str, float]], approach: str, paper: float | None) -> None:
        if runs := list(filter(None, runs)):
            ours, bm25 = (fmean(run[key] for run in runs) for key in (approach, "BM25"))
            figures.append(Figure(f"{name}, {label} ({len(runs)}): {approach}", ours, bm25, paper))

    for approach in ("S2 as shipped", *_PUBLISHED, "position"):
        paper = fmean(_PUBLISHED[approach]) if approach in _PUBLISHED else None
        add("words", [result.words for result in results], approach, paper)
    for approach in ("S2 as shipped", "position"):
        add("terms", [result.terms for result in results], approach, None)
    for section, paper in zip(_SECTIONS, _PUBLISHED["S2"], strict=True):
        add(f"section {section}", [r.words for r in results if r.section == section], "S2", paper)
    if markush := [r for r in results if r.words_without_markush]:
        ours = fmean(result.words["S2"] for result in markush)
        whole = fmean(result.words_without_markush["S2"] for result in markush)
        figures.append(Figure(f"{name}, Markush claims ({len(markush)}): S2", ours, whole))
    return figures
