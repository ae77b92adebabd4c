"""What both stores promise about finding candidates, against plain Python."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimscope.conditions import EVERYTHING, And, Keyword, MayBeDated, Not, Or
from claimscope.dates import IN_ORDER, bounds
from claimscope.records import Patent
from claimscope.stores.fields import family_keys
from claimscope.stores.protocol import FITTED_DIMENSIONS, Search
from tests.brute_force import meets
from tests.plain_models import METADATA, direction, enriched, write

PARTS = ["pump", "gasket", "rotor", "piston", "shaft", "bolt", "cam", "gear", "seal", "pin"]
CLASSES = ["A61B 8/06", "A61B 8/12", "A61B 80/00", "A45F 5/04", "H01M 4/13"]


def invented(serial, draw):
    def date(year):
        return draw.choice(
            [None, f"{year}", f"{year}-06", *[f"{year}-06-{serial % 28 + 1:02}"] * 5]
        )

    year = draw.randrange(1990, 2010)
    return Patent(
        f"{draw.choice(['US', 'US', 'EP'])}{1_000_000 + serial}{draw.choice(['A1', 'B1', 'B2'])}",
        # Under 40 words, both engines hold a document's length exactly.
        title=" ".join(draw.choices(PARTS, range(10, 0, -1), k=draw.randrange(1, 30))),
        priority_date=date(year),
        filing_date=date(year + 1),
        publication_date=date(year + 3),
        family_id=str(serial // 3),
        ipc=draw.sample(CLASSES, draw.randrange(3)),
        cpc=draw.sample(CLASSES, draw.randrange(2)),
    )


PATENTS = [invented(serial, random.Random(serial)) for serial in range(300)] + [
    Patent("US7", family_id="US20000339123"),
    Patent("US7A", application_number="US20000339123"),
    Patent("US7B2", priority_numbers=["US20000339123"]),
]
ENRICHED = {p.publication_number: enriched(p) for p in PATENTS}
FITTED = {number: direction(at, FITTED_DIMENSIONS) for at, number in enumerate(ENRICHED)}
TIGHT = MayBeDated("publication", 0, 1993_06_15)
LOOSE = Not(Keyword("kind", ("A",)))

days = st.integers(1989, 2014).flatmap(
    lambda y: st.sampled_from([y * 10_000 + 101, y * 10_000 + 615])
)
conditions = st.recursive(
    st.builds(lambda f, a, b: MayBeDated(f, *sorted((a, b))), st.sampled_from(IN_ORDER), days, days)
    | st.builds(
        Keyword,
        st.sampled_from(["ipc", "cpc"]),
        st.tuples(st.sampled_from(["A", "A61", "A61B", "A61B 8", *CLASSES])),
    )
    | st.sampled_from(
        [Keyword("country", ("EP", "WO")), Keyword("kind", ("B",)), Keyword("number", ())]
    ),
    lambda inner: (
        st.builds(Not, inner)
        | st.builds(And, st.lists(inner, max_size=3).map(tuple))
        | st.builds(Or, st.lists(inner, max_size=3).map(tuple))
    ),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def index(new_location, opened):
    store = opened(new_location())
    with store.writing(METADATA):
        for start in range(0, len(PATENTS), 110):
            some = PATENTS[start : start + 110]
            store.put([write(p, fitted=FITTED[p.publication_number]) for p in some])
    return store


def allowed(condition):
    return [p.publication_number for p in PATENTS if meets(p, condition)]


def bm25(stems):
    documents = {number: e.stems.split() for number, e in ENRICHED.items()}
    average = sum(map(len, documents.values())) / len(documents)
    scores = dict.fromkeys(documents, 0.0)
    for stem, weight in stems.items():
        holders = {n: words for n, words in documents.items() if stem in words}
        idf = math.log(1 + (len(documents) - len(holders) + 0.5) / (len(holders) + 0.5))
        for number, words in holders.items():
            damping = 1.2 * (0.25 + 0.75 * len(words) / average)
            scores[number] += weight * idf * words.count(stem) / (words.count(stem) + damping)
    return scores


def cosines(query, vectors):
    lengths = {number: np.linalg.norm(vector.astype(float)) for number, vector in vectors.items()}
    return {n: v.astype(float) @ query / lengths[n] for n, v in vectors.items() if lengths[n]}


@settings(max_examples=40)
@given(conditions)
def test_conditions_select_what_plain_python_selects(index, condition):
    assert sorted(index.find(Search(condition, newest=999)).numbers) == sorted(allowed(condition))


@pytest.mark.parametrize("condition", [EVERYTHING, LOOSE, TIGHT])
def test_the_best_by_bm25_are_taken_after_the_condition(index, condition):
    stems = {"pin": 2.0, "seal": 0.5, "cam": 1.0, "absent": 9.0}
    scores = bm25(stems)
    found = index.find(Search(condition, k=8, stems=stems))
    best = sorted((scores[number] for number in allowed(condition)), reverse=True)[:8]
    assert set(found.numbers) <= set(allowed(condition))
    assert [scores[number] for number in found.numbers] == pytest.approx(best, rel=0.01)
    assert found.patents == len(PATENTS)
    assert found.frequencies == {s: sum(s in p.title.split() for p in PATENTS) for s in stems}


def test_a_condition_that_rules_out_the_best_still_gives_k(index):
    scores = bm25({"pump": 1.0})
    top = sorted(scores, key=scores.get, reverse=True)[:100]
    found = index.find(Search(Not(Keyword("number", tuple(top))), k=3, stems={"pump": 1.0}))
    assert len(found.numbers) == 3
    assert not set(found.numbers) & set(top)


@pytest.mark.parametrize("condition", [EVERYTHING, LOOSE, TIGHT])
@pytest.mark.parametrize("name", ["vector", "fitted_vector"])
def test_the_nearest_are_taken_after_the_condition(index, condition, name):
    vectors = FITTED if name == "fitted_vector" else {n: e.vector for n, e in ENRICHED.items()}
    query = direction(4321, len(vectors["US7"]))
    scores = cosines(query, vectors)
    best = sorted((scores[n] for n in allowed(condition) if n in scores), reverse=True)[:10]
    found = index.find(Search(condition, k=10, **{name: query})).numbers
    assert set(found) <= set(allowed(condition))
    assert [scores[number] for number in found] == pytest.approx(best)


def test_zero_vectors_are_near_nothing(index):
    assert index.find(Search(k=5, vector=direction(1) * 0)).numbers == []
    assert index.find(Search(Keyword("number", ("US7",)), k=5, vector=direction(1))).numbers == []


def test_lists_come_in_order_without_repeats(index):
    wishes = {"stems": {"pin": 1.0}, "vector": direction(5), "numbers": ["US7A"], "newest": 4}
    apart = [index.find(Search(k=40, **{name: wish})).numbers for name, wish in wishes.items()]
    together = index.find(Search(k=40, **wishes)).numbers
    assert together == list(dict.fromkeys(number for numbers in apart for number in numbers))


def test_numbers_match_with_and_without_kind_and_obey_the_condition(index):
    assert sorted(index.find(Search(numbers=["US7", "US8"])).numbers) == ["US7", "US7A", "US7B2"]
    assert index.find(Search(numbers=["US7A"])).numbers == ["US7A"]
    assert sorted(index.find(Search(LOOSE, numbers=["US7"])).numbers) == ["US7", "US7B2"]
    assert len(index.find(Search(numbers=list(ENRICHED))).numbers) == len(PATENTS)


def test_a_priority_claim_joins_a_family_and_an_equal_id_does_not(index):
    family = Keyword("family", tuple(family_keys(PATENTS[-1])))
    assert sorted(index.find(Search(family, newest=9)).numbers) == ["US7A", "US7B2"]


def test_the_newest_come_first(index):
    published = {p.publication_number: bounds(p, "publication")[0] for p in PATENTS}
    found = index.find(Search(newest=20)).numbers
    assert [published[number] for number in found] == sorted(published.values())[::-1][:20]


def test_thousands_of_stems_work(index):
    stems = {f"word{n}": 1.0 for n in range(2000)} | {"pin": 5.0}
    assert index.find(Search(k=5, stems=stems)).numbers == (
        index.find(Search(k=5, stems={"pin": 5.0})).numbers
    )


def test_scan_gives_every_record_once(index):
    assert sorted(index.scan(), key=repr) == sorted(PATENTS, key=repr)


def test_threads_get_the_same_answers(index):
    def answer(seed):
        found = index.find(Search(LOOSE, 5, {PARTS[seed % 10]: 1.0}, direction(seed))).numbers
        return [c.profile for c in index.candidates(found)], list(index.get(found[:1]))

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(answer, range(24))) == list(map(answer, range(24)))
