"""References from one claim to others, in English, German and French, past OCR damage."""

import re
from typing import Literal, NamedTuple

from claimscope.analyzers.claim_numbers import ROMAN_NUMERALS, ocr_number
from claimscope.analyzers.claim_text import ClaimText

_CLAIM = (
    r"(?:[cseg][l1i]a[il1](?:m|rn)s?(?: \( s \))?|c(?:alim|liam|lim|aim)s?"
    r"|(?:patent)?anspr(?:uchs?|(?:ü|ue|u)chen?)|revendications?)"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELLED = {
    w: n for words in (_ORDINALS, _CARDINALS, ROMAN_NUMERALS) for n, w in enumerate(words, 1)
}
_DIGITS = r"(?:\d[lo](?= )|[li][\dlo](?= )|\d{1,4}(?!\d)|l(?= ))"
_THROUGH = r"(?:[-‐‑–—−~]|to|through|thru|bis|à|a(?= \d))"
_JOIN = r"(?:, )?(?:and / or|or|and|oder|und|ou|et|&)|[,/]"
# Such a number is an amount, a step or a locant that happens to follow the reference.
_NO_CLAIM = r"(?! (?:%|°|\)|\. \d|- [a-z]|wt |parts? |mol |percent |(?:to|-) \d+ (?:%|wt |parts )))"
_NUMBERS = (
    rf" ?(?:(?:nos?|numbers?|nr|from|of|is|\#) )?(?:[.,:] )?(?P<numbers>"
    rf"(?:{_DIGITS}|(?:{'|'.join(_CARDINALS + ROMAN_NUMERALS)})(?= )(?! (?:or more|of) )|\( \d+ \))"
    rf"(?: (?:{_THROUGH}|{_JOIN}) (?P<again>(?:(?:in|of|to) )?{_CLAIM} )?{_DIGITS}{_NO_CLAIM})*)"
)
_EARLIER = (
    r"(?:prece+ding|proceeding|precedent|previous|foregoing|above(?: -)?(?: ?mentioned)?|prior"
    r"|afore\w+|earlier|vor(?:her|an|ig|steh|geh|aus)\w+|obigen|précédentes?|precedentes?)"
)
_WHICH = (
    r"(?:(?:at least |either |any ?)?(?:one |any |each |either )(?:or more )?(?:of )?"
    r"|einem (?:oder mehreren )?der |(?:l ['’] )?une (?:quelconque )?des )"
)
_CLAIM_WORD = re.compile(rf" {_CLAIM}(?=[ \d])")
_NUMBERED = re.compile(_NUMBERS)
_EARLIER_AFTER = re.compile(rf" (?:{_EARLIER}|qui précèdent)(?= )")
_BEFORE = re.compile(
    r" (?P<lead>(?:as )?(?:(?:claimed|defined|recited|described|set (?:forth|out)|specified|stated"
    r"|disclosed) (?:in|by) |accord(?:ing|ance) (?:to |with )?|in accordance (?:with|to) "
    r"|as (?:in|per) |pursuant to |nach |gemä(?:ß|ss) |selon |suivant )"
    r"|(?P<weak>of |in |to |by |with |from ))?"
    rf"(?P<phrase>(?P<which>{_WHICH})?(?P<article>the |an? |la |dem )?"
    rf"(?:(?P<earlier>{_EARLIER} )|(?P<ordinal>{'|'.join(_ORDINALS)}) )?(?:patent )?)$"
)
_ITEM = re.compile(rf"(?:(?P<through>(?<= ){_THROUGH}) (?:{_CLAIM} )?)?(?<![^ ])(?P<n>{_DIGITS})")
_EAST_ASIAN = re.compile(
    r"(?:請求項|权利要求|청구항) ?(\d{1,4})(?: ?[-~～至乃から]{1,2} ?(\d{1,4}))?"
)
# Misprints, trusted only in a preamble that opens with an article: "as claimed in 9", "of 4 claim",
# and "of claim, wherein", which has lost its number.
_DAMAGED = re.compile(
    r"(?:the|an?) (?:[^ ,;:]+ ){1,15}?(?P<reference>(?:(?:as )?(?:claimed|recited|set forth) in "
    r"|according to |in accordance with |of )(?P<numbers>(?P<n>\d{1,3})(?: claim)?|claim))"
    r" (?=(?:, )?(?:wherein|further|compris|characteri|in which))"
)
_LOOK_BACK = 90
_OPENING = 2000


class Reference(NamedTuple):
    """Tokens `start` to `end` are the CLAIM_REF, and `numbers_start` to `end` its CLAIM_REF_NUM."""

    start: int
    numbers_start: int
    end: int
    ranges: list[tuple[int, int]]
    earlier: Literal["all", "last"] | None = None


def find_references(claim: ClaimText) -> list[Reference]:
    references: list[Reference] = []
    position = claim.place(claim.body)
    while word := _CLAIM_WORD.search(claim.line, position):
        reference = _reference_at(claim, word, max(position, word.start() - _LOOK_BACK))
        position = claim.place(reference.end) if reference else word.end()
        if reference:
            references.append(reference)
    return references or _damaged(claim) or ([] if claim.text.isascii() else _east_asian(claim))


def _damaged(claim: ClaimText) -> list[Reference]:
    match = claim.match(_DAMAGED, claim.body) if claim.prefix else None
    if not match or not claim.prefix or int(match["n"] or 1) >= claim.prefix.first:
        return []
    if match["reference"] == f"of {match['n']}" and claim.words[claim.body] != "the":
        return []
    start, end = claim.stretch(*match.span("reference"))
    ranges = [(int(match["n"]), int(match["n"]))] if match["n"] else []
    numbers_start = claim.stretch(*match.span("numbers"))[0]
    return [Reference(start, numbers_start, end, ranges, None if ranges else "last")]


def _reference_at(claim: ClaimText, word: re.Match[str], earliest: int) -> Reference | None:
    line = claim.line
    before = _BEFORE.search(line, earliest, word.start() + 1)
    if before is None:
        return None
    start = claim.stretch(before.start(), word.end())[0]
    numbered = _NUMBERED.match(line, word.end())
    # "An insurance claim (12)" and "of a claim, one ..." are about claims, and refer to none.
    is_cited = before["lead"] and before["article"] not in ("a ", "an ")
    if numbered and (is_cited or numbered[0].lstrip()[0].isdigit()):
        first, end = claim.stretch(*numbered.span("numbers"))
        if numbered["again"]:
            first = claim.stretch(*word.span())[0]
        return Reference(start, first, end, _ranges(numbered["numbers"]))
    after = _EARLIER_AFTER.match(line, word.end())
    if not before["lead"] or (before["weak"] and not is_cited):
        return None
    first, end = claim.stretch(before.start("phrase"), (after or word).end())
    opening = line[: min(word.start(), _OPENING)]
    if before["earlier"] or after or (before["which"] and not before["weak"]):
        is_one = word[0].endswith(("m", "tion", "uch")) and before["article"] not in (None, "a ")
        if before["which"] or not is_one:
            return Reference(start, first, end, [], "all")
        is_subject_matter = before["weak"] and " compris" in opening
        return None if is_subject_matter else Reference(start, first, end, [], "last")
    if before["ordinal"] and f" a {before['ordinal']} claim " not in opening:
        return Reference(start, first, end, [(_SPELLED[before["ordinal"]],) * 2])
    return None


def _ranges(numbers: str) -> list[tuple[int, int]]:
    first, _, rest = numbers.partition(" ")
    if first in _SPELLED:
        numbers = f"{_SPELLED[first]} {rest}"
    ranges: list[tuple[int, int]] = []
    for item in _ITEM.finditer(numbers + " "):
        number = ocr_number(item["n"])
        if item["through"] and ranges and number >= ranges[-1][0]:
            ranges[-1] = (ranges[-1][0], number)
        else:
            ranges.append((number, number))
    return ranges


def _east_asian(claim: ClaimText) -> list[Reference]:
    references = []
    for match in _EAST_ASIAN.finditer(claim.line, claim.place(claim.body)):
        start, end = claim.stretch(*match.span())
        ranges = [(int(match[1]), int(match[2] or match[1]))]
        references.append(Reference(start, start, end, ranges))
    return references
