"""Other search tools' syntax. Read as plain words, it would silently find the wrong patents."""

import re

from claimscope.search_api.boolean_tokens import FIELD_CODE, PHRASE, Token

_START = r"(?<![^\s(|:=])"
_END = r"(?![^\s()|])"
_WORD = r"[^\s()|:=\"]{0,100}"
_OPERATOR = rf"(?:and|or|not|(?:adj|near)[/\d]*){_END}"
_ADVICE = {
    rf"(?:adj|near|w/|pre/)/?(?:\s*\(\d+\)|\s+\d+)\s+(?!{_OPERATOR})(?=[\w\"(*])": (
        "a distance is joined to its operator, as in a NEAR5 b"
    ),
    rf"(?:[wn]?/[sp]|n?/\d+|onear[/\d]*|around\(\d+\)|\(\d+[aw]\)|and/or){_END}": (
        "this is not an operator here. Use AND, OR, NOT, ADJn or NEARn"
    ),
    rf"{_WORD}(?:~\d*{_END}|\^\d)": "~ and ^ are not operators here. For proximity write a NEAR3 b",
    rf"{_WORD}[^\W_](?:[+!]+{_END}|[#%][a-z])": "the wildcards are *, $n and ?, as in connect*",
    r"![\w(]|(?<=[:=])-[a-z]": "to leave a word out, write NOT before it and its field",
    r"['‘][a-z]": 'a phrase takes double quotation marks, as in "heat sink"',
    r"\[(?![^\]]{0,80}\sto\s)[^\]]{0,80}\s": "group words with parentheses",
    rf"{_WORD}(?:\.(?:{FIELD_CODE})(?:,[a-z]+)*|(?-i:(?:/(?:{FIELD_CODE.upper()}))+)){_END}"
    rf"|(?:{FIELD_CODE})\s+(?:all|any|within)\s+\"": "write a field as pump.ti. or ti:pump",
    r"(?<=[:=])\d[\d/-]{3,9}\s+to\s+\d": "write a range as pd:2001..2005",
}
_SLIPS = [
    (re.compile(rf"(?:{_START}|(?<=[\")]))(?:{pattern})", re.IGNORECASE), advice)
    for pattern, advice in _ADVICE.items()
]


def refuse_slips(query: str) -> None:
    unquoted = re.sub(PHRASE, lambda phrase: '"' * len(phrase[0]), query)
    for pattern, advice in _SLIPS:
        if slip := pattern.search(unquoted):
            raise Token("slip", slip[0], slip.start(), query).error(
                f"{advice}. If it is text to search for, put it in quotation marks."
            )
