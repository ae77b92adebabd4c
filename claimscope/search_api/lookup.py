"""Finds stored patents by number, with or without the kind code."""

from claimscope.errors import InputError, NotFoundError
from claimscope.numbers import canonical_number, split_number, without_kind
from claimscope.search_api.families import case_number
from claimscope.stores.protocol import Search, Store, Stored


def publications(store: Store, number: str) -> list[str]:
    """Every stored publication with this number, whatever its kind."""
    return sorted(store.find(Search(numbers=[without_kind(number)])).numbers)


def look_up_patent(store: Store, text: str) -> Stored:
    """Without a kind code, the latest publication that has claims: as a rule, the grant."""
    number = canonical_number(text)
    if exact := store.get([number]).get(number):
        return exact
    stored = publications(store, number)
    kind = split_number(number)[2]
    # Another kind is another text, so it never stands in for the one asked for.
    fitting = [each for each in stored if _agree(kind, split_number(each)[2])]
    # In some offices, such as Japan's, one number with two kinds is two inventions.
    cases = {
        (case_number(each) == without_kind(each)) or split_number(each)[2][:1] for each in fitting
    }
    if len(cases) > 1:
        raise InputError(f"{number} can mean {' or '.join(fitting)}. Give the kind code.")
    if found := store.get(fitting) if fitting else None:
        return max(
            found.values(),
            key=lambda each: (
                bool(each.patent.claims),
                each.patent.publication_date or "",
                each.patent.publication_number,
            ),
        )
    advice = f"It has {', '.join(stored)}." if stored else "Check the number, or index it first."
    raise NotFoundError(f"{number} is not in the index. {advice}")


def _agree(asked: str, stored: str) -> bool:
    return asked.startswith(stored) or stored.startswith(asked)
