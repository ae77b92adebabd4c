"""Splits a Boolean query into tokens, in the spellings of the offices' search tools."""

import re
from dataclasses import dataclass
from importlib.resources import files

from claimscope.errors import InputError

_LINES = (files(__package__) / "boolean_fields.txt").read_text("utf-8").splitlines()
# What each field code stands for.
FIELDS = {
    code: tuple(meaning.split())
    for meaning, _, codes in (line.partition(":") for line in _LINES)
    for code in codes.split()
}
FIELD_CODE = "|".join(FIELDS)
_QUOTES = '"“”„'
PHRASE = f"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]"
_ENDS = rf"(?=[\s()|{_QUOTES}]|$)"
_SUFFIX = r"\.[a-z]{2,11}(?:,[a-z]{2,11}){0,9}\." + _ENDS
# A61B 8/06 and US6836899 B1 are one value each, despite the space.
_BEFORE_SPACE = r"[a-hy]\d\d[a-z] {1,3}(?=\d{1,4}\b)|[a-z]{2,4}[\d,/]{5,15} (?=[a-z]\d\b)"
_TOKEN = re.compile(
    "|".join(
        f"(?P<{kind}>{pattern})"
        for kind, pattern in {
            "space": r"\s+",
            "open": r"\(",
            "close": r"\)",
            "phrase": PHRASE,
            "unclosed": f"[{_QUOTES}]",
            "or": rf"or{_ENDS}|\|\|?",
            "and": rf"(?:and|&&?){_ENDS}",
            "near": rf"(?:(?:adj|near)(?:/?\d+)?|(?:w|pre)/\d+){_ENDS}",
            "unsupported": rf"(?:(?:same|with)\d*|xor|prox(?:/\S*)?|not (?:adj|near)\d*){_ENDS}",
            "not": rf"(?:and)?not{_ENDS}|(?<![^\s(])-(?=[^\s\d)])",
            "prefix": r"@?[a-z_]{2,20}(?:,[a-z_]{2,20}){0,9}\s{0,3}(?:[<>]=?|[:=])"
            # A slash also joins ordinary words (in/out), so only a capital code goes before one.
            rf"|(?-i:(?:{FIELD_CODE.upper()})/(?!OUT\b))",
            "suffix": _SUFFIX,
            "range": r"\[[^\[\]]{0,80}\]",
            "word": rf"(?:{_BEFORE_SPACE})?"
            rf"(?:,(?:{_BEFORE_SPACE})|(?!{_SUFFIX})[^\s()|{_QUOTES}])+",
        }.items()
    ),
    re.IGNORECASE,
)
_CONTEXT = 36


class BooleanSyntaxError(InputError):
    """`position` is the offset of the fault in the query."""

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


@dataclass(frozen=True, slots=True)
class Token:
    kind: str
    text: str
    position: int
    query: str

    def error(self, advice: str) -> BooleanSyntaxError:
        """Shows the query around the token, with a caret under it."""
        start = max(0, self.position - _CONTEXT)
        shown = re.sub(r"\s", " ", self.query[start : self.position + _CONTEXT])
        caret = " " * (self.position - start) + "^"
        return BooleanSyntaxError(
            f"Boolean query, character {self.position + 1}: {advice}\n  {shown}\n  {caret}",
            self.position,
        )


def tokens_of(query: str) -> list[Token]:
    """Ends with a token of kind "end"."""
    tokens = [Token(m.lastgroup or "", m[0], m.start(), query) for m in _TOKEN.finditer(query)]
    for token in tokens:
        if token.kind == "unclosed":
            raise token.error("this quotation mark is never closed. Add the closing one.")
        if token.kind == "unsupported":
            raise token.error(
                f"{token.text.upper()} is not an operator here. Use AND, OR, NOT, ADJn or NEARn, "
                "or put the word in quotation marks to search for it."
            )
    return [*(t for t in tokens if t.kind != "space"), Token("end", "", len(query), query)]
