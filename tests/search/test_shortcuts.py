"""What makes a search faster changes none of its answers."""

import gc
import threading
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from claimscope.analyzers.words import WORD, plain_words
from claimscope.errors import ClaimscopeError
from claimscope.records import Query, QueryElement
from claimscope.runtime import undisturbed
from claimscope.search_api import batches, hits
from tests.search.kettles import CLAIM, ELEMENTS, OTHER_SUBJECTS, kettle, unrelated

PARTS = [*combinations(ELEMENTS, 1), *combinations(ELEMENTS, 2), *combinations(ELEMENTS, 3)]


@pytest.fixture(scope="module")
def index(indexed):
    records = [
        kettle(
            f"XX{place}A1",
            parts,
            claims=[f"1. A kettle comprising: {'; '.join(parts)}."],
            family_id=str(place % 9),
        )
        for place, parts in enumerate(PARTS, 1)
    ]
    return indexed(records + unrelated())


@given(st.text(st.characters(max_codepoint=127)))
def test_ascii_text_is_split_as_any_other(text):
    assert plain_words(text) == WORD.findall(text.lower())


@pytest.mark.parametrize("required", range(len(ELEMENTS)))
@pytest.mark.parametrize("collapse", [True, False])
def test_required_elements_are_judged_as_far_as_needed(index, monkeypatch, required, collapse):
    elements = [QueryElement(text, required=text == ELEMENTS[required]) for text in ELEMENTS]
    query = Query(elements=elements, collapse_families=collapse)
    whole = index.search(query, k=20)
    assert len(whole) >= 4
    monkeypatch.setattr(hits, "_JUDGED_AT_ONCE", 1)
    assert [index.search(query, k=1, offset=n)[0] for n in range(len(whole))] == whole


def test_freedom_to_operate_drops_only_claims_below_the_page(index):
    product = f"The kettle has {ELEMENTS[0]}. It has {ELEMENTS[2]}."
    whole = index.freedom_to_operate(product, k=len(PARTS))
    assert len(whole) == len(PARTS)
    for k in (1, 3, 6):
        assert index.freedom_to_operate(product, k=k) == whole[:k]


def test_an_analysis_without_terms_keeps_the_rest(index):
    whole, brief = (index.store.get(["XX12A1"], terms)["XX12A1"] for terms in (True, False))
    (claim,) = whole.analysis.claims
    assert claim.terms
    assert brief.analysis.claims == [replace(claim, terms=[], novelty=[], technical_spans=[])]
    assert (brief.patent, brief.revision) == (whole.patent, whole.revision)


def test_a_batch_on_workers_answers_as_single_searches(index, monkeypatch):
    monkeypatch.setattr(batches, "usable_cores", lambda: 2)
    texts = [CLAIM, *OTHER_SUBJECTS, *ELEMENTS] * 7
    queries = [Query(text=text, k=2) for text in (*texts, "the")]
    *answers, last = batches.search_batch(index.store.location, queries)
    assert answers == [index.search(text, k=2) for text in texts]
    assert "no technical words" in last


@pytest.mark.parametrize("count", [1, 100])
def test_a_batch_without_an_index_stops(tmp_path, count):
    with pytest.raises(ClaimscopeError, match="no index"):
        next(batches.search_batch(str(tmp_path), [Query(text=CLAIM)] * count))


def settings():
    blas = (each for each in threadpool_info() if "numpy" in each["filepath"])
    return gc.isenabled(), next(blas)["num_threads"]


def test_overlapping_searches_leave_the_process_as_it_was():
    entered, may_leave = threading.Event(), threading.Event()

    def second():
        with undisturbed():
            entered.set()
            may_leave.wait()

    with threadpool_limits(2, "blas"):
        with pytest.raises(KeyError), undisturbed():
            assert settings() == (False, 1)
            (thread := threading.Thread(target=second, daemon=True)).start()
            entered.wait()
            raise KeyError
        assert settings() == (True, 2)
        may_leave.set()
        thread.join()
        assert settings() == (True, 2)


def test_a_collector_that_is_off_stays_off(index):
    gc.disable()
    try:
        assert index.search(CLAIM)
        assert not gc.isenabled()
    finally:
        gc.enable()
