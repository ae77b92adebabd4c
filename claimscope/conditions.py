"""Filters and Boolean queries as a tree that each store translates for its engine."""

from dataclasses import dataclass
from typing import Literal

from claimscope.records import DateField

TextField = Literal["title", "abstract", "claims", "description", "assignee", "inventor"]
KeywordField = Literal["number", "country", "kind", "family", "ipc", "cpc"]

# The greatest `Near.distance`, and the most words that a match of one `Text` can span.
MAX_DISTANCE = 100
MAX_SPAN = 1000


@dataclass(frozen=True, slots=True)
class Word:
    """One token of `analyzers.words.plain_words`. `*` stands for any letters, `?` for one."""

    pattern: str


@dataclass(frozen=True, slots=True)
class AnyOf:
    options: tuple["Positional", ...]


@dataclass(frozen=True, slots=True)
class Near:
    """`right` starts at most `distance` words after `left` ends (1: adjacent, as in a phrase).

    Unless `ordered`, the two may also stand the other way round.
    """

    left: "Positional"
    right: "Positional"
    distance: int
    ordered: bool


Positional = Word | AnyOf | Near


@dataclass(frozen=True, slots=True)
class Text:
    """Unstemmed words in any one of the fields. A match never spans two paragraphs or claims."""

    fields: tuple[TextField, ...]
    words: Positional


@dataclass(frozen=True, slots=True)
class Keyword:
    """The patent has one of the values among its `stores.fields.keywords` for this field."""

    field: KeywordField
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class MayBeDated:
    """The date can lie from `start` to `end` (YYYYMMDD, included), by `dates.bounds`."""

    field: DateField
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Dsl:
    query: dict[str, object]


@dataclass(frozen=True, slots=True)
class And:
    """With no parts, matches everything."""

    parts: tuple["Condition", ...] = ()


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Condition"


Condition = Text | Keyword | MayBeDated | Dsl | And | Or | Not
EVERYTHING = And()
