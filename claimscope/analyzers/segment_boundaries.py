"""Features for two questions: where does the preamble end, and does an element start here?"""

import re
from bisect import bisect_left
from itertools import islice

from claimscope.analyzers.elements import Cut
from claimscope.analyzers.segment_marks import MarkedClaim
from claimscope.analyzers.segment_shape import REACH, first_verb, outline, size_class
from claimscope.models.scorer import Row

_STOP = re.compile(r"[;:]|(?<!0)[,.]|[,.](?!0)")
_FINITE = re.compile(r"[Cbi]|(?<=[nzmx])z(?=[tsae])")
_PHRASE_KIND = re.compile(r"[&|wk,:;F-]*(?:\(?[01a]\))?l?(.)")
_MARKUSH = re.compile(r" (?:(?:selected|chosen) from|group consisting|one of) ")
_ALTERNATIVES = re.compile(r" (?:(?:selected|chosen) from|[a-z](?:\d{1,2}[a-z]?)? is)(?= )")
# A name or formula, with no verb of its own, after a comma.
_ALTERNATIVE = re.compile(r"(?<=,)(?=[&|]?+-*+(?!\(?[a01]\))(?:[(1nzd*]|0-)[^,;iCbc]{0,60}+[,;. ])")
_TRANSITION = re.compile(r"[cCwk]")
_OPENS_LIST = re.compile(r"[^,;:cCwk]{0,12}?(?:[cCk]{1,2}[^,;:]{0,6})?:")
_RESTATES = re.compile(r"[tsh][^,;:cCwkbi]{1,10}[Fb]?[cCk]")
_MAY_START = re.compile(r"(?<=[,;:.]).|[wkchu(]|e[gdo]|[01a]\)|&[,tsaewuhcCgFlq(1py-]|\|[(1]")
_MAY_END_PREAMBLE = re.compile(r"(?<=[,;:.]).|[wkchydW]|&c|[ts]n{1,3}c")
# The preamble ends at one of the first so many possible cuts.
_PREAMBLE_CUTS = 24


def _finite(shape: str, start: int, end: int) -> str:
    match = _FINITE.search(shape, start, min(end, start + REACH))
    return match[0] if match else ""


def _phrase_kind(shape: str, start: int) -> str:
    match = _PHRASE_KIND.match(shape, start, start + 12)
    return match[1] if match else ""


def preamble_ends(shape: str, possible: list[int]) -> list[int]:
    """The possible cuts at which a preamble may end: none lies past the first list's colon."""
    colon = shape.find("c:")
    last = colon if colon >= 0 else len(shape)
    ends = (token for token in possible if token <= last and _MAY_END_PREAMBLE.match(shape, token))
    return list(islice(ends, _PREAMBLE_CUTS))


def likely_starts(claim: MarkedClaim, shape: str, possible: list[int]) -> list[int]:
    """Leaves out cuts that are rarely right: at a bare participle, or between alternatives."""
    alternatives: set[int] = set()
    end = 0
    for _, start in claim.text.find(_ALTERNATIVES):
        if start >= end:
            end = shape.find(";", start) % (len(shape) + 1)
            alternatives.update(m.start() for m in _ALTERNATIVE.finditer(shape, start, end))
    return [t for t in possible if _MAY_START.match(shape, t) and t not in alternatives]


def preamble_rows(claim: MarkedClaim, shape: str, ends: list[int]) -> list[Row]:
    """A row for a claim that is all preamble, then one for each of `ends`."""
    text, words, body = claim.text, claim.text.words, claim.text.body
    transitions = [match.start() for match in _TRANSITION.finditer(shape, body)]
    comprising = [token for token in transitions if words[token].startswith("compris")]
    first_list, last_list = (comprising[0], comprising[-1]) if comprising else (len(words), -1)
    colon = shape.find(":")
    whole = (f"none{bool(transitions)}", f"{size_class(len(words) - text.body)}")
    rows: list[Row] = [("",) * 10 + whole]
    for token in ends:
        before, this = shape[token - 1], shape[token]
        passed = bisect_left(transitions, token)
        to_colon = "none" if colon < 0 else "past" if colon < token else "ahead"
        if to_colon == "ahead" and _OPENS_LIST.match(shape, token):
            to_colon = "next"
        rows.append(
            (
                words[token],
                words[token + 1],
                before + this,
                outline(shape[token : token + 10])[:3],
                f"{before in ',;'}{bool(_RESTATES.match(shape, token))}",
                to_colon,
                this + to_colon,
                f"{shape[transitions[passed - 1]] if passed else ''}{first_list < token}",
                f"{this}{token < last_list}{first_list < token}",
                size_class(token - body),
                f"{this}{bool(transitions) and token < transitions[-1]}",
                shape[token - 2] + before,
            )
        )
    return rows


def boundary_rows(
    claim: MarkedClaim, shape: str, possible: list[int], rules: list[Cut]
) -> list[Row]:
    """A row for each possible cut after the preamble's end, `rules[0]`.

    A phrase is the stretch between two punctuation marks, and a clause that between two rule cuts.
    """
    words, size, body = [*claim.text.words, ""], len(claim.text.words), rules[0].token
    stops = [body - 1, *(match.start() for match in _STOP.finditer(shape, body)), size, size]
    clauses = [*(cut.token for cut in rules), size + 1]
    semicolons = [body - 1, *(stop for stop in stops[1:] if shape[stop] == ";")]
    groups = [-REACH, *(start for start, _ in claim.text.find(_MARKUSH))]
    style = (claim.opening is not None) + 2 * bool(claim.figures)
    rows: list[Row] = []
    for token in possible:
        phrase = bisect_left(stops, token) - 1
        start, end = stops[phrase] + 1, stops[phrase + 1]
        if start == token and phrase:
            start = stops[phrase - 1] + 1
        clause = bisect_left(clauses, token)
        is_rule_cut, clause_start = clauses[clause] == token, clauses[clause - 1]
        section = bisect_left(semicolons, token - 1, 1)
        since = max(clause_start, token - REACH)
        before, this, ahead = shape[token - 1], shape[token], outline(shape[token : token + 10])
        kind, earlier_kind = _phrase_kind(shape, token), _phrase_kind(shape, start)
        finite = _finite(shape, token + 1, end)
        rows.append(
            (
                words[token],
                words[token + 1],
                words[token - 1],
                words[token - 2],
                before + this,
                shape[token - 2] + before,
                ahead[:2],
                ahead[:3],
                before + ahead[:3],
                kind + first_verb(shape, token + 1, end),
                before + this + finite,
                f"{before}{kind}{bool(finite)}",
                before + earlier_kind,
                f"{this}{kind == earlier_kind}{kind == _phrase_kind(shape, clause_start)}",
                this + _finite(shape, max(start, token - REACH), token),
                before + _finite(shape, since + 1, token),
                first_verb(shape, start, token),
                size_class(token - start),
                size_class(end - token),
                shape[end : end + 2],
                before if is_rule_cut else "no",
                shape[clause_start] + _phrase_kind(shape, clause_start),
                size_class(token - clause_start),
                size_class(clauses[clause + is_rule_cut] - token),
                (section > 1) + 2 * (section < len(semicolons)),
                style,
                groups[bisect_left(groups, token) - 1] >= since,
                f"{this}{':' in shape[since:token]}",
                this == "&" and "between" in words[max(start, token - REACH) : token],
            )
        )
    return rows
