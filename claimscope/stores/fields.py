"""What both stores index of a record, so that a condition matches the same patents in each."""

from claimscope.classes import class_levels
from claimscope.conditions import KeywordField, TextField
from claimscope.numbers import split_number, without_kind
from claimscope.records import Patent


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
    country, _, kind = split_number(patent.publication_number)
    return {
        "number": sorted({patent.publication_number, without_kind(patent.publication_number)}),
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
    applications = filter(None, (patent.application_number, *patent.priority_numbers))
    return sorted(keys | {f"application:{number}" for number in applications})


def _all_levels(codes: list[str]) -> list[str]:
    return sorted({level for code in codes for level in class_levels(code)})
