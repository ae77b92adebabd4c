import json
import math
from itertools import permutations
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from claimscope.analyzers.analysis import analyze_text
from claimscope.analyzers.novelty import keyword_scores, linear_support, structure_of
from claimscope.analyzers.novelty_keywords import Unit
from claimscope.cli.main import build_app
from claimscope.errors import InputError
from claimscope.evaluation.novelty import average_precision
from claimscope.evaluation.novelty_cases import Pair, amended_cases, read_pairs, two_part_cases
from claimscope.records import Patent

UNITS = [
    Unit(["frame"]),
    Unit(["frame", "wheel"]),
    Unit(["wheel", "brake"]),
    Unit(["brake", "cable"]),
    Unit(["bell"]),
]
FILED = "1. A bicycle comprising: a frame; a wheel on the frame; and a brake on the wheel."
GRANTED = FILED[:-1] + ", wherein the brake has a titanium cable."


def novelty(text, place=0):
    return {item.term: item.score for item in analyze_text(text).claims[place].novelty}


def test_algorithm_1_and_the_equations_by_hand():
    structure = structure_of(UNITS, [["frame", "brake", "pad"], ["brake"], ["saddle"]])
    assert structure.depths == [0, 1, 2, 3, 0]
    assert structure.dependent_claims == {"brake": 2}
    # "brake" first appears at depth 2 and has two dependent claims; "wheel" at depth 1 has none.
    assert keyword_scores(structure, linear_support) == {
        "cable": 5 * 6,
        "brake": 2.5 * 6,
        "wheel": 2.5 * 6,
        "frame": 2.5 * 1,
    }
    assert keyword_scores(structure)["cable"] == pytest.approx(5 * 2 * (math.log(3) + 1))


def test_the_deepest_words_and_terms_lead_and_the_subject_is_left_out():
    scores = novelty(GRANTED.replace("the brake has", "the brake of the bicycle has"))
    assert set(list(scores)[:3]) == {"titanium cable", "titanium", "cable"}
    assert "bicycle" not in scores
    assert list(scores.values()) == sorted(scores.values(), reverse=True)


def test_indirect_dependents_count_and_only_for_their_own_independent_claim():
    other = "2. A cart comprising: a bed; an axle under the bed; and a brake on the axle."
    dependents = (
        "3. The bicycle of claim 1, wherein it is red.\n"
        "4. The bicycle of claim 3, wherein the cable is braided."
    )
    alone, supported = f"{GRANTED}\n{other}", f"{GRANTED}\n{other}\n{dependents}"
    assert novelty(supported)["cable"] > novelty(alone)["cable"]
    assert novelty(supported, 1) == novelty(alone, 1) != {}


def test_the_markush_alternative_that_a_dependent_claim_picks_leads():
    scores = novelty(
        "1. A paint comprising: a resin; and a pigment in the resin, wherein the pigment is"
        " selected from the group consisting of ochre, umber and cobalt.\n"
        "2. The paint of claim 1, wherein the pigment is umber."
    )
    assert next(iter(scores)) == "umber"


@pytest.mark.parametrize(
    "text", ["1. A kit comprising: a saw; and a file.", "1. An isolated gene."]
)
def test_a_flat_claim_still_has_keywords(text):
    assert min(novelty(text).values()) > 0


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), max_size=4))
def test_tie_averaging_equals_the_mean_over_all_orders(items):
    items = dict(enumerate([*items, (1, True)]))
    scores, novel = {k: v[0] for k, v in items.items()}, {k for k, v in items.items() if v[1]}
    orders = [sorted(order, key=scores.get, reverse=True) for order in permutations(items)]
    expected = fmean(
        fmean(len(novel & set(order[:n])) / n for n, k in enumerate(order, 1) if k in novel)
        for order in orders
    )
    assert average_precision(scores, list(items), novel) == pytest.approx(expected)


def test_a_cancelled_first_claim_is_paired_by_likeness():
    filed = ["1. A pump comprising a piston.", FILED.replace("1.", "2.")]
    (case,) = amended_cases([Pair(filed, ["1. (Cancelled)", GRANTED.replace("1.", "2.")])])
    assert case.known == filed[1]


def test_the_two_part_cue_is_removed():
    (case,) = two_part_cases([Patent("X", claims=["1. A cup, characterised in that it is tin."])])
    assert (case.claims, case.known) == (["1. A cup, it is tin."], "1. A cup")


def test_a_bad_pairs_file_names_its_line(tmp_path):
    (tmp_path / "pairs.jsonl").write_text('\n{"filed_claims": []}\n')
    with pytest.raises(InputError, match=r"line 2.*granted_claims"):
        read_pairs(tmp_path / "pairs.jsonl")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_pairs_file_is_read_as_it_was_saved(encoding, tmp_path):
    line = '{"filed_claims": ["A 5 µm film."], "granted_claims": []}\r\n'
    (tmp_path / "pairs.jsonl").write_bytes((line * 2).encode(encoding))
    assert read_pairs(tmp_path / "pairs.jsonl") == [Pair(["A 5 µm film."], [])] * 2


def test_two_dumps_are_joined_and_marked_approximate(tmp_path):
    arguments = ["evaluate", "novelty"]
    for side, number, claim in (
        ("filed", "US20200000001A1", FILED),
        ("granted", "US9000001B2", GRANTED),
    ):
        record = {"publication_number": number, "application_number": "16/000,001", "ipc": ["B62K"]}
        (tmp_path / f"{side}.jsonl").write_text(json.dumps(record | {"claims": [claim]}))
        arguments += [f"--{side}", str(tmp_path / f"{side}.jsonl")]
    result = CliRunner().invoke(build_app(), arguments, env={"CLAIMSCOPE_DATA": None})
    row = next(line for line in result.stdout.splitlines() if "section B" in line)
    assert "approximate" in row
    assert row.split("|")[2].strip() == "1.000"
