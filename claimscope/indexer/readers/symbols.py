"""Characters that patent files give by name."""

from functools import cache
from html.entities import html5
from importlib.resources import files


@cache
def _tables() -> list[dict[str, str]]:
    tables = []
    for block in (files(__package__) / "symbols.txt").read_text("utf-8").split("\n\n"):
        words = block.partition("\n")[2].split()
        tables.append(dict(zip(words[::2], words[1::2], strict=True)))
    return tables


def referenced(name: str) -> str:
    """What `&name;` stands for: μ for `mgr`, `mu`, `b.mu` and `#x3bc`; `[name]` if unknown."""
    if not name.startswith("#"):
        name = name.removeprefix("b.")
        return html5.get(name + ";") or _tables()[0].get(name) or f"[{name}]"
    try:
        code = int(name[2:], 16) if name[1:2] in "xX" else int(name[1:])
    except ValueError:
        return " "
    is_allowed = code == 10 or 32 <= code < 0xD800 or 0xE000 <= code < 0xFFFE
    return chr(code) if is_allowed or 0x10000 <= code <= 0x10FFFF else " "


def aps_symbol(name: str) -> str | None:
    """`mu` gives μ and `DELTA` Δ. Other names of HTML5 give no letter, or `.in.` would be one."""
    if symbol := _tables()[1].get(name):
        return symbol
    symbol = html5.get((name.title() if name.isupper() else name) + ";", "")
    is_greek = "Α" <= symbol <= "ω"
    return symbol if is_greek or name in ("times", "div", "infin", "perp", "cent") else None
