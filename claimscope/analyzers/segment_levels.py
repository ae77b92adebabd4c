"""Features for the question: which earlier element does this one detail?"""

import re
from typing import NamedTuple

from claimscope.analyzers.segment_lists import SUCCESSIVE_LABELS
from claimscope.analyzers.segment_marks import MarkedClaim
from claimscope.analyzers.segment_shape import first_verb, outline, size_class
from claimscope.models.scorer import Row

MAX_LEVEL = 8
# The class letters of "and", "or", bullets and item numbers, which open an element of any kind.
_LEAD = re.compile(r"(?P<joined>[&|],?)?[F-]*(?P<item>\(?[01a]\)|[01a]\.)?[Fl]?")
_SUBJECT = re.compile(r"[wkhpuyW:,-]{0,4}(?:[eq]+o?)*[ts]+(?P<name>[qgd-]*[nzm1][nzmqg1-]*)")
_CLAIMED = re.compile(r"p?[at]?(?P<name>[nzmqgdl1-]*[nzm])")
_LIST_CUE = re.compile(r"[cCk:]")
_KINDS = str.maketrans("stazmq01*dlCFe", "ttnnnnnnngncnt")


class Opening(NamedTuple):
    """How an element begins, and what it offers to those that follow.

    `origin` is the element that first names this one's subject, and `mention` the last.
    """

    kind: str
    mark: str
    joined: str
    outline: str
    item: str
    inner_kind: str
    inner_item: str
    label: str
    has_colon: bool
    verb: str
    size: int
    subject: str
    origin: int | None
    mention: int | None


class Run(NamedTuple):
    """Elements that share a parent, by place, and their last item label. "; and" closes a list."""

    first: int
    last: int
    has_colon: bool
    is_closed: bool
    label: str


def first_path(found: list[Opening]) -> list[Run]:
    return [Run(0, 0, False, False, ""), Run(1, 1, found[1].has_colon, False, found[1].label)]


def attach(found: list[Opening], path: list[Run], depth: int) -> None:
    """Puts the next element at `depth`, 1 being just under the preamble."""
    place = path[-1].last + 1
    this = found[place]
    run = path[depth] if depth < len(path) else Run(place, place, False, False, "")
    is_closed = bool(this.joined) and not this.has_colon
    has_colon = run.has_colon or this.has_colon
    path[depth:] = [Run(run.first, place, has_colon, is_closed, this.label or run.label)]


def numbered_depth(found: list[Opening], path: list[Run]) -> int | None:
    """The depth of item "(b)", if the next element is item "(c)"."""
    this = found[path[-1].last + 1]
    depths = range(len(path) - 1, 0, -1) if this.item else ()
    return next((n for n in depths if (path[n].label, this.label) in SUCCESSIVE_LABELS), None)


def openings(claim: MarkedClaim, shape: str, starts: list[int]) -> list[Opening]:
    """One for the preamble, then one for the element at each of `starts`."""
    words = claim.text.words
    first_seen: dict[str, int] = {}
    last_seen: dict[str, int] = {}
    found = []
    edges = [claim.text.body, *starts, len(words)]
    for place, start in enumerate(edges[:-1]):
        end = edges[place + 1]
        kind, joined, label, body = _beginning(claim, shape, start)
        named = _SUBJECT.match(shape, body, end)
        subject = _head(words, shape, *named.span("name")) if named else ""
        colon = shape.find(":", start, end)
        cue = _LIST_CUE.search(shape, start, min(end, start + 12))
        inner = colon + 1 if colon >= 0 else cue.end() if cue else start
        inner_kind, _, inner_label, _ = _beginning(claim, shape, inner)
        found.append(
            Opening(
                kind,
                shape[start - 1] if shape[start - 1] in ",;:." else "",
                joined,
                outline(shape[body : body + 10])[:3],
                _style(label),
                inner_kind,
                _style(inner_label),
                label or inner_label,
                colon >= 0,
                first_verb(shape, body + 1, end),
                size_class(end - start),
                subject,
                first_seen.get(subject),
                last_seen.get(subject),
            )
        )
        seen = dict.fromkeys(words[start:end], place)
        last_seen.update(seen)
        first_seen.update(dict.fromkeys(seen.keys() - first_seen.keys(), place))
    return found


def _beginning(claim: MarkedClaim, shape: str, start: int) -> tuple[str, str, str, int]:
    lead = _LEAD.match(shape, start)
    assert lead
    label = claim.text.words[lead.end("item") - 2] if lead["item"] else ""
    body = lead.end()
    kind = "n" if shape[body + 1] == "m" and shape[body] == "g" else shape[body].translate(_KINDS)
    return kind, (lead["joined"] or "")[:1], label, body


def _style(label: str) -> str:
    return label and ("0" if label[0].isdigit() else "a" if label.strip("ivx") else "i")


def _head(words: list[str], shape: str, start: int, end: int) -> str:
    """The noun of "said first locking arm extending", which is its last plain word."""
    nouns = [token for token in range(start, end) if shape[token] == "n"]
    return words[nouns[-1] if nouns else end - 1]


def level_rows(found: list[Opening], path: list[Run], dependent: bool) -> list[Row]:
    """A row for each possible parent of the next element.

    `path` runs from the preamble down to the last element.
    """
    place = path[-1].last + 1
    this, last = found[place], found[place - 1]
    lists = [depth for depth, run in enumerate(path) if run.has_colon]
    following = found[place + 1] if place + 1 < len(found) else None
    kind = this.mark + this.joined + this.kind
    rows: list[Row] = []
    for depth, (_, above, *_) in enumerate(path[: MAX_LEVEL - dependent]):
        parent = found[above]
        run = path[depth + 1] if depth + 1 < len(path) else None
        beside = run.last if run else None
        in_list = (
            f"{depth + 1 in lists:d}{depth + 1 in lists[-1:]:d}{run.is_closed if run else '-'}"
        )
        sibling = None if beside is None else found[beside]
        rise = min(len(path) - 1 - depth, 3)
        move = f"{rise}{min(depth, 2)}"
        likeness = "-"
        if sibling:
            likeness = f"{this.kind == sibling.kind:d}{this.kind == sibling.inner_kind:d}"
        rows.append(
            (
                move,
                f"{min(depth, 5)}",
                f"{rise}{kind}",
                f"{min(depth, 3)}{kind}",
                f"{rise}{this.outline}",
                this.kind,
                this.mark + this.joined,
                last.mark + last.joined + last.kind,
                this.kind + parent.kind,
                this.kind + (sibling.kind if sibling else "-"),
                this.mark + (sibling.mark + sibling.joined if sibling else "-"),
                this.joined + likeness,
                this.mark + likeness,
                sibling is not None and this.outline[:2] == sibling.outline[:2],
                this.item + "/" + (sibling.item or sibling.inner_item if sibling else "-"),
                f"{parent.has_colon:d}{sibling.has_colon if sibling else '-'}{this.mark}",
                f"{_relation(this.origin, above, beside)}{bool(depth):d}",
                _relation(this.mention, above, beside),
                this.subject
                and (this.subject == parent.subject)
                + 2 * (sibling is not None and this.subject == sibling.subject),
                f"{rise}{following.mark + following.joined + following.kind if following else ''}",
                f"{rise}{dependent:d}",
                f"{in_list}{this.mark}{this.kind in 'twk'}",
                f"{in_list}{this.joined}",
                run is not None
                and this.kind in (found[run.first].kind, found[run.first].inner_kind),
                f"{rise}{this.kind}{this.verb}",
                sibling is not None and this.verb == sibling.verb,
                this.size,
                last.size,
            )
        )
    return rows


def main_transition(claim: MarkedClaim, shape: str, found: list[Opening]) -> int | None:
    """The element "said latch comprising", if it follows a preamble that was cut into pieces."""
    subject = _CLAIMED.match(shape, claim.text.body)
    if claim.opening or not subject:
        return None
    names = (_head(claim.text.words, shape, *subject.span("name")), "improvement")
    for place, element in enumerate(found[1:], 1):
        if element.subject in names and element.verb == "c":
            return place
        if element.has_colon or element.kind == "c" or element.outline[:2] == "hC":
            break
    return None


def _relation(element: int | None, parent: int, sibling: int | None) -> str:
    if element is None:
        return "none"
    return "parent" if element == parent else "sibling" if element == sibling else "other"
