from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscope.analyzers.analysis import analyze_patent, analyze_text
from claimscope.analyzers.claim_tree import limitations
from claimscope.analyzers.conll import as_conll
from claimscope.analyzers.language import is_english
from claimscope.analyzers.tokens import tokenize
from claimscope.records import Patent

KETTLE = (
    "1. A kettle (1) for boiling water, comprising: a vessel (2) having a spout; a heater (3, 3a)"
    " fixed under the vessel, the heater having a ceramic core; and a lid hinged to the vessel,"
    " wherein the lid carries a whistle."
)
DEPENDENT = "2. The kettle according to claim 1, characterised in that the whistle is steel."
PIECES = [
    *("A lamp", "the bulb", "said shade being red", "comprising", "wherein", "and", "or", "which"),
    *("of claim 1", "according to any preceding claim", "claims 2 to 3", "(12)", "(a)", "b)", "("),
    *(",", ";", ":", ".", ")", "1.", "-", "heating", "characterized in that", "İ", "ß", "\n", "½"),
]


def rows(claim, elements=None):
    chosen = claim.elements if elements is None else elements
    return [(e.level, e.parent, claim.text[e.start : e.end]) for e in chosen]


def labelled(claim, spans):
    return [(span.label, claim.text[span.start : span.end]) for span in spans]


def squeezed(claim):
    spans = labelled(claim, claim.spans + claim.technical_spans)
    return claim.number, claim.depends_on, [(label, "".join(t.split())) for label, t in spans]


def test_an_independent_claim():
    (claim,) = analyze_text(KETTLE).claims
    assert rows(claim) == [
        (0, None, "A kettle (1) for boiling water"),
        (1, 0, "comprising: a vessel (2) having a spout;"),
        (1, 0, "a heater (3, 3a) fixed under the vessel"),
        (2, 2, "the heater having a ceramic core;"),
        (1, 0, "and a lid hinged to the vessel"),
        (2, 4, "wherein the lid carries a whistle"),
    ]
    figures = [text for label, text in labelled(claim, claim.spans) if label == "FIGURE_REF"]
    assert figures == ["(1)", "(2)", "(3, 3a)"]
    assert labelled(claim, claim.technical_spans)[:3] == [
        ("FUNCTION", "for boiling water"),
        ("DETAIL_START", "comprising:"),
        ("COMPOSITION", "a vessel (2) having a spout;"),
    ]


def test_a_dependent_claim():
    claim = analyze_text(f"{KETTLE}\n{DEPENDENT}").claims[1]
    assert labelled(claim, claim.spans) == [
        ("CLAIM_NUM", "2."),
        ("INVENTION", "The kettle"),
        ("REQT[1]", "according to claim 1"),
        ("CLAIM_REF", "according to claim 1"),
        ("CLAIM_REF_NUM", "1"),
        ("REQT[2]", "characterised in that the whistle is steel"),
    ]
    assert rows(claim, limitations(claim)) == [(2, 1, "characterised in that the whistle is steel")]
    assert claim.novelty == []


def test_a_new_subject_that_cites_a_claim_keeps_its_preamble_as_a_limitation():
    text = "5. A truck fitted with the kettle of claim 1, wherein the truck is red."
    (claim,) = analyze_text(text).claims
    assert [text for *_, text in rows(claim, limitations(claim))] == [
        "A truck fitted with the kettle",
        "wherein the truck is red",
    ]


def test_method_steps_are_functions_and_their_numbers_no_figures():
    text = "A method comprising: (1) boiling water; and (2) pouring the water of step (1) on tea."
    (claim,) = analyze_text(text).claims
    assert [span.label for span in claim.spans] == ["INVENTION", "REQT[1]", "REQT[1]"]
    assert [span.label for span in claim.technical_spans].count("FUNCTION") == 2


def test_a_markush_group_and_a_between_phrase_stay_whole():
    group = "wherein the metal is selected from the group consisting of iron, tin, zinc, and lead"
    seal = "and a seal pressed between said upper plate and said lower plate"
    (claim,) = analyze_text(f"1. A joint comprising: two metal plates; {seal}, {group}.").claims
    assert [text for *_, text in rows(claim)][2:] == [seal, group]


def test_the_main_list_is_at_level_one_after_a_preamble_with_limitations():
    (claim,) = analyze_text(
        "1. A latch for a sash window, the sash window comprises a top rail, a base and two stiles,"
        " the latch adapted for securing the window, the latch comprising: a housing; a bolt within"
        " the housing; and a spring."
    ).claims
    assert [element.level for element in claim.elements[-3:]] == [1, 1, 1]


@pytest.mark.parametrize(
    "body",
    [
        "a) a lid b) a base c) a handle",
        "(i) a lid (ii) a base and (iii) a handle",
        "\n a lid\n a base\n a handle",
        "\n- lid\n- base\n- handle",
        "a hinged lid,\na flat base under the\nlid, and a handle fixed to the base",
    ],
)
def test_lists_without_semicolons(body):
    (claim,) = analyze_text(f"1. A cup comprising: {body}.").claims
    assert [element.level for element in claim.elements] == [0, 1, 1, 1]


def test_numbered_items_are_siblings():
    (claim,) = analyze_text(
        "1. A mask comprising: a) a body, the body having a rim, b) a seal on the rim, c) said seal"
        " being soft, and d) a pump."
    ).claims
    assert [element.level for element in claim.elements] == [0, 1, 2, 1, 1, 1]


def test_chemical_alternatives_stay_together():
    group = "R1 is selected from H, --N(CH3)2, S(O)m CH3, (C1-C4 alkyl)carbonyl, --CH2O--, or OH;"
    (claim,) = analyze_text(
        f"1. A compound of formula I, wherein: n is 2; {group} and m is 1."
    ).claims
    assert group in [text for *_, text in rows(claim)]


def test_spacing_changes_nothing():
    spaced = [" ".join(tokenize(text).words) for text in (KETTLE, DEPENDENT)]
    plain, loose = (analyze_patent(Patent("X", claims=c)) for c in ([KETTLE, DEPENDENT], spaced))
    assert list(map(squeezed, plain.claims)) == list(map(squeezed, loose.claims))
    assert [n.score for n in plain.claims[0].novelty] == [n.score for n in loose.claims[0].novelty]
    assert [claim.text for claim in loose.claims] == spaced


def test_free_text_is_cut_into_sentences_and_clauses():
    (claim,) = analyze_text(
        "The kettle holds 1.5 l, e.g. for tea. A heater sits under the steel vessel, and a sensor"
        " in the lid turns it off.\n- a folding handle\n- a whistle"
    ).claims
    assert claim.spans == []
    assert rows(claim) == [
        (1, None, "The kettle holds 1.5 l, e.g. for tea"),
        (1, None, "A heater sits under the steel vessel"),
        (2, 1, "and a sensor in the lid turns it off"),
        (1, None, "a folding handle"),
        (1, None, "a whistle"),
    ]


def test_a_numbered_feature_list_keeps_every_item():
    analysis = analyze_text("1. Folding handle.\n2. Steel whistle.\n3. Ceramic core.")
    found = [text for claim in analysis.claims for *_, text in rows(claim, limitations(claim))]
    assert found == ["Folding handle", "Steel whistle", "Ceramic core"]


def test_unnumbered_pasted_claims_come_apart():
    analysis = analyze_text("A kettle comprising a lid.\n\nThe kettle of claim 1, which is red.")
    assert [(claim.number, claim.depends_on) for claim in analysis.claims] == [(1, []), (2, [1])]


def test_a_long_claim_is_segmented_whole():
    parts = [f"a lever number {n} that turns the wheel next to it at speed" for n in range(170)]
    (claim,) = analyze_text(f"1. A machine comprising: {'; '.join(parts)}.").claims
    assert len(claim.text.split()) > 2000
    assert [element.level for element in claim.elements] == [0] + [1] * 170


def test_a_patent_in_another_language_gets_only_a_tree():
    german = [
        "1. Lampe mit einem Schirm und einer Birne.",
        "2. Lampe nach Anspruch 1, die rot ist.",
    ]
    analysis = analyze_patent(Patent("DE1", claims=german))
    assert not analysis.english
    assert [(claim.depends_on, claim.elements) for claim in analysis.claims] == [
        ([], []),
        ([1], []),
    ]
    mixed = analyze_patent(Patent("EP1", abstract="A lamp with a silk shade.", claims=german))
    assert mixed.english
    assert [term.text for term in mixed.abstract_terms] == ["silk shade"]
    assert mixed.claims[0].elements == []


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("die casting mould", True),
        ("α-helix μ-opioid ligand", True),
        ("A die for a de-icing van, as made by La Roche.", True),
        ("Procédé de fabrication d'une lampe pour la maison", False),
        ("一种用于加热水的水壶 LED", False),
        ("Способ нагрева воды", False),
    ],
)
def test_english(text, english):
    assert is_english([text]) == english


def test_conll_has_a_line_a_token():
    lines = as_conll("US1", analyze_text(DEPENDENT)).split("\n")
    assert lines[:2] == ["# patent = US1", "# claim = 2"]
    stack = "REQT[1]_E|CLAIM_REF_E|CLAIM_REF_NUM_S"
    assert lines[9].split("\t") == ["8", "1", "33", "34", stack, "_", "_"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join) | st.text(max_size=60))
def test_any_text_gives_well_nested_spans(text):
    patent = analyze_patent(Patent("X", claims=[text]))
    assert all(claim.text == text for claim in patent.claims)
    for claim in patent.claims + analyze_text(text).claims:
        for view in (claim.spans, claim.technical_spans, claim.elements):
            assert all(0 <= item.start < item.end <= len(claim.text) for item in view)
            for first, second in combinations(view, 2):
                assert (
                    first.end <= second.start
                    or first.start <= second.start < second.end <= first.end
                )
        for place, element in enumerate(claim.elements):
            if element.parent is not None:
                assert element.parent < place
                assert claim.elements[element.parent].level < element.level
