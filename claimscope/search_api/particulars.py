"""Small words that decide whether a quote meets an element: amounts, type letters, negation.

Stems and vectors do not see them, so "900 °C" would otherwise meet "100 to 120 °C".
"""

import math
import re
from typing import NamedTuple

from claimscope.analyzers.words import stems

_NUMBER = r"\d{1,9}(?:,\d{3})*(?:\.\d{1,9})?"
_UNIT = (
    r"°\s?[CFK]|degrees?\s[CFK]|%|percent\b|"
    r"(?:[nµμumck]?m|[mk]?g|m?[lL]|[kMG]?Hz|[mk]?[VW]|[kMG]?Pa|psi|bar|rpm|ppm|dB)\b"
)
_AMOUNT = re.compile(
    r"(?:(?P<bound>(?:(?:no|not)\s)?(?:less|lower|smaller|more|greater|higher|larger)\sthan"
    r"(?:\sor\sequal\sto)?|at\s(?:least|most)|up\sto|below|above)\s(?:about\s)?)?"
    rf"(?<![\w.])(?P<low>{_NUMBER})(?:\s?(?:{_UNIT})?\s?(?:to|and|[-–])\s?(?:about\s)?(?P<high>{_NUMBER}))?"
    rf"\s?(?P<unit>{_UNIT})(?P<open>\sor\s(?:less|lower|more|greater|higher))?"
)
_UPPER_BOUND = re.compile("less|lower|smaller|most|up|below")
_TYPE_LETTER = re.compile(r"(?<![\w-])(?:([a-z])-(?=([a-z]{3}))|(\d)-?([dg])\b)", re.IGNORECASE)
_NEGATION = re.compile(
    r"\b(?:no|without|free\sof|devoid\sof|absence\sof|lacks?|lacking|"
    r"not\s(?:have|include|comprise|contain|use|require))\s(?:(?:an?|any|the)\s)?([^\W\d_]+)",
    re.IGNORECASE,
)
# "About" and rounding.
_TOLERANCE = 0.1


class _Amount(NamedTuple):
    unit: str
    low: float
    high: float


class Particulars:
    """Those of one element."""

    def __init__(self, element: str) -> None:
        self._amounts = _amounts(element)
        self._types = _type_letters(element)
        negated = {stem for word in _NEGATION.findall(element) for stem in stems(word)}
        self._present = set(stems(element)) - negated

    def contradicted_by(self, quote: str) -> bool:
        """Only a quote that says otherwise counts, not one that is silent."""
        return self._other_amount(quote) or self._other_type(quote) or self._denied(quote)

    def _other_amount(self, quote: str) -> bool:
        given = _amounts(quote) if self._amounts else []
        return any(
            (same := [each for each in given if each.unit == wanted.unit])
            and not any(
                each.low <= wanted.high * (1 + _TOLERANCE)
                and each.high >= wanted.low * (1 - _TOLERANCE)
                for each in same
            )
            for wanted in self._amounts
        )

    def _other_type(self, quote: str) -> bool:
        given = _type_letters(quote) if self._types else {}
        return any(
            kind in given and given[kind].isdisjoint(own) for kind, own in self._types.items()
        )

    def _denied(self, quote: str) -> bool:
        denied = [stem for word in _NEGATION.findall(quote) for stem in stems(word)]
        wanted = self._present.intersection(denied)
        return any(stems(quote).count(stem) == denied.count(stem) for stem in wanted)


def _amounts(text: str) -> list[_Amount]:
    amounts = []
    for match in _AMOUNT.finditer(" ".join(text.split())):
        low = float(match["low"].replace(",", ""))
        high = float(match["high"].replace(",", "")) if match["high"] else low
        if bound := match["bound"] or match["open"]:
            upper = bool(_UPPER_BOUND.search(bound)) != bound.startswith("no")
            low, high = (-math.inf, high) if upper else (low, math.inf)
        unit = re.sub(r"degrees?|°|\s", "", match["unit"]).replace("percent", "%")
        amounts.append(_Amount(unit.replace("µ", "u").replace("μ", "u"), low, high))
    return amounts


def _type_letters(text: str) -> dict[str, set[str]]:
    """The n of "n-type" under "typ", and the 3 of "3D" under "d"."""
    found: dict[str, set[str]] = {}
    for letter, word, digit, suffix in _TYPE_LETTER.findall(text.lower()):
        found.setdefault(word or suffix, set()).add(letter or digit)
    return found
