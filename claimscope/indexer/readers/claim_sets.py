"""Turns the claims of a publication, however they are marked up, into a list of live claims."""

import re
from collections.abc import Iterable

from claimscope.analyzers.claim_numbers import is_cancelled, number_prefix, split_claims

# No cancelled claim starts so, which spares most claims the full tests.
_OPENINGS = ("The ", "A ", "An ", "Method ", "Apparatus ", "Process ", "Device ")
_LONGEST_HEADING = 200
_SPANISH_ORDINAL = re.compile(r"(?<!\S)([I\d]{1,3})\s?[aªº]?\s?\.-(?=\s)")
# OCR often reads the full stop that ends a claim as a comma.
_COMMA_FOR_STOP = re.compile(r",(?=\n\d{1,3}\. (?:An?|The) )")
_FIRST_CLAIM = re.compile(r"^(?=[1lI] ?[.)] ?\D)", re.MULTILINE)


def live_claims(claims: Iterable[tuple[str, str]]) -> list[str]:
    """From pairs of number and text. A number is written in where place would not give it."""
    live: list[str] = []
    expected = 1
    for label, text in claims:
        if text.startswith(start := f"{expected}. ") and text.startswith(_OPENINGS, len(start)):
            number = expected
        elif is_cancelled(text):
            continue
        elif prefix := number_prefix(text):
            number = prefix.first
        else:
            number = int(label) if label.isdecimal() and len(label) < 9 and int(label) else expected
            text = text if number == expected else f"{number}. {text}"
        live.append(text)
        expected = number + 1
    return live


def claims_in(text: str) -> list[tuple[str, str]]:
    """The claims in one run of text, without a heading such as "I CLAIM;" above them."""
    text = _SPANISH_ORDINAL.sub(lambda match: match[1].replace("I", "1") + ".", text)
    first = _FIRST_CLAIM.search(text, 0, _LONGEST_HEADING)
    # A preamble that introduces numbered steps is no heading.
    if first and not re.search(r"(?i)compris|steps|consist|includ", text[: first.start()]):
        text = text[first.start() :]
    return [("", claim) for claim in split_claims(_COMMA_FOR_STOP.sub(".", text))]
