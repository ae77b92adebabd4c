"""An element that lists alternatives is met by any one of them."""

import re
from collections.abc import Iterator

MAX_ALTERNATIVES = 60
_OPENING = re.compile(
    r"\b(?:(?:selected|chosen)\s+from(?:\s+(?:the|a)\s+group(?:\s+(?:consisting|comprising))?(?:\s+of)?)?"
    r"|(?:at\s+least\s+one|one\s+or\s+more|any\s+one)\s+of"
    r"(?:\s+the\s+following(?:\s+\w+(?=:))?|(?!\s+(?:the|said)\b))"
    r"|either)\b:?",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"[,;]\s|\b(?:and/or|and|or)\b", re.IGNORECASE)
_LAST_SEPARATOR = re.compile(r"\b(?:and/or|and|or)\b", re.IGNORECASE)
_LIST_END = re.compile(r"[,;]\s|\s(?=(?:that|which|wherein|to|for|is|are)\b)|$")
_LAST_SEMICOLON = re.compile(r";\s*(and/or|and|or)\b[\s,]*", re.IGNORECASE)
_SEMICOLON = re.compile(r";\s*(?:(?:and/or|and|or)\b)?", re.IGNORECASE)
_CLAUSE_END = re.compile(r";|,\s+(?:and\s+)?wherein\b|$")
_CLAUSE = re.compile(r"\s*(?:\(?\w{1,4}\)\s*)?(?:where|\w{3,}ing\b)", re.IGNORECASE)
_NO_MEMBER = re.compile(
    r"\W*(?:an?\s+)?(?:mixtures?|combinations?)?\s*(?:thereof)?\W*", re.IGNORECASE
)


def semicolon_lists(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """The opening of each list like "one or more of: A; B; and C", and where its C starts."""
    position = 0
    while opening := _OPENING.search(text, position):
        position = opening.end()
        if not (last := _LAST_SEMICOLON.search(text, position)):
            return
        introduced = opening[0].endswith(":") or "group" in opening[0].lower()
        if introduced and _are_alike(text[position : last.start()], text[last.end() :], last[1]):
            yield opening, last.end()
            position = last.end()


def _are_alike(members: str, last: str, conjunction: str) -> bool:
    """Not in "one of: A or B; C; and D" or "one of: A; heating it; and cooling it".

    There the list ends before the first semicolon, and the claim's own elements follow.
    """
    first, *others = members.split(";")
    if _LAST_SEPARATOR.search(first) and (conjunction.lower() == "and" or "," in first):
        return False
    return bool(_CLAUSE.match(first)) or not any(map(_CLAUSE.match, [*others, last]))


def readings(element: str) -> list[str]:
    """The element with each member of its Markush group or "at least one of" list alone."""
    if found := next(semicolon_lists(element), None):
        opening, separator, end = found[0], _SEMICOLON, _CLAUSE_END.search(element, found[1])
    elif (first := _OPENING.search(element)) and (
        last := _LAST_SEPARATOR.search(element, first.end())
    ):
        opening, separator, end = first, _SEPARATOR, _LIST_END.search(element, last.end() + 1)
    else:
        return [element]
    stop = end.start() if end else len(element)
    members = [
        m for m in separator.split(element[opening.end() : stop]) if not _NO_MEMBER.fullmatch(m)
    ]
    if len(members) < 2:
        return [element]
    # Past the limit, neighbours share a reading.
    step = -(-len(members) // MAX_ALTERNATIVES)
    groups = (" ".join(members[first : first + step]) for first in range(0, len(members), step))
    return [f"{element[: opening.start()]} {group} {element[stop:]}" for group in groups]
