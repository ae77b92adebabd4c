"""The technical view: what a claim's subject is made of, and what it does."""

import re

from claimscope.analyzers.claim_text import ClaimText
from claimscope.analyzers.elements import Segment
from claimscope.analyzers.segment_marks import ENUMERATOR, TRANSITION, MarkedClaim
from claimscope.records import Span

_PURPOSE = re.compile(
    r" (?:for|(?:adapted|configured|arranged|suitable|useful) (?:to|for)|to(?= [a-z]+ )"
    r"|of(?= [a-z]+ing ))(?= )"
)
_DETAIL_START = re.compile(
    r"(?:(?:the|said|which) (?:[\w-]+ ){1,4}?)??(?:(?:which|that|and|further|being) ){0,3}"
    rf"{TRANSITION}(?: (?:in that|by|essentially of|of))?"
    r"(?: (?:the |a )?(?:following )?steps?(?: of)?)?(?: :)?(?= )"
)
_ACTION = re.compile(
    rf"(?:{ENUMERATOR.pattern})?(?:(?:[a-z]+ly|then) )?"
    r"(?:(?!having|being|comprising|including|consisting|containing|housing|spring|bearing)"
    r"[a-z]{2,}ing (?!means )|whereby |thereby |so (?:that|as) |such that |to |for [a-z]+ing |if "
    r"|an? (?:\w+ ){0,2}step (?:of|for) )"
)


def technical_spans(claim: MarkedClaim, parts: list[Segment]) -> list[Span]:
    """Spans that do not overlap; a requirement's details belong to its span."""
    text = claim.text
    if not parts:
        return []
    spans = []
    preamble = parts[0]
    purpose = _PURPOSE.search(text.line, text.place(preamble.start + 1), text.place(preamble.end))
    if purpose and not claim.opening:
        spans.append(text.span(text.stretch(*purpose.span())[0], preamble.end, "FUNCTION"))
    body = parts[2 if claim.opening else 1 :]
    if body and (cue := text.match(_DETAIL_START, body[0].start)):
        end = min(text.stretch(*cue.span())[1], body[0].end)
        spans.append(text.span(body[0].start, end, "DETAIL_START"))
        body[0] = body[0]._replace(start=end)
    spans.extend(_requirements(text, body))
    if text.words[-1] == "." and parts[-1].end < len(text.words):
        spans.append(text.span(len(text.words) - 1, len(text.words), "DETAIL_END"))
    return spans


def _requirements(text: ClaimText, body: list[Segment]) -> list[Span]:
    spans: list[Span] = []
    for start, end, level in body:
        first = start + (text.words[start] in ("and", "or")) if start < end else end
        if first >= end:
            continue
        label = "FUNCTION" if text.match(_ACTION, first) else "COMPOSITION"
        is_detail = level > body[0].level and text.words[start - 1] != ";"
        if is_detail and spans and spans[-1].label == label:
            spans[-1] = Span(spans[-1].start, text.ends[end - 1], label)
        else:
            spans.append(text.span(first, end, label))
    return spans
