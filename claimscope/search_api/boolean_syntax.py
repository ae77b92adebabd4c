"""The grammar of Boolean queries. Tightest first: fields, ADJ and NEAR, NOT, AND, OR."""

from dataclasses import dataclass
from typing import Literal

from claimscope.search_api.boolean_tokens import Token, tokens_of

MAX_NESTING = 30
_VALUES = ("word", "phrase", "range")
_OPENS_OPERAND = (*_VALUES, "open", "not", "prefix")


@dataclass(frozen=True, slots=True)
class Node:
    """`token` is the value, the field code, or the operator (for AND and OR: the first token)."""

    kind: Literal["value", "field", "near", "not", "and", "or"]
    token: Token
    parts: tuple["Node", ...] = ()


def syntax_tree(query: str) -> Node:
    return _Parser(tokens_of(query)).whole()


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._left = tokens[::-1]

    @property
    def _next(self) -> Token:
        return self._left[-1]

    def _take(self, *kinds: str) -> Token | None:
        return self._left.pop() if self._next.kind in kinds else None

    def whole(self) -> Node:
        node = self._any(0)
        if self._next.kind != "end":
            raise self._next.error("this closing parenthesis has no opening one. Remove it.")
        return node

    def _any(self, depth: int) -> Node:
        first, parts = self._next, [self._all(depth)]
        while self._take("or"):
            parts.append(self._all(depth))
        return Node("or", first, tuple(parts)) if parts[1:] else parts[0]

    def _all(self, depth: int) -> Node:
        first, parts = self._next, [self._negated(depth)]
        while self._take("and") or self._next.kind in _OPENS_OPERAND:
            parts.append(self._negated(depth))
        return Node("and", first, tuple(parts)) if parts[1:] else parts[0]

    def _negated(self, depth: int) -> Node:
        if token := self._take("not"):
            return Node("not", token, (self._negated(self._deeper(depth, token)),))
        node = self._fielded(depth)
        while token := self._take("near"):
            depth = self._deeper(depth, token)
            node = Node("near", token, (node, self._fielded(depth)))
        return node

    def _fielded(self, depth: int) -> Node:
        prefix = self._take("prefix")
        node = self._operand(depth)
        field = prefix or self._take("suffix")
        if self._next.kind == "suffix":
            raise self._next.error("this is a second field for the same words. Keep one.")
        return Node("field", field, (node,)) if field else node

    def _operand(self, depth: int) -> Node:
        if token := self._take(*_VALUES):
            return Node("value", token)
        if token := self._take("open"):
            node = self._any(self._deeper(depth, token))
            if not self._take("close"):
                raise token.error("this parenthesis is never closed. Add the closing one.")
            return node
        place = f"before {self._next.text}" if self._next.text else "at the end"
        raise self._next.error(
            f"a word, phrase or group is missing {place}. "
            "Add one; to search for a word such as NEAR, put it in quotation marks."
        )

    @staticmethod
    def _deeper(depth: int, token: Token) -> int:
        if depth == MAX_NESTING:
            raise token.error(f"the query nests more than {MAX_NESTING} deep. Simplify it.")
        return depth + 1
