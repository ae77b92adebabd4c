"""Headings that name a section, in the languages of the large offices."""

import re
from importlib.resources import files

MAX_HEADING_LENGTH = 200
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_ROWS = (files(__package__) / "headings.tsv").read_text("utf-8").splitlines()
_SECTION_OF = {
    _NOT_LETTERS.sub("", heading): section for section, heading in (r.split("\t") for r in _ROWS)
}
CLAIM_STATEMENT = (
    r"(?:what (?:is|(?:I|we) ) ?claim(?:ed)?(?: as new)?(?: and desired? to [a-z ]{10,80}?)?"
    r"(?: is| are)?(?: as follows)?"
    r"|(?:the (?:invention|following) (?:is )?|it is |that which is )claimed(?: is)?"
    r"|(?:I|we|I/we) (?:hereby )?claim(?: as (?:my|our) invention)?"
    r"|the claims defining the invention are as follows"
    r"|the embodiments of the invention in which an exclusive [a-z ]{20,80} as follows)"
)
_STATEMENT = re.compile(rf"(?:^|, |: |claims ){CLAIM_STATEMENT}\W*$", re.IGNORECASE)
DESCRIPTION_PART = (
    r"(?:(?:technical )?field(?: of (?:the )?(?:invention|disclosure))?"
    r"|background(?: art| of (?:the )?(?:invention|disclosure))?|summary of (?:the )?invention"
    r"|(?:cross.references? to )?related applications?(?:\(s\))?)"
)
_DESCRIPTION_PART = re.compile(rf"{DESCRIPTION_PART}:?", re.IGNORECASE)


def heads_part_of_description(text: str) -> bool:
    return bool(_DESCRIPTION_PART.fullmatch(text))


def section_headed(text: str) -> str:
    """The section that this text is the heading of, or ""."""
    if len(text) > MAX_HEADING_LENGTH:
        return ""
    if _STATEMENT.search(text):
        return "claims"
    # A wrapped sentence can leave "claims." or "claim 1," alone on a line.
    if text[:1].islower() or (text.endswith((".", ",")) and not text.isupper()):
        return ""
    if re.match(r"claims? \d", text, re.IGNORECASE):
        return ""
    return _SECTION_OF.get(_NOT_LETTERS.sub("", text.lower()), "")
