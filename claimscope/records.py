"""The data model. Offsets count characters of the verbatim text; dates are ISO strings.

A date may be partial (`2001` or `2001-05`). An empty string, an empty list and None all mean
that the record lacks the field.
"""

from dataclasses import dataclass, field
from typing import Literal

DateField = Literal["publication", "filing", "priority"]
Mode = Literal["hybrid", "element", "dense", "lexical"]
Section = Literal["title", "abstract", "claim", "description"]
Status = Literal[
    "prior_art", "uncertain_date", "filed_earlier", "published_after_priority", "after_cutoff"
]


@dataclass(frozen=True, slots=True)
class Citation:
    publication_number: str
    by_examiner: bool | None = None


@dataclass(frozen=True, slots=True)
class Patent:
    publication_number: str
    title: str = ""
    abstract: str = ""
    description: list[str] = field(default_factory=list)
    # Printed numbers ("0012"), one for each item of `description` ("" for a heading), or empty.
    paragraph_numbers: list[str] = field(default_factory=list)
    claims: list[str] = field(default_factory=list)
    priority_date: str | None = None
    filing_date: str | None = None
    publication_date: str | None = None
    family_id: str | None = None
    application_number: str | None = None
    # Applications that this one claims priority from or continues: they tie a family together
    # in dumps that have no family id.
    priority_numbers: list[str] = field(default_factory=list)
    ipc: list[str] = field(default_factory=list)
    cpc: list[str] = field(default_factory=list)
    assignees: list[str] = field(default_factory=list)
    inventors: list[str] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class ReadFailure:
    """A record or file that could not be read. `position` is such as "line 12" or "document 3"."""

    file: str
    position: str
    cause: str

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.position, self.cause) if part)


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class Element:
    """A row of a claim chart. The preamble has level 0; `parent` indexes the claim's elements."""

    start: int
    end: int
    level: int
    parent: int | None


@dataclass(frozen=True, slots=True)
class Term:
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Novelty:
    term: str
    score: float


@dataclass(frozen=True, slots=True)
class Claim:
    number: int
    text: str
    depends_on: list[int] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    elements: list[Element] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    novelty: list[Novelty] = field(default_factory=list)
    technical_spans: list[Span] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Analysis:
    """The live claims of one patent. Text that is not English gets a claim tree and no more."""

    claims: list[Claim] = field(default_factory=list)
    abstract_terms: list[Term] = field(default_factory=list)
    english: bool = True


@dataclass(frozen=True, slots=True)
class Passage:
    """A verbatim quote and its place.

    `index` is the place in `Patent.description`, or the claim's number; `start` and `end` are
    offsets in that item, and a quote that runs on into the next items ends in item `last_index`.
    """

    section: Section
    index: int
    last_index: int
    start: int
    end: int
    place: str
    text: str


@dataclass(frozen=True, slots=True)
class QueryElement:
    text: str
    weight: float = 1.0
    required: bool = False
    level: int = 1

    @property
    def searched(self) -> bool:
        """Weight 0 drops an element, unless it is required."""
        return bool((self.weight or self.required) and self.text.strip())


@dataclass(frozen=True, slots=True)
class DateRange:
    """Both ends are included. A partial date stands for its whole month or year."""

    field: DateField = "publication"
    start: str | None = None
    end: str | None = None


@dataclass(frozen=True, slots=True)
class Filters:
    """Values within a list are alternatives; all the lists must hold."""

    ipc: list[str] = field(default_factory=list)
    cpc: list[str] = field(default_factory=list)
    countries: list[str] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    assignees: list[str] = field(default_factory=list)
    inventors: list[str] = field(default_factory=list)
    dates: list[DateRange] = field(default_factory=list)
    boolean: str | None = None
    # Elasticsearch query DSL, for that store only.
    dsl: dict[str, object] | None = None


@dataclass(frozen=True, slots=True)
class Query:
    """Give `text`, `patent` or `elements`; or `filters.boolean` alone.

    With `patent` or `text`, `elements` replaces the analysed elements and keeps the rest.
    """

    text: str | None = None
    patent: str | None = None
    claim: int | None = None
    elements: list[QueryElement] = field(default_factory=list)
    mode: Mode = "hybrid"
    before: str | None = None
    date_field: DateField = "publication"
    exclude: list[str] = field(default_factory=list)
    filters: Filters = field(default_factory=Filters)
    citations: bool = True
    hide_cited: bool = False
    collapse_families: bool = True
    relevant: list[str] = field(default_factory=list)
    not_relevant: list[str] = field(default_factory=list)
    k: int = 10
    offset: int = 0
    # False skips the quotes, for runs that only need the order.
    evidence: bool = True


@dataclass(frozen=True, slots=True)
class Evidence:
    """A reference's best passage for one element.

    `score` is a calibrated strength from 0 to 1; `matches` are offsets in `passage.text`.
    """

    element: str
    score: float
    passage: Passage | None
    matches: list[tuple[int, int]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Hit:
    """`status` is None when the query has no cut-off; `note` explains any status but prior art."""

    publication_number: str
    rank: int
    score: float
    title: str = ""
    priority_date: str | None = None
    filing_date: str | None = None
    publication_date: str | None = None
    assignees: list[str] = field(default_factory=list)
    status: Status | None = None
    note: str = ""
    family_members: list[str] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class ClaimHit:
    """An independent claim that a product may fall under. `score` is led by its weakest element.

    Each piece of evidence is one of the claim's elements with a quote from the product's text.
    A close patent whose claims cannot be read is listed as claim 0, with a `note`.
    """

    publication_number: str
    claim: int
    rank: int
    score: float
    all_elements_met: bool
    title: str
    assignees: list[str]
    evidence: list[Evidence]
    note: str = ""


@dataclass(frozen=True, slots=True)
class Combination:
    """References that together cover a claim; `weakest` is the score of its worst element."""

    references: list[str]
    weakest: float
    covered: int


@dataclass(frozen=True, slots=True)
class SearchLog:
    query: Query
    cutoff: str | None
    searched_at: str
    index: str
    patents: int
    models: dict[str, str]
    version: str


@dataclass(frozen=True, slots=True)
class Chart:
    """Each reference has one `evidence` item for each of `elements`, in the same order."""

    elements: list[QueryElement]
    references: list[Hit]
    singles: list[Combination]
    pairs: list[Combination]
    triples: list[Combination]
    log: SearchLog


@dataclass(frozen=True, slots=True)
class IngestSummary:
    """`not_english` counts among the added and updated."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    not_english: int = 0
    failures: list[ReadFailure] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Stats:
    location: str
    patents: int
    bytes: int
    format_version: int
    models: dict[str, str]
    fitted_space: bool
