"""Claims whose novel keywords are known, exactly or by a stand-in (the novelty paper, 4.2)."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from claimscope.analyzers.claim_numbers import split_claims
from claimscope.analyzers.claim_tree import claim_tree
from claimscope.analyzers.novelty_keywords import keywords_in
from claimscope.errors import InputError
from claimscope.indexer.readers.decoding import decoded
from claimscope.records import Patent

_TWO_PART_CUE = re.compile(r"[\s,;]*+\bcharacteri[sz]ed\s+in\s+that\b[\s:,]*+", re.IGNORECASE)


class Case(NamedTuple):
    """The first independent claim of `claims` is scored. What `known` lacks of it is novel."""

    claims: list[str]
    known: str
    section: str


class Pair(msgspec.Struct):
    filed_claims: list[str]
    granted_claims: list[str]
    ipc: list[str] = []


def read_pairs(path: Path) -> list[Pair]:
    pairs = []
    for number, line in enumerate(decoded(path.read_bytes()).split("\n"), 1):
        try:
            pairs += [msgspec.json.decode(line, type=Pair)] if line.strip() else []
        except msgspec.DecodeError as error:
            raise InputError(
                f"{path}, line {number}: {error}. Give a JSON object a line, with the lists"
                " filed_claims and granted_claims."
            ) from None
    return pairs


def pair_dumps(filed: Iterable[Patent], granted: Iterable[Patent]) -> list[Pair]:
    """Joins applications to grants by country and application number."""

    def key(patent: Patent) -> tuple[str, str]:
        return patent.publication_number[:2], re.sub(r"\D", "", patent.application_number or "")

    applications = {key(patent): patent.claims for patent in filed if patent.application_number}
    return [
        Pair(applications[key(patent)], patent.claims, patent.ipc or patent.cpc)
        for patent in granted
        if key(patent) in applications
    ]


def amended_cases(pairs: Iterable[Pair]) -> Iterator[Case]:
    """The granted first claim, beside the filed independent claim that is most like it."""
    for pair in pairs:
        # Text from a scanned amendment may have the whole listing in its first claim.
        filed, granted = (
            [split_claims(claim)[0] for claim in claims]
            for claims in (pair.filed_claims, pair.granted_claims)
        )
        origins, results = _independent(filed), _independent(granted)
        if origins and results:
            words = keywords_in(results[0]).keys()
            likeness = [len(words & k) / (len(words | k) or 1) for k in map(keywords_in, origins)]
            yield Case(granted, origins[likeness.index(max(likeness))], _section(pair.ipc))


def two_part_cases(patents: Iterable[Patent]) -> Iterator[Case]:
    """First claims with "characterized in that", the cue turned into a comma."""
    for patent in patents:
        cue = _TWO_PART_CUE.search(patent.claims[0]) if patent.claims else None
        if cue and _independent(patent.claims[:1]):
            known, rest = cue.string[: cue.start()], cue.string[cue.end() :]
            claims = [f"{known}, {rest}", *patent.claims[1:]]
            yield Case(claims, known, _section(patent.ipc or patent.cpc))


def _independent(claims: Sequence[str]) -> list[str]:
    return [claim.text.text for claim in claim_tree(claims) if not claim.depends_on]


def _section(classes: Sequence[str]) -> str:
    return classes[0][:1].upper() if classes else ""
