from itertools import combinations
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from claimscope.records import Combination, Evidence, Hit
from claimscope.search_api import combinations as module
from claimscope.search_api.combinations import BEST, best_combinations


def hits(*rows):
    return [
        Hit(name, 1, 0.0, evidence=[Evidence("", score, None) for score in row])
        for name, row in zip("ABCDEFG", rows, strict=False)
    ]


def test_singles_come_by_coverage_and_pairs_by_weakest_element():
    references = hits([0.45, 0.45, 0.6], [0.9, 0.9, 0.1], [0.1, 0.1, 0.8], [0.1, 0.1, 0.1])
    assert [one.references for one in best_combinations(references, 1)] == [["B"], ["A"], ["C"]]
    assert best_combinations(references, 2) == [
        Combination(["B", "C"], 0.8, 3),
        Combination(["A", "B"], 0.6, 3),
    ]
    assert best_combinations(references, 3) == []


def test_nothing_to_combine():
    assert best_combinations([], 1) == best_combinations(hits([]), 1) == []


@given(st.lists(st.lists(st.floats(0, 1), min_size=4, max_size=4), max_size=7), st.integers(2, 3))
def test_agrees_with_trying_every_set(rows, size):
    def covered(members):
        return sum(max(column) >= 0.5 for column in zip(*members, strict=True))

    weakest = [
        min(map(max, zip(*members, strict=True)))
        for members in combinations(rows, size)
        if all(covered(rest) < covered(members) for rest in combinations(members, size - 1))
    ]
    with patch.object(module, "CELLS_AT_A_TIME", 30):
        found = best_combinations(hits(*rows), size)
    assert [one.weakest for one in found] == sorted(weakest, reverse=True)[:BEST]
