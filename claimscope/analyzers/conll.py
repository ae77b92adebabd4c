"""An analysis as CoNLL columns, and the token classes of the thesis's metric."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from claimscope.analyzers.tokens import tokenize
from claimscope.records import Analysis, Span

OUTSIDE = "_"


def label_stacks(
    starts: Sequence[int], ends: Sequence[int], spans: Iterable[Span]
) -> list[list[str]]:
    """Each token's labels, outermost first, each with its position: B, M, E, or S if alone."""
    stacks: list[list[str]] = [[] for _ in starts]
    for span in spans:
        first, last = bisect_right(ends, span.start), bisect_left(starts, span.end) - 1
        for token in range(first, last + 1):
            position = "MBES"[(token == first) + 2 * (token == last)]
            stacks[token].append(f"{span.label}_{position}")
    return stacks


def as_conll(number: str, analysis: Analysis) -> str:
    """A token a line: place, token, start, end, structural view, technical view and term."""
    lines = []
    for claim in analysis.claims:
        words, starts, ends = tokenize(claim.text)
        terms = [Span(term.start, term.end, "TERM") for term in claim.terms]
        views = [label_stacks(starts, ends, v) for v in (claim.spans, claim.technical_spans, terms)]
        lines += [f"# patent = {number}"] if number else []
        lines.append(f"# claim = {claim.number}")
        for token, word in enumerate(words):
            labels = ("|".join(view[token]) or OUTSIDE for view in views)
            lines.append(
                "\t".join(map(str, (token + 1, word, starts[token], ends[token], *labels)))
            )
        lines.append("")
    return "".join(f"{line}\n" for line in lines)
