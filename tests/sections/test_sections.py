import itertools
import random
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscope.analyzers.claim_tree import claim_tree
from claimscope.analyzers.sections import segment
from claimscope.analyzers.sections.decoding import LABELS, ORDERS, best_labels, labels_of
from claimscope.analyzers.sections.furniture import BLANK, blank_furniture
from claimscope.analyzers.sections.model import SectionModel
from claimscope.analyzers.sections.sentences import split_sentences
from claimscope.analyzers.sections.term_order import TermOrder, sentence_vectors
from claimscope.errors import LimitError
from claimscope.evaluation import sections as evaluation
from claimscope.evaluation.flattening import LAYOUTS, blocks, flatten
from claimscope.records import Patent
from claimscope.training.sections import train

KETTLE = Patent(
    "US1A",
    title="Kettle with a whistling lid",
    abstract=(
        "A kettle has a vessel and a lid that carries a whistle. A valve in the lid opens the "
        "whistle when the steam reaches a set pressure. The lid is hinged to the vessel."
    ),
    description=[
        "FIELD OF THE INVENTION",
        "The present invention relates generally to cookware, and more particularly to kettles.",
        "BACKGROUND",
        "Known kettles have a whistle on the spout. The user must remove it before pouring, and "
        "many users have been scalded in doing so.",
        "DETAILED DESCRIPTION",
        "FIG. 1 shows a kettle 10 with a vessel 15 and a lid 20. A whistle 25 is set in the lid "
        "20. A valve 30 lies under the whistle 25 and opens at about 5 kPa.",
        "The lid 20 turns on a hinge 35. The hinge 35 may be made of steel, brass or any other "
        "metal that does not rust in steam.",
        "Many changes may be made without departing from the scope of the appended claims.",
    ],
    claims=[
        "1. A kettle comprising a vessel, a lid hinged to the vessel, a whistle carried by the "
        "lid, and a valve that opens the whistle when steam reaches a set pressure.",
        "2. The kettle of claim 1, wherein the set pressure is from 5 to 10 kPa.",
        "3. The kettle of claim 2, wherein the lid is shaped as in FIG. 4.",
        "4. A method of boiling water, comprising heating the kettle of claim 1.",
    ],
)
DESCRIPTION = "\n".join(KETTLE.description)
CLAIMS = "\n".join(KETTLE.claims)


@pytest.mark.parametrize("headings", [True, False])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_a_flattened_patent_comes_back(headings, layout, seed):
    rng = random.Random(seed)
    found = segment(flatten(blocks(KETTLE, headings, rng), layout, rng).text)
    assert found.title.lower() == KETTLE.title.lower()
    assert (found.abstract, found.claims) == (KETTLE.abstract, KETTLE.claims)
    assert KETTLE.description[5] in " ".join(found.description)


def test_a_section_by_itself():
    assert segment(CLAIMS).claims == KETTLE.claims
    found = segment(DESCRIPTION)
    assert (found.abstract, found.description, found.claims) == ("", KETTLE.description, [])


def test_printed_paragraph_numbers_are_kept_apart():
    numbers = ["", "0001", "", "0002", "", "0003", "0004", "0005"]
    marked = (f"[{n}] {p}" if n else p for n, p in zip(numbers, KETTLE.description, strict=True))
    found = segment("\n".join(textwrap.fill(paragraph, 60) for paragraph in marked))
    assert (found.description, found.paragraph_numbers) == (KETTLE.description, numbers)


def test_numbered_embodiments_are_not_the_claims():
    clauses = [*KETTLE.claims, "5. The method of claim 4, on a stove.", "6. A lid as in claim 1."]
    clauses = "\n".join(clauses).replace("claim", "embodiment")
    assert segment(f"{DESCRIPTION}\n{clauses}\nCLAIMS\n{CLAIMS}").claims == KETTLE.claims


def test_numbered_steps_stay_in_their_claim():
    steps = "\n".join(f"{step}) Heating the water once more;" for step in range(1, 7))
    found = segment(f"Claims\n1. A method comprising:\n{steps}\n2. The method of claim 1, twice.")
    assert [claim[:6] for claim in found.claims] == ["1. A m", "2. The"]


def test_drawings_after_the_claims_are_left_out():
    specks = "FIG. 2\nOo ~~ 1l\n<> 20a\nLID OPEN\n" * 60
    assert segment(f"{DESCRIPTION}\nCLAIMS\n{CLAIMS}\n\f{specks}").claims == KETTLE.claims


@pytest.mark.parametrize("hyphen", ["-", ""])
def test_words_broken_at_line_ends_are_mended(hyphen):
    text = f"1. A kettle com{hyphen}\nprising a ves{hyphen}\nsel with a heat-\nresistant lid."
    assert segment(text).claims == ["1. A kettle comprising a vessel with a heat-resistant lid."]


def test_a_text_in_another_language_is_cut_at_its_headings():
    found = segment(
        "【要約】\n蓋に笛を備えた\nやかん。\n【特許請求の範囲】\n【請求項１】\n笛を備えたやかん。\n"
        "【請求項２】\n請求項１に記載のやかん。\n【発明の詳細な説明】\nやかんに関する。"
    )
    assert (found.abstract, found.description) == ("蓋に笛を備えたやかん。", ["やかんに関する。"])
    assert found.claims == [
        "【請求項１】笛を備えたやかん。",
        "【請求項２】請求項１に記載のやかん。",
    ]


def test_the_eighteen_claims_of_the_thesis(data):
    thesis = data.parent / "papers" / "claim-segmentation-thesis.txt"
    if not thesis.exists():
        pytest.skip(f"no {thesis}")
    appendix = thesis.read_text().rpartition("WO0074470 (A1)")[2].partition("Appendix C")[0]
    claims = segment(appendix).claims
    tree = claim_tree(claims)
    assert [claim.number for claim in tree] == list(range(1, 19))
    assert [claim.number for claim in tree if not claim.depends_on] == [1, 10]
    assert "stearic acid content of more than 12 wt%" in claims[0]
    assert "maximum of 10 wt%" in claims[0]
    assert claims[0].endswith("groups.")
    assert "SUBSTITUTE" not in "".join(claims)
    assert claims[17].endswith("claims 1-9.")


def test_reference_numerals_that_count_in_fives_are_not_line_numbers():
    assert BLANK not in blank_furniture(" ".join(KETTLE.description))


def test_too_many_sentences_are_refused(monkeypatch):
    monkeypatch.setattr("claimscope.analyzers.sections.sentences.MAX_SENTENCES", 10)
    with pytest.raises(LimitError):
        segment("It boils. " * 11)


PIECES = ["Claims", "ABSTRACT", "1.", "2)", "[0001]", "A kettle", "boils.", "5", "10", "Title:"]


@given(st.lists(st.sampled_from([*PIECES, " ", "\n", "\f", "\r", "-", "要約", "\0"]), max_size=40))
def test_sentences_cover_all_but_the_furniture_and_nothing_crashes(pieces):
    text = " ".join(pieces)
    segment(text)
    clean = blank_furniture(text.replace("\r", "\n"))
    assert len(clean) == len(text)
    covered = "".join(sentence.text for sentence in split_sentences(clean))
    assert covered.replace(" ", "") == "".join(clean.replace(BLANK, "").split())


@pytest.mark.parametrize("seed", range(5))
def test_decoding_finds_the_best_of_all_labellings(seed):
    scores = np.random.default_rng(seed).normal(size=(4, len(LABELS)))
    best = max(
        scores[range(4), np.concatenate(runs)].sum()
        for order in ORDERS
        for slots in itertools.combinations_with_replacement(range(len(order)), 4)
        for runs in [[labels_of(order[s], len(list(run))) for s, run in itertools.groupby(slots)]]
    )
    assert scores[range(4), best_labels(scores)].sum() == pytest.approx(best)


def test_a_sentence_vector_follows_equation_2_1():
    vectors = np.eye(3, dtype=np.float32)
    # Word 0 always comes before word 1. Nothing is known of the other pairs.
    order = TermOrder(np.array([1], np.int32), np.array([255], np.uint8))
    usual, unusual = sentence_vectors([np.array([0, 1, 2]), np.array([1, 0])], vectors, order)
    assert usual == pytest.approx(np.array([1.5, 1.5, 2]) / 6)
    assert unusual == pytest.approx(np.array([1.5, 1.5, 0]) / 3)


def test_training_is_seeded_and_its_model_can_be_evaluated(tmp_path, monkeypatch):
    numbered = (f"US{number}A" for number in range(1, 40))
    corpus = [
        Patent(n, KETTLE.title, KETTLE.abstract, KETTLE.description, [], KETTLE.claims)
        for n in numbered
    ]
    monkeypatch.setattr(evaluation, "bulk_patents", lambda data: corpus)
    first, second = (SectionModel.load(train(tmp_path, tmp_path / n, 0, 12)) for n in "ab")
    assert np.array_equal(first.perceptrons["shipped"][0], second.perceptrons["shipped"][0])
    monkeypatch.setattr("claimscope.analyzers.sections.labelling.section_model", lambda: first)
    overall = next(evaluation.evaluate(tmp_path))
    assert overall.ours > 0.9
