"""What a store does: keep documents and find candidates. Ranking happens above it.

Reading methods are safe to call from several threads, and see each committed write without
reopening. A store that cannot answer raises StoreError; it never returns an empty answer instead.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Protocol

from claimscope.analyzers.enriched import EnrichedPatent, Int8s
from claimscope.conditions import EVERYTHING, Condition
from claimscope.records import Analysis, Patent

FORMAT_VERSION = 1
FITTED_DIMENSIONS = 256
MAX_NUMBER_LENGTH = 31


@dataclass(frozen=True, slots=True)
class Metadata:
    """`encoder` is what `--encoder` named, or None; `models` has a fingerprint for each model."""

    encoder: str | None
    dimensions: int
    passage_dimensions: int
    models: dict[str, str]
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True, slots=True)
class State:
    metadata: Metadata
    # Changes when the index gains a fitted space or is replaced. None without a fitted space.
    space_id: str | None


@dataclass(frozen=True, slots=True)
class Stored:
    patent: Patent
    analysis: Analysis
    revision: str


@dataclass(frozen=True, slots=True)
class Write:
    """`replaces` is the revision that the record was merged into, or None for a new number."""

    enriched: EnrichedPatent
    fitted_vector: Int8s | None
    replaces: str | None


@dataclass(frozen=True, slots=True)
class Candidate:
    number: str
    profile: bytes
    fitted_vector: Int8s | None


@dataclass(frozen=True, slots=True)
class Search:
    """Candidates wanted, each list taken among the patents that meet `condition`.

    - the best `k` by BM25 (k1=1.2, b=0.75) over `EnrichedPatent.stems`, for weighted `stems`
    - the nearest `k` to `vector`, and the nearest `k` to `fitted_vector`
    - every patent with one of `numbers` among its "number" keywords
    - the `newest` latest by publication date, for a condition searched alone
    """

    condition: Condition = EVERYTHING
    k: int = 0
    stems: Mapping[str, float] = field(default_factory=dict)
    vector: Int8s | None = None
    fitted_vector: Int8s | None = None
    numbers: Sequence[str] = ()
    newest: int = 0


@dataclass(frozen=True, slots=True)
class Found:
    """The union of the lists: each list best first, in the order above, without repeats."""

    numbers: list[str]
    # Over the whole index, whatever the condition; `frequencies` for each of `Search.stems`.
    patents: int
    frequencies: dict[str, int]


class Store(Protocol):
    @property
    def location(self) -> str:
        """Safe to print: no password."""

    def state(self) -> State | None:
        """None where no index exists yet. Reading never creates one."""

    def find(self, search: Search) -> Found: ...

    def candidates(self, numbers: Sequence[str]) -> list[Candidate]:
        """In the order given; unknown numbers are left out."""

    def get(self, numbers: Sequence[str], terms: bool = True) -> dict[str, Stored]:
        """By exact number; unknown numbers are left out.

        Without `terms`, analyses have no terms, novelty or technical spans, and decode faster.
        """

    def scan(self) -> Iterator[Patent]:
        """Every record once, in bounded memory."""

    def count(self) -> int: ...

    def size(self) -> int:
        """Bytes on disk."""

    def space(self) -> bytes | None:
        """The fitted space, opaque to the store: up to 20 MB."""

    def writing(self, metadata: Metadata) -> AbstractContextManager[None]:
        """Needed around the methods below. Creates the index with `metadata` if there is none.

        On leaving it, all that was written is searchable.
        """

    def put(self, writes: Sequence[Write]) -> list[str]:
        """Durable on return. Gives the numbers not written because `replaces` was out of date."""

    def delete(self, numbers: Sequence[str]) -> int: ...

    def keep_space(self, space: bytes) -> bytes:
        """Stores the space unless the index has one already. Returns the one that it now has."""

    def unfitted(self, limit: int) -> list[str]:
        """The lowest numbers that have no fitted vector. A zero vector counts as having one."""

    def put_fitted(self, vectors: Mapping[str, Int8s]) -> None:
        """Gives patents that lack a fitted vector theirs."""

    def rebuilding(self, metadata: Metadata) -> AbstractContextManager["Store"]:
        """An empty store, open for writing, that atomically replaces this one on a clean exit."""

    def close(self) -> None: ...
