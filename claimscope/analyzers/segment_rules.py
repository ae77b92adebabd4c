"""The rule-based segmenter: cue words and punctuation. The trained one is measured against it."""

import re

from claimscope.analyzers.elements import Cut
from claimscope.analyzers.segment_marks import TRANSITION, MarkedClaim

_NAMED = r"(?:the|said) (?:[\w-]+ ){1,5}?"
_OPENS_BODY = re.compile(rf"(?:(?:which|that|further|and) )*{TRANSITION} |(?:having|containing) ")
_RESTATES_SUBJECT = re.compile(rf"{_NAMED}(?:further |being )?{TRANSITION} ")
_CLAUSE = re.compile(r"(?:and )?(?:where(?:in|m|by)|characteri[sz]ed|in that) ")
_DETAIL = re.compile(r"(?:the|said|each|which|whose|while) ")
_SIBLING = re.compile(r"(?:and|or) (?:the|said|an?|each|at least|\w+ing|\(? ?\w \)) |an? ")


def rule_cuts(claim: MarkedClaim, possible: list[int]) -> list[Cut]:
    start = possible[0] if claim.opening and possible else _body_start(claim, possible)
    return [] if start is None else body_cuts(claim, possible[possible.index(start) :])


def body_cuts(claim: MarkedClaim, possible: list[int]) -> list[Cut]:
    """The cuts of a claim whose first requirement starts at `possible[0]`."""
    text, start = claim.text, possible[0]
    base = 2 if claim.opening else 1
    cuts = [Cut(start, base)]
    is_listing = not text.match(_CLAUSE, start)
    for token in possible[1:]:
        before, level = text.words[token - 1], cuts[-1].level
        if text.match(_CLAUSE, token) and before != ":":
            is_repeat = text.words[token] == "and" and not is_listing
            cuts.append(Cut(token, level if is_repeat else base + 1))
            is_listing = False
        elif before == ";":
            is_detail = is_listing and text.match(_DETAIL, token)
            cuts.append(Cut(token, base + 1 if is_detail else base if is_listing else level))
        elif before == "," and token - cuts[-1].token > 4:
            if text.match(_DETAIL, token):
                cuts.append(Cut(token, min(level + 1, base + 2)))
            elif text.match(_SIBLING, token):
                cuts.append(Cut(token, level))
    return cuts


def _body_start(claim: MarkedClaim, possible: list[int]) -> int | None:
    text = claim.text
    for token in possible:
        after_stop = text.words[token - 1] in ",;:"
        if text.match(_OPENS_BODY, token) or (after_stop and text.match(_RESTATES_SUBJECT, token)):
            return token
    return next((token for token in possible if text.words[token - 1] in ":;"), None)
