"""What is fixed in a claim before its elements are found: references, numerals, possible cuts."""

import re
from typing import NamedTuple

from claimscope.analyzers.claim_references import Reference
from claimscope.analyzers.claim_text import ClaimText, Stretch
from claimscope.memo import Memo

_SIGN = r"(?:\d{1,4}[a-z]{0,3}\d?|[abd-z]{1,2}\d{1,3}[a-z]?|c\d(?! [-–]))(?: ['′″’\"])*"
_FIGURE = re.compile(
    rf" \( (?:figs? (?:\. )?)?{_SIGN}"
    rf"(?:(?: (?:[,;.:/–-]|and|or|to|through))+ (?:{_SIGN}|[a-z]))* \)"
)
# A number in brackets after one of these counts or cites; it marks no part of a drawing.
_NO_FIGURE_AFTER = re.compile(
    r"steps?|formulae?s?|equations?|expressions?|conditions?|claims?|and|or|of|in|to|by|from|with"
    r"|is|are|an?|the|said|then|wherein|compris\w+|includ\w+|[^)]{1,2}"
)
# OCR reads "ri" as a pi and "in" as "m".
TRANSITION = (
    r"(?:comp(?:ri|π|n)s(?:ing|mg|es?|ed)|consist(?:ing|s)|includ(?:ing|es)|where(?:in|m)"
    r"|characteri[sz]ed|the improvement|in which)"
)
_TRANSITION = re.compile(rf" {TRANSITION}(?= )")
# "Oil obtained from the seeds of claim 3" has a requirement that merely ends in a reference.
_MEANS = re.compile(r" (?:by \w+ing|(?:obtained|produced|prepared) (?:by|from)) (?=.{0,200}the )")
ENUMERATOR = re.compile(r"(?:\( )?(?:[a-z]|[ivx]{2,4}|[a-z]?\d{1,2}) \) ")
_OPENER = re.compile(
    r"where\w*|there(?:by|after)|wh(?:ich|ose|ile|en)|that|and|or|but|each|said|by|with|for|so|such"
    r"|compr\w+|comp[πn]s\w+|further|then|provided|made|[a-z]{3,}(?:ing|ed)"
)
_STOPS = frozenset(",;:.")
# No element ends on one of these.
_LEADS_ON = re.compile(
    r"and|or|but|the|an?|said|of|in|on|to|by|for|with|from|at|into|is|are|be|being|so|such|which"
    r"|that|each|further|then|where(?:in|m|by)|thereby|between|as|first|second|[-/(]"
)


class MarkedClaim(NamedTuple):
    """`opening` is the reference that ends the preamble of a dependent claim, if there is one."""

    text: ClaimText
    references: list[Reference]
    figures: list[Stretch]
    opening: Reference | None


def mark(claim: ClaimText, references: list[Reference]) -> MarkedClaim:
    opening = None
    if references and references[0].start > claim.body:
        preamble = (claim.place(claim.body), claim.place(references[0].start) + 1)
        is_new_subject = claim.words[claim.body] != "the" and _MEANS.search(claim.line, *preamble)
        if not is_new_subject and not _TRANSITION.search(claim.line, *preamble):
            opening = references[0]
    cited = {token for reference in references for token in range(reference.start, reference.end)}
    figures: list[Stretch] = []
    for start, end in claim.find(_FIGURE):
        before = claim.words[start - 1]
        follows_figure = bool(figures) and figures[-1][1] == start
        follows_name = before != ")" and not _NO_FIGURE_AFTER.fullmatch(before)
        if start > claim.body and start not in cited and (follows_figure or follows_name):
            figures.append((start, end))
    return MarkedClaim(claim, references, figures, opening)


def _kind(word: str) -> int:
    """Whether a word may open an element (1), leads on to the next (2) or is a bracket (4)."""
    opens, leads_on = bool(_OPENER.fullmatch(word)), bool(_LEADS_ON.fullmatch(word))
    return opens + 2 * leads_on + 4 * (word in "()[]")


_KINDS = Memo(_kind, 100_000)
# An open bracket that is not closed within this many tokens is a misprint.
_LONGEST_ASIDE = 30


def possible_cuts(claim: MarkedClaim) -> list[int]:
    """The tokens at which an element may start, past the preamble's opening reference."""
    text, opening = claim.text, claim.opening
    words = text.words
    kinds = [_KINDS[word] for word in words]
    inside = {t for ref in claim.references for t in range(ref.start, ref.end)}
    inside.update(start for start, _ in claim.figures)
    first = opening.end if opening else text.body + 1
    while opening and first < len(words) and words[first] in _STOPS:
        first += 1
    cuts = [first] if opening and any(map(str.isalnum, words[first:])) else []
    aside_until = 0
    for token in range(first + bool(opening), len(words) - 1):
        kind, before = kinds[token], words[token - 1]
        if not kind & 5 and before not in _STOPS:
            continue
        word = words[token]
        if token < aside_until or word in _STOPS or word == "]":
            continue
        if word == ")":
            # A bare "b)" in a list that has no other punctuation.
            is_item = token > aside_until and token - 1 > (cuts[-1] if cuts else first) + 2
            if is_item and _opens_item(text, token - 1) and not kinds[token - 2] & 2:
                cuts.append(token - 1)
            continue
        if word in "([":
            closing, ahead = ")" if word == "(" else "]", words[token : token + _LONGEST_ASIDE]
            aside_until = token + ahead.index(closing) if closing in ahead else 0
            if before not in _STOPS and (kinds[token - 1] & 2 or not _opens_item(text, token)):
                continue
        elif before in _STOPS:
            in_number = word[0].isdigit() and words[token - 2][0].isdigit()
            if in_number and before != ";":
                continue
        elif kinds[token - 1] & 2 or words[token + 1] == "-" or _pairs_up(words, token):
            continue
        if token not in inside:
            cuts.append(token)
    return cuts


def _pairs_up(words: list[str], token: int) -> bool:
    """True of the "and" of "between the base and the lid"."""
    if words[token] != "and":
        return False
    for word in reversed(words[max(0, token - _LONGEST_ASIDE) : token]):
        if word in ("between", "both", "and", ",", ";"):
            return word in ("between", "both")
    return False


def _opens_item(text: ClaimText, token: int) -> bool:
    item = text.match(ENUMERATOR, token)
    return item is not None and not re.fullmatch("steps?|formulae?", text.words[token - 1])
