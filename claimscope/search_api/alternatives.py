"""An element that lists alternatives is met by any one of them."""

import re

MAX_ALTERNATIVES = 60
_OPENING = re.compile(
    r"\b(?:(?:selected|chosen)\s+from(?:\s+(?:the|a)\s+group(?:\s+(?:consisting|comprising))?(?:\s+of)?)?"
    r"|(?:at\s+least\s+one|one\s+or\s+more|any\s+one)\s+of(?!\s+(?:the|said)\b)(?:\s+the\s+following)?"
    r"|either)\b:?",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"[,;]\s|\b(?:and/or|and|or)\b", re.IGNORECASE)
_LAST_SEPARATOR = re.compile(r"\b(?:and/or|and|or)\b", re.IGNORECASE)
_LIST_END = re.compile(r"[,;]\s|\s(?=(?:that|which|wherein|to|for|is|are)\b)|$")
_NO_MEMBER = re.compile(
    r"\W*(?:an?\s+)?(?:mixtures?|combinations?)?\s*(?:thereof)?\W*", re.IGNORECASE
)


def readings(element: str) -> list[str]:
    """The element with each member of its Markush group or "at least one of" list alone."""
    opening = _OPENING.search(element)
    last = opening and _LAST_SEPARATOR.search(element, opening.end())
    if not opening or not last:
        return [element]
    end = _LIST_END.search(element, last.end() + 1)
    stop = end.start() if end else len(element)
    members = [
        m for m in _SEPARATOR.split(element[opening.end() : stop]) if not _NO_MEMBER.fullmatch(m)
    ]
    if len(members) < 2:
        return [element]
    # Past the limit, neighbours share a reading.
    step = -(-len(members) // MAX_ALTERNATIVES)
    groups = (" ".join(members[first : first + step]) for first in range(0, len(members), step))
    return [f"{element[: opening.start()]} {group} {element[stop:]}" for group in groups]
