"""PatentsView keeps a description's first part and the rest in two tables, which may come apart.

The first part is stored between two headings, so that either part can be replaced later.
"""

SUMMARY_START = "Background and brief summary text"
SUMMARY_END = "Detailed description text"


def with_both_parts(stored: list[str], new: list[str]) -> list[str]:
    """The new description, completed with whichever part of the stored one it lacks."""
    (old_summary, old_rest), (summary, rest) = _parts(stored), _parts(new)
    return (summary or old_summary) + (rest or old_rest)


def _parts(description: list[str]) -> tuple[list[str], list[str]]:
    has_summary = description[:1] == [SUMMARY_START] and SUMMARY_END in description
    end = description.index(SUMMARY_END) + 1 if has_summary else 0
    return description[:end], description[end:]
