"""Decodes a stored analysis, whole or as far as quoting needs it."""

import msgspec

from claimscope.records import Analysis, Claim, Element, Span


class _ClaimOutline(msgspec.Struct):
    number: int
    text: str
    depends_on: list[int] = []
    spans: list[Span] = []
    elements: list[Element] = []


class _Outline(msgspec.Struct):
    claims: list[_ClaimOutline] = []
    english: bool = True


def decode_analysis(json: bytes | msgspec.Raw, terms: bool) -> Analysis:
    if terms:
        return msgspec.json.decode(json, type=Analysis)
    outline = msgspec.json.decode(json, type=_Outline)
    claims = [Claim(*msgspec.structs.astuple(claim)) for claim in outline.claims]
    return Analysis(claims, english=outline.english)
