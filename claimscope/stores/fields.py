"""What both stores index of a record, so that a condition matches the same patents in each."""

import re

from claimscope.classes import class_levels
from claimscope.conditions import KeywordField, TextField
from claimscope.numbers import split_number
from claimscope.records import Patent

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def texts(patent: Patent) -> dict[TextField, list[str]]:
    """Verbatim values. Each is tokenized by `plain_words`, and no match spans two of them."""
    return {
        "title": [patent.title] if patent.title else [],
        "abstract": [patent.abstract] if patent.abstract else [],
        "claims": patent.claims,
        "description": patent.description,
        "assignee": patent.assignees,
        "inventor": patent.inventors,
    }


def keywords(patent: Patent) -> dict[KeywordField, list[str]]:
    """Exact values. Numbers come with and without kind code, and a kind B2 also as B."""
    country, serial, kind = split_number(patent.publication_number)
    return {
        "number": sorted({patent.publication_number, country + serial}),
        "country": [country],
        "kind": sorted({kind, kind[:1]} - {""}),
        "family": family_keys(patent),
        "ipc": _all_levels(patent.ipc),
        "cpc": _all_levels(patent.cpc),
    }


def family_keys(patent: Patent) -> list[str]:
    """Patents that share a key are of one family.

    Application and priority numbers share a prefix: a child claims its parent's application.
    """
    keys = {f"id:{patent.family_id}"} if patent.family_id else set()
    for application in (patent.application_number, *patent.priority_numbers):
        if bare := _NOT_ALPHANUMERIC.sub("", application or "").upper():
            office = "" if bare[:2].isalpha() else patent.publication_number[:2]
            keys.add(f"application:{office}{bare}")
    return sorted(keys)


def _all_levels(codes: list[str]) -> list[str]:
    return sorted({level for code in codes for level in class_levels(code)})
