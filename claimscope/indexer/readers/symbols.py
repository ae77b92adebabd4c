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


def entity(name: str) -> str | None:
    """`mgr` and `mu` give μ; so does `b.mu`, its bold form."""
    return _tables()[0].get(name) or html5.get(name.removeprefix("b.") + ";")


def aps_symbol(name: str) -> str | None:
    """`mu` gives μ and `DELTA` Δ. Other names of HTML5 give no letter, or `.in.` would be one."""
    if symbol := _tables()[1].get(name):
        return symbol
    symbol = html5.get((name.title() if name.isupper() else name) + ";", "")
    is_greek = "Α" <= symbol <= "ω"
    return symbol if is_greek or name in ("times", "div", "infin", "perp", "cent") else None
