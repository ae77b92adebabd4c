"""A claim as lower-case tokens, so that neither spacing nor case changes its analysis."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

from claimscope.analyzers.claim_numbers import number_prefix
from claimscope.analyzers.tokens import tokenize
from claimscope.records import Span

# Token positions, the end excluded.
Stretch = tuple[int, int]


class ClaimText:
    """`line` has a space before and after each token. The wording starts at token `body`."""

    __slots__ = ("_places", "body", "ends", "line", "prefix", "starts", "text", "words")

    def __init__(self, text: str) -> None:
        written, self.starts, self.ends = tokenize(text)
        self.text = text
        self.line = f" {' '.join(written).lower()} "
        self.words = self.line.split()
        self.prefix = number_prefix(text)
        self.body = bisect_left(self.starts, self.prefix.body) if self.prefix else 0
        self._places = list(accumulate([len(word) + 1 for word in self.words], initial=1))

    def place(self, token: int) -> int:
        """The offset in `line` of the space before a token."""
        return self._places[token] - 1

    def stretch(self, start: int, end: int) -> Stretch:
        """The tokens that `line[start:end]` touches."""
        first = bisect_right(self._places, start + 1) - 1
        return first, bisect_left(self._places, end)

    def find(self, pattern: re.Pattern[str]) -> Iterator[Stretch]:
        matches = pattern.finditer(self.line, self.place(self.body))
        return (self.stretch(*match.span()) for match in matches)

    def match(self, pattern: re.Pattern[str], token: int) -> re.Match[str] | None:
        return pattern.match(self.line, self._places[token])

    def span(self, first: int, end: int, label: str) -> Span:
        return Span(self.starts[first], self.ends[end - 1], label)
