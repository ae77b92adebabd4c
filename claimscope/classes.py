"""IPC and CPC symbols, spelt as `A45F 5/04`."""

import re
from functools import lru_cache

_SUBCLASS = r"([A-HY])\s{0,2}(\d\d)\s{0,2}([A-Z])"
_BROAD = re.compile(r"[A-HY](?:\d\d[A-Z]?)?")
_GROUP = r"[\s\-]{0,6}(\d{1,4})\s{0,6}[/:]\s{0,6}(\d{1,6})"
_WITH_SLASH = re.compile(_SUBCLASS + _GROUP)
_MAIN_GROUP = re.compile(_SUBCLASS + r"\s*(\d{1,4})/?")
# Before 2006: three columns for the main group, padded with spaces or zeros, then the subgroup.
_FIXED_WIDTH = re.compile(_SUBCLASS + r"( {2}\d| \d\d|\d\d\d)(\d{2,5})")
# WIPO's scheme files: four digits for the main group and six for the subgroup.
_FOURTEEN = re.compile(_SUBCLASS + r"(\d{4})(\d\d\d*?)0*")
_SPACED = re.compile(_SUBCLASS + r"\s*(\d{1,4})\s+(\d{2,6})")
_EDITION = re.compile(r"^\d\s*(?=[A-H])")
_IN_TEXT = re.compile(rf"(?<![A-Z]){_SUBCLASS}(?:{_GROUP}|(?![A-Z]))")


@lru_cache(maxsize=1 << 16)
def canonical_class(text: str, fixed_width: bool = False) -> str | None:
    """A symbol of any level, or None for anything else, such as a Locarno class.

    `A45F 504` is a main group unless `fixed_width` says that it is from a fixed-width field.
    """
    text = _EDITION.sub("", text[:80].strip().upper())
    if _BROAD.fullmatch(broad := text.replace(" ", "")):
        return broad
    match = _WITH_SLASH.match(text) or (_FOURTEEN.fullmatch(text) if len(text) == 14 else None)
    main = _MAIN_GROUP.fullmatch(text)
    if not match and (fixed_width or not main or text[4:6] == "  " or text[4] == "0"):
        match = _FIXED_WIDTH.fullmatch(text) or _SPACED.fullmatch(text)
    if match:
        return f"{match[1]}{match[2]}{match[3]} {int(match[4])}/{match[5].zfill(2)}"
    if main and fixed_width and len(main[4]) > 2:
        return f"{main[1]}{main[2]}{main[3]} {int(main[4][:-2])}/{main[4][-2:]}"
    return f"{main[1]}{main[2]}{main[3]} {int(main[4])}" if main else None


def classes_in(text: str) -> list[str]:
    """The distinct symbols in a cell or line that lists several, whatever separates them."""
    found = []
    for part in re.split(r"[;,|\n]", text.upper()):
        listed = [match[0] for match in _IN_TEXT.finditer(part)]
        symbols = [part] if len(listed) < 2 and canonical_class(part) else listed
        found += [canonical_class(symbol) for symbol in symbols]
    return list(dict.fromkeys(filter(None, found)))


def class_levels(code: str) -> list[str]:
    """`A45F 5/04` gives `A`, `A45`, `A45F`, `A45F 5` and itself."""
    return list(dict.fromkeys([code[:1], code[:3], code[:4], code.partition("/")[0], code]))
