"""Regular English inflections, undone by rule so that the table need not list them."""

from collections.abc import Iterator

# Likelier spellings first: "coding" is from "code", not "cod".
_RULES = (
    ("s", "", None),
    ("ies", "y", None),
    ("es", "", None),
    ("ied", "y", "VERB"),
    ("ed", "e", "VERB"),
    ("ed", "", "VERB"),
    ("ing", "e", "VERB"),
    ("ing", "", "VERB"),
)


def possible_lemmas(word: str) -> Iterator[tuple[str, str | None]]:
    """Each with the part of speech that it must have, if the ending demands one."""
    if word.endswith("ss"):
        return
    for ending, restored, pos in _RULES:
        if word.endswith(ending) and len(lemma := word[: -len(ending)] + restored) > 2:
            yield lemma, pos
            if pos and not restored and lemma[-1] == lemma[-2]:
                yield lemma[:-1], pos
