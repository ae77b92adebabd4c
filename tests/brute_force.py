"""What a condition means, written for plainness and with none of the stores' code."""

import re

from claimscope.analyzers.words import plain_words
from claimscope.conditions import And, AnyOf, Keyword, MayBeDated, Near, Not, Or, Text, Word
from claimscope.dates import bounds
from claimscope.stores.fields import keywords, texts


def meets(patent, condition):
    match condition:
        case And(parts):
            return all(meets(patent, part) for part in parts)
        case Or(parts):
            return any(meets(patent, part) for part in parts)
        case Not(part):
            return not meets(patent, part)
        case Keyword(field, values):
            return bool(set(values) & set(keywords(patent)[field]))
        case MayBeDated(field, start, end):
            earliest, latest = bounds(patent, field)
            return max(earliest, start) <= min(latest, end)
        case Text(fields, words):
            return any(spans(words, plain_words(v)) for f in fields for v in texts(patent)[f])


def spans(words, tokens):
    match words:
        case Word(pattern):
            regex = re.compile(pattern.replace("?", ".").replace("*", ".*"))
            return {(at, at) for at, token in enumerate(tokens) if regex.fullmatch(token)}
        case AnyOf(options):
            return {span for option in options for span in spans(option, tokens)}
        case Near(left, right, distance, ordered):
            rights = spans(right, tokens)
            pairs = [(a, b) for a in spans(left, tokens) for b in rights]
            pairs += [] if ordered else [(b, a) for a, b in pairs]
            return {(a[0], b[1]) for a, b in pairs if 1 <= b[0] - a[1] <= distance}
