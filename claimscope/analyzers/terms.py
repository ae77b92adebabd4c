"""Multi-word terms."""

from collections.abc import Sequence
from itertools import groupby

from claimscope.analyzers.tokens import tokenize
from claimscope.analyzers.words import STOP_WORDS
from claimscope.records import Term


def find_terms(texts: Sequence[str]) -> list[list[Term]]:
    """Each text's multi-word terms, in order and without overlap."""
    return [_content_runs(text) for text in texts]


def _content_runs(text: str) -> list[Term]:
    words, starts, ends = tokenize(text)
    inside = [
        w == "-" or (w.isalpha() and len(w) > 2 and w.lower() not in STOP_WORDS) for w in words
    ]
    terms = []
    for is_run, group in groupby(range(len(words)), inside.__getitem__):
        run = list(group)
        while run and (words[run[-1]] == "-" or words[run[-1]].endswith(("ed", "ing", "ly"))):
            run.pop()
        if is_run and len(run) > 1 + 2 * sum(words[place] == "-" for place in run):
            start, end = starts[run[0]], ends[run[-1]]
            terms.append(Term(start, end, text[start:end]))
    return terms
