import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscope.analyzers.claim_numbers import is_cancelled, number_prefix, split_claims
from claimscope.analyzers.claim_tree import claim_tree, dependents_of_roots, inherited
from claimscope.errors import NotFoundError
from claimscope.records import Claim

EARLIER = [f"{n}. A lamp comprising a bulb." for n in range(1, 12)]
ALL = list(range(1, 12))


def tree(*texts):
    return [(claim.number, claim.depends_on) for claim in claim_tree(texts)]


def claims(*texts):
    return [Claim(c.number, c.text.text, c.depends_on) for c in claim_tree(texts)]


@pytest.mark.parametrize(
    ("wording", "parents"),
    [
        ("The lamp of claim 2, wherein it is red.", [2]),
        ("The lamp of CLAIM 2 wherein it is red.", [2]),
        ("The lamp of claim2, wherein it is red.", [2]),
        ("The lamp of claims 1, 3 or 5, wherein it is red.", [1, 3, 5]),
        ("The lamp of claim 1 or claim 4, wherein it is red.", [1, 4]),
        ("The lamp of any one of claims 2 to 4 and 7–8, wherein it is red.", [2, 3, 4, 7, 8]),
        ("The lamp of claims 9 through 40, wherein it is red.", [9, 10, 11]),
        ("The lamp of any of claims from 1 to 3, wherein it is red.", [1, 2, 3]),
        ("The lamp of any preceding claim, wherein it is red.", ALL),
        ("Lamp according to one or more of the foregoing claims, which is red.", ALL),
        ("The lamp of any of the preceding claims 2 to 3, wherein it is red.", [2, 3]),
        ("The lamp of the preceding claim, wherein it is red.", [11]),
        ("The lamp of claim I, wherein it is red.", [1]),
        ("The lamp of claim l0, wherein it is red.", [10]),
        ("The lamp of clairn 3, wherein it is red.", [3]),
        ("The lamp of Slaim 3, wherein it is red.", [3]),
        ("The lamp of claim two, wherein it is red.", [2]),
        ("The lamp according to the first claim, wherein it is red.", [1]),
        ("A lamp as claimed in 9, further comprising a shade.", [9]),
        ("The lamp of claim, wherein it is red.", [11]),
        ("The lamp of claim 12, wherein it is red.", [11]),
        ("The paint of claim 1, 5 % of which is water.", [1]),
        ("The paint of claim 1, 2-propanol being its solvent.", [1]),
        ("A kit comprising the lamp of claim 2 and the shade of claim 5.", [2, 5]),
        ("Lampe nach Anspruch 1 oder 3, dadurch gekennzeichnet, dass sie rot ist.", [1, 3]),
        ("Lampe nach einem der Ansprüche 2 bis 4, wobei sie rot ist.", [2, 3, 4]),
        ("Lampe nach einem der vorgehenden Ansprüche, wobei sie rot ist.", ALL),
        ("Lampe selon l'une des revendications 1 à 3, qui est rouge.", [1, 2, 3]),
        ("Lampe selon l'une quelconque des revendications précédentes, qui est rouge.", ALL),
        ("請求項3に記載のランプ。", [3]),
        ("A method comprising filing a first claim and paying part of the first claim.", []),
        ("A method of checking an insurance claim (10), comprising reading the claim.", []),
        ("A method comprising comparing a claim with a previous claim.", []),
        ("A method of auditing claims, comprising a status of the previous claim.", []),
        ("A method of opening a clam 3 times.", []),
        ("A set of 4, wherein each is red.", []),
    ],
)
def test_references(wording, parents):
    assert tree(*EARLIER, f"12. {wording}")[-1] == (12, parents)


@pytest.mark.parametrize(
    "prefix", ["7. ", "7 . ", "7) ", "7: ", "(7) ", "Claim 7. ", "[Claim 7] ", "7 ", "7- ", "7."]
)
def test_printed_numbers(prefix):
    assert number_prefix(f"{prefix}A lamp.").first == 7


@pytest.mark.parametrize("text", ["1.5 mm of foil", "2-propanol", "3D printer", "20 lamps"])
def test_a_leading_figure_is_no_claim_number(text):
    assert number_prefix(text) is None


@pytest.mark.parametrize(
    "text",
    ["3. (canceled)", "1-18. (Cancelled)", "1.-9. (canceled)", "Claims 2 to 4 (deleted)", "5.", ""],
)
def test_cancelled(text):
    assert is_cancelled(text)


def test_a_claim_about_cancelling_is_live():
    assert not is_cancelled("1. Cancelled cheque sorter comprising a tray.")


def test_cancelled_claims_are_left_out_of_the_tree_and_of_ranges():
    found = tree("1-18. (canceled)", "A lamp.", "20. (canceled)", "21. Lamp of claims 19 to 20.")
    assert found == [(19, []), (21, [19])]


def test_unnumbered_claims_are_numbered_by_place():
    assert tree("A lamp.", "The lamp of claim 1.", "A shade.") == [(1, []), (2, [1]), (3, [])]


def test_a_dependent_claim_pasted_alone_keeps_its_reference():
    assert tree("The lamp of claim 1, which is red.") == [(2, [1])]
    assert tree("The lamp of claims 2 to 3, which is red.") == [(1, [2, 3])]


def test_two_claims_with_one_number_both_stay():
    found = tree("1. A lamp.", "2. The lamp of claim 1.", "2. The lamp of claim 1, in red.")
    assert found == [(1, []), (2, [1]), (2, [1])]


def test_a_run_of_claims_is_split_at_claims_only():
    run = [
        "1. A method comprising: 1. heating; 2. Cooling as in FIG. 2. The end.",
        "2. The method of claim 1 at 3. 5 bar",
        "3. The method of claim 2.",
        "4-6. (canceled)",
        "7. A lamp.",
    ]
    assert split_claims(" ".join(run)) == run
    assert split_claims("\r\n".join(run)) == run


def test_inherited_runs_from_the_root_by_the_lowest_parent():
    found = claims("1. A lamp.", "2. Lamp of claim 1.", "3. A bulb.", "4. Lamp of claim 2 or 3.")
    assert [claim.number for claim in inherited(found, 4)] == [1, 2, 4]
    assert dependents_of_roots(found) == {0: [1, 3], 2: [3]}
    with pytest.raises(NotFoundError, match="no live claim 9"):
        inherited(found, 9)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=8))
def test_inherited_ends_whatever_the_cycles(parents):
    found = claims(*(f"{n}. The lamp of claim {p}." for n, p in enumerate(parents, 1)))
    for claim in found:
        chain = [link.number for link in inherited(found, claim.number)]
        assert chain[-1] == claim.number
        assert len(set(chain)) == len(chain)
        assert claim.number not in claim.depends_on
