"""Cuts running text into claims."""

import re

_START = re.compile(r"(?:^|(?<=[.\n])) *(\d{1,3}) ?[.)] ")


def split_claims(text: str) -> list[str]:
    starts: list[int] = []
    for match in _START.finditer(text):
        if int(match[1]) == len(starts) + 1:
            starts.append(match.start())
    starts = starts or [0]
    claims = (text[a:b].strip() for a, b in zip(starts, [*starts[1:], len(text)], strict=True))
    return list(filter(None, claims))


def live_claims(claims: list[str]) -> list[str]:
    return claims
