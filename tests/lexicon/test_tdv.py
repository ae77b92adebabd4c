import math
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscope.analyzers import tdv, tdv_words
from claimscope.analyzers.tdv_space import DECOMPOSED_IN_A_TEXT, TdvSpace
from claimscope.evaluation.similarity import cross_validated, pair_features, read_pairs

WORDS = [
    *("screw", "Fasteners", "coupled", "hot", "cold", "the", "12", "(", "non-", "H2O", "1.5"),
    *(
        "extrafilamentary",
        "zorblaxes",
        "tetrafluorophenylated",
        "µm",
        "電極",
        "e.g.",
        "İ",
        "a" * 60,
    ),
]
texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=8), max_size=14).map(" ".join)


@given(texts)
def test_an_element_is_a_short_unit_vector_with_keys_fit_for_elasticsearch(text):
    (vector,) = tdv.element_tdvs([text])
    assert len(vector) <= tdv.ELEMENT_LINKS
    assert all(re.fullmatch(r"[a-z]+:[^.\s]+", key) and weight for key, weight in vector.items())
    assert not vector or math.hypot(*vector.values()) == pytest.approx(1, abs=1e-3)


@given(st.lists(texts, max_size=5))
def test_neither_batch_nor_cache_changes_a_vector(batch):
    fresh = [TdvSpace(tdv.tdv_space().table).named([text], tdv.ELEMENT_LINKS)[0] for text in batch]
    assert tdv.element_tdvs(batch) == fresh


@given(texts, texts)
def test_an_explanation_adds_up_to_the_cosine(a, b):
    rows = tdv.tdv_matrix([a, b])
    cosine = (rows[[0]] * rows[[1]]).sum()
    assert sum(part for _, part in tdv.explain(a, b)) == pytest.approx(cosine, abs=1e-3)


def test_a_batch_of_thousands_keeps_its_order():
    batch = ["screw", "", "valve"] * 1500
    assert tdv.element_tdvs(batch) == tdv.element_tdvs(batch[:3]) * 1500
    assert tdv.tdv_matrix(batch).shape[0] == len(batch)
    assert tdv.tdv_matrix([]).shape[0] == 0


def test_case_numerals_and_claim_idiom_change_nothing():
    plain, *others = tdv.element_tdvs(
        ["threaded rod", "said THREADED ROD (12a);", "wherein the threaded rods 104 comprise"]
    )
    for other in others:
        assert sum(weight * other.get(key, 0) for key, weight in plain.items()) > 0.99
    assert tdv.element_tdvs(["", "wherein said", "(12)", "comprising:"]) == [{}] * 4


@pytest.mark.parametrize(
    ("text", "near", "far"),
    [
        ("screw", "bolt", "lens"),
        ("transmit", "send", "melt"),
        ("LED", "light emitting diode", "guide"),
        ("a flexible conduit", "a bendable pipe", "a rigid lens"),
        ("filamentary", "fiber", "gearbox"),
        ("extrafilamentary", "fiber", "gearbox"),
    ],
)
def test_technical_meanings_match(text, near, far):
    assert tdv.similarity(text, near) > max(tdv.similarity(text, far), 0) + 0.1


@pytest.mark.parametrize(
    ("a", "b"),
    [("analyse", "analyze"), ("fibres", "fiber"), ("sent", "send"), ("zorblaxs", "zorblax")],
)
def test_spellings_and_inflections_match_their_lemma(a, b):
    assert tdv.similarity(a, b) > 0.75


@pytest.mark.parametrize(
    ("a", "b"), [("hot", "cold"), ("non-elastomeric", "elastomeric"), ("flangeless", "flange")]
)
def test_opposites_are_negative(a, b):
    assert tdv.similarity(a, b) < -0.1


def test_the_sense_that_patents_use_comes_first():
    terms = [link.term for link in tdv.word_links("screw")]
    assert terms[:2] == ["screw", "fastener"]
    assert "jailer" not in terms[:8]


def test_every_spelling_of_non_is_one_word():
    spellings = ["nonmagnetic", "non-magnetic", "Non‑magnetic", "non - magnetic", "non magnetic"]
    first, *others = tdv.element_tdvs(spellings)
    assert all(other == first for other in others)
    assert tdv.element_tdvs(["xenon-filled"]) == tdv.element_tdvs(["xenon filled"])


def test_part_of_speech_selects_senses():
    assert tdv.similarity("spring", "jump", "VERB") > tdv.similarity("spring", "jump", "NOUN") + 0.1
    assert tdv.word_links("valve", "ADV") == tdv.word_links("valve")
    assert set(tdv.parts_of_speech("Springs")) == {"NOUN", "VERB"}
    assert tdv.parts_of_speech("zorblax") == []


def test_an_explanation_names_the_type_of_link_on_each_side():
    assert tdv.explain("screw", "fastener")[0][0] == "hypernym/synonym:fastener"


def test_an_unknown_word_links_to_its_morphemes():
    def links(word):
        return {(link.type, link.term) for link in tdv.word_links(word)}

    assert {("prefix", "extra"), ("stem", "filament")} <= links("extrafilamentary")
    assert {("stem", "grommet"), ("suffix", "able")} <= links("grommetable")


def test_only_a_few_unknown_words_of_a_text_are_decomposed(monkeypatch):
    asked = []
    monkeypatch.setattr(tdv_words, "decompose", lambda words: asked.extend(words) or [words])
    text = " ".join(f"zorb{a}{b}yl" for a in "abcdefg" for b in "abcdefg")
    (vector,) = TdvSpace(tdv.tdv_space().table).named([text])
    assert (len(asked), len(vector)) == (DECOMPOSED_IN_A_TEXT, 49)


def test_related_words_are_technical_and_best_first():
    assert "screw" in dict(tdv.related_words("Fasteners", 8))
    assert tdv.related_words("transmitting", 1)[0][0] == "send"
    assert "outer" not in dict(tdv.related_words("inner", 8))
    scores = [score for _, score in tdv.related_words("aperture", 8)]
    assert scores and scores == sorted(scores, reverse=True)
    assert [tdv.related_words(word, 3) for word in ("", "zorblax", "12")] == [[]] * 3


def test_search_time_use_imports_no_heavy_library():
    code = (
        "import sys; from claimscope.analyzers import tdv; tdv.element_tdvs(['a valve']);"
        "print({'torch', 'scipy', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_cross_validation_does_not_see_a_pairs_own_score():
    scores = np.arange(40.0)
    assert np.corrcoef(cross_validated(np.eye(40), scores), scores)[0, 1] < 0.4


def test_the_shipped_table_meets_its_target_on_held_out_simlex_pairs(data):
    from scipy.stats import spearmanr

    pairs = read_pairs(data, "simlex-999.tsv")[1::2]
    features = pair_features(pairs)
    for full_or_element in (0, 1):
        assert spearmanr(features[:, full_or_element], [p.score for p in pairs]).statistic > 0.62
