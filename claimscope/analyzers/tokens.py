"""The tokens that every tagger sees.

A token is a run of letters and digits, or one other character, so spacing around punctuation
("( 1 )", "1 .") cannot change a tagger's input.
"""

import re
from typing import NamedTuple

TOKEN = re.compile(r"[^\W_]+|\S")


class Tokens(NamedTuple):
    words: list[str]
    starts: list[int]
    ends: list[int]


def tokenize(text: str) -> Tokens:
    matches = list(TOKEN.finditer(text))
    return Tokens([m[0] for m in matches], [m.start() for m in matches], [m.end() for m in matches])
