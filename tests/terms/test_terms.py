import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscope.analyzers.terms import MAX_PIECE_TOKENS, find_terms, pieces
from claimscope.analyzers.terms_decoding import ALLOWED, BEGIN, INSIDE, LAST
from claimscope.analyzers.tokens import TOKEN
from claimscope.evaluation.term_sets import Marked, thin_film_heads
from claimscope.evaluation.terms import exact_f1, noun_phrases
from claimscope.models.viterbi import FORBIDDEN
from claimscope.records import Term

CLAIMS = {
    "1. A bicycle brake comprising: a brake lever (12); a plurality of return springs 14; and "
    "first and second friction pads (16a, 16b) pressed against said wheel rim.": [
        "bicycle brake",
        "brake lever",
        "return springs",
        "first and second friction pads",
        "wheel rim",
    ],
    "The composition of claim 3, wherein the organic solvent is selected from the group "
    "consisting of ethyl acetate, methanol, and diethyl ether, at about 5 wt %.": [
        "organic solvent",
        "ethyl acetate",
        "diethyl ether",
    ],
    "A method comprising receiving a video stream, and storing at least one key frame in a "
    "non-volatile memory, wherein the control unit monitors the supply voltage.": [
        "video stream",
        "key frame",
        "non-volatile memory",
        "control unit",
        "supply voltage",
    ],
    "A giant magnetoresistive (GMR) sensor has locking means for holding a thin-film.": [
        "giant magnetoresistive (GMR) sensor",
        "locking means",
    ],
    "HEAT EXCHANGER FOR A GAS TURBINE": ["HEAT EXCHANGER", "GAS TURBINE"],
}
WORDS = sorted({word for claim in CLAIMS for word in TOKEN.findall(claim)} | set("[]/'\ud800é"))
texts = st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join)


def terms_in(text, tagger=None):
    return [term.text for term in find_terms([text], tagger)[0]]


class Greedy:
    """Wants each text to be one long term, so only the rules keep anything out."""

    transitions = np.where(ALLOWED, 0, FORBIDDEN).astype(np.float32)

    def scores(self, sentences):
        scores = np.zeros((sum(map(len, sentences)), 4), np.float32)
        scores[:, [BEGIN, INSIDE, LAST]] = 1, 2, 1
        return scores


@pytest.mark.parametrize(("claim", "terms"), CLAIMS.items())
def test_finds_the_terms_of_ordinary_claims(claim, terms):
    assert terms_in(claim) == terms


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("said drive gear (12a, 14') idler wheel 7", ["drive gear", "idler wheel"]),
        ("drive gear 12 idler wheel [3] hub cap", ["drive gear", "idler wheel", "hub cap"]),
        ("A plurality gear teeth; the hub cap.", ["gear teeth", "hub cap"]),
        ("A/D converter; on-the-fly encoder", ["A/D converter", "on-the-fly encoder"]),
        ("type 2 diabetes; vitamin A; human IL-2", ["type 2 diabetes", "vitamin A", "human IL-2"]),
        (
            "poly(ethylene glycol); iron oxide (red rust",
            ["poly(ethylene glycol)", "iron oxide", "red rust"],
        ),
        ("the base sequence set forth", ["base sequence"]),
        (
            "C2 to C6 alkenyl, lower alkoxy, halogen, - aryl ring",
            ["C2 to C6 alkenyl", "lower alkoxy", "aryl ring"],
        ),
        ("b. heating coil; E. coli; flat, long arm", ["heating coil", "E. coli", "flat, long arm"]),
        ("thin-film; 1,2-diol; coil(s); and/or", []),
    ],
)
def test_rules_hold_whatever_the_network_prefers(text, terms):
    assert terms_in(text, Greedy()) == terms


@given(texts)
def test_terms_are_ordered_balanced_slices_without_articles_or_numerals(text):
    for tagger in (None, Greedy()):
        [terms] = find_terms([text], tagger)
        assert all(a.end <= b.start for a, b in pairwise(terms))
        for term in terms:
            assert term.text == text[term.start : term.end] == term.text.strip()
            assert not re.search(r"\b(the|said|plurality)\b(?! [-/])|\( \d+ \)", term.text)
            assert len(re.findall(r"[(\[]", term.text)) == len(re.findall(r"[)\]]", term.text))


@given(st.lists(texts | st.sampled_from(list(CLAIMS)), max_size=5))
def test_other_texts_in_the_call_change_nothing(batch):
    assert find_terms(batch) == [find_terms([text])[0] for text in batch]


@pytest.mark.parametrize("claim", CLAIMS)
def test_spacing_changes_nothing(claim):
    spaced = " \n".join(TOKEN.findall(claim))
    assert list(map(TOKEN.findall, terms_in(spaced))) == list(map(TOKEN.findall, terms_in(claim)))


def test_a_long_text_is_read_to_its_end():
    sentence = "The brake lever is fixed to a wheel rim. "
    assert terms_in(sentence * 1200) == ["brake lever", "wheel rim"] * 1200


def test_text_without_sentences_is_still_cut_into_bounded_pieces():
    words = ["acgt"] * (2 * MAX_PIECE_TOKENS + 5)
    assert [len(words[piece]) for piece in pieces(words)] == [MAX_PIECE_TOKENS] * 2 + [5]


def test_threads_agree_while_the_word_cache_is_replaced(monkeypatch):
    monkeypatch.setattr("claimscope.models.tagger.MAX_CACHED_WORDS", 10)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(terms_in, list(CLAIMS) * 8)) == list(CLAIMS.values()) * 8


def test_f1_counts_only_exact_boundaries():
    marked = [Marked("1", "red gear and blue hub cap", [(0, 8), (13, 25)])]
    found = [[Term(0, 8, "red gear"), Term(13, 21, "blue hub"), Term(18, 25, "hub cap")]]
    assert exact_f1(marked, found) == pytest.approx(2 * 1 / (2 + 3))


def test_meets_its_target_on_thin_film_heads_and_beats_the_baseline(data):
    marked = thin_film_heads(data, "dev")
    abstracts = [text for _, text, _ in marked]
    assert exact_f1(marked, find_terms(abstracts)) >= 0.93
    assert 0.7 < exact_f1(marked[:30], noun_phrases(abstracts[:30])) < 0.9
