import json
from dataclasses import replace

import pytest

import claimscope
from claimscope.errors import InputError, LimitError, NotFoundError
from tests.search.kettles import CLAIM, ELEMENTS, kettle, numbers, unrelated
from tests.served import BEST_FAMILY, SAMPLES
from tests.served import CLAIM as BATTERY_CLAIM

PARAPHRASE = [
    "a vessel of stainless steel, filled with water",
    "a heater made of ceramic, which is bonded under the vessel floor",
    "a switch with a bimetal strip, so that steam cuts off the current",
    "in its spout a filter of fine mesh to catch limescale",
]


@pytest.fixture(scope="module")
def index(indexed):
    claims = [CLAIM, "2. The kettle of claim 1, wherein the handle is made of bamboo."]
    return indexed(
        [
            kettle("XX1A1", claims=claims),
            kettle("XX2A1", ELEMENTS[:2], paragraph_numbers=["0007", "0008"]),
            kettle("XX3A1", [ELEMENTS[0], ELEMENTS[3]]),
            {"publication_number": "XX4S1"},
            *unrelated(),
        ]
    )


@pytest.mark.parametrize("mode", ["hybrid", "element", "dense", "lexical"])
def test_every_mode_puts_the_full_disclosure_first(index, mode):
    hits = index.search(CLAIM, mode=mode, k=3)
    assert numbers(hits)[0] == "XX1A1"
    assert set(numbers(hits)[1:]) == {"XX2A1", "XX3A1"}
    assert [hit.rank for hit in hits] == [1, 2, 3]


def test_evidence_quotes_one_paragraph_with_its_place_and_shows_gaps(index):
    (hit,) = index.chart(elements=ELEMENTS, references=["XX2"]).references
    assert [cell.score >= 0.5 for cell in hit.evidence] == [True, True, False, False]
    heater = hit.evidence[1]
    assert (heater.passage.place, heater.passage.text) == (
        "[0008]",
        f"The kettle has {ELEMENTS[1]}.",
    )
    assert "ceramic heater bonded" in [heater.passage.text[a:b] for a, b in heater.matches]


def test_a_dependent_claim_is_searched_with_what_it_inherits(index):
    texts = " | ".join(element.text for element in index.elements(patent="XX1", claim=2))
    assert "ceramic heater" in texts
    assert "bamboo" in texts
    assert "claim 1" not in texts


def test_weights_and_required_elements_steer_the_order(index):
    def second(**edits):
        elements = [{"text": text} | edits.get(f"e{i}", {}) for i, text in enumerate(ELEMENTS)]
        return numbers(index.search(elements=elements, k=3))[1:]

    assert second(e1={"weight": 8})[0] == "XX2A1"
    assert second(e3={"weight": 8})[0] == "XX3A1"
    assert second(e3={"required": True}) == ["XX3A1"]


def test_elements_passed_back_give_the_same_search_and_weight_zero_drops_one(index):
    elements = index.elements(CLAIM)
    assert index.search(CLAIM, elements=elements) == index.search(CLAIM)
    dropped = [replace(elements[0], weight=0), *elements[1:]]
    assert len(index.search(CLAIM, elements=dropped)[0].evidence) == len(elements) - 1


def test_pages_join_up(index):
    assert index.search(CLAIM, k=2) + index.search(CLAIM, k=2, offset=2) == index.search(CLAIM, k=4)


def test_deep_pages_neither_skip_nor_repeat(indexed):
    index = indexed(
        [kettle(f"XX{n}A1", [ELEMENTS[n % 4], f"a {'long ' * n}cord"]) for n in range(1, 160)]
    )
    pages = [
        hit
        for offset in range(0, 200, 40)
        for hit in index.search(CLAIM, k=40, offset=offset, evidence=False)
    ]
    assert len(set(numbers(pages))) == len(pages) == 159
    assert pages == index.search(CLAIM, k=200, evidence=False)
    assert [hit.score for hit in pages] == sorted((hit.score for hit in pages), reverse=True)


def test_a_number_printed_in_the_text_names_the_paragraph():
    (hit,) = claimscope.rerank(
        ELEMENTS[1], [{"description": ["Field", f"[0005] It has {ELEMENTS[1]}."]}]
    )
    assert hit.evidence[0].passage.place == "[0005]"


def test_boolean_works_alone_and_as_a_filter_but_a_claim_is_never_syntax(index):
    assert set(numbers(index.search(filters={"boolean": "limescale"}))) == {"XX1A1", "XX3A1"}
    assert "XX1A1" not in numbers(index.search(CLAIM, filters={"boolean": "kettle NOT bimetal"}))
    assert numbers(index.search('kettle NOT bimetal AND ("steam* switch'))[0] == "XX1A1"


def test_a_2000_word_query_works(index):
    words = " ".join(f"a widget{n} joined to the ceramic heater{n % 7};" for n in range(290))
    assert index.search(f"A kettle comprising: {words} and a bimetal switch.", k=1)[0].evidence


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({}, InputError),
        ({"text": "the said of"}, InputError),
        ({"text": CLAIM, "k": 0}, InputError),
        ({"text": CLAIM, "k": 1001}, LimitError),
        ({"text": "word " * 50_000}, LimitError),
        ({"text": CLAIM, "mode": "magic"}, InputError),
        ({"elements": [{"text": "lid", "weight": float("nan")}]}, InputError),
        ({"patent": "XX77"}, NotFoundError),
        ({"patent": "XX1B2"}, NotFoundError),
        ({"patent": "XX1", "claim": 9}, NotFoundError),
        ({"patent": "XX4"}, InputError),
    ],
)
def test_bad_queries_are_refused(index, settings, error):
    with pytest.raises(error):
        index.search(**settings)


@pytest.mark.parametrize("wording", [ELEMENTS, PARAPHRASE])
def test_a_strong_match_that_nobody_cites_comes_first(indexed, wording):
    favourite = {"citations": ["XX2A1"], "publication_date": "2000-01-01"}
    index = indexed(
        [
            kettle("XX1A1", wording, publication_date="2004-12-30", citations=["XX2A1"]),
            kettle("XX2A1", ELEMENTS[:1], publication_date="1970-01-01"),
            *(kettle(f"XX3{n}A1", ELEMENTS[: 1 + n % 2], **favourite) for n in range(12)),
            *unrelated(),
        ]
    )
    cited, uncited = (
        numbers(index.search(CLAIM, before="2005", citations=c, k=30)) for c in (True, False)
    )
    assert cited[0] == uncited[0] == "XX1A1"
    assert cited[1] == "XX2A1"


def test_the_citations_of_ruled_out_patents_change_nothing(indexed):
    def run(citations):
        index = indexed(
            [
                kettle("XX1A1", ELEMENTS[:3], publication_date="1990-01-01", citations=["XX3"]),
                kettle("XX2A1", ELEMENTS[:1], publication_date="1985-01-01"),
                kettle("XX3A1", ELEMENTS[1:2], publication_date="1985-01-01"),
                kettle("XX4A1", publication_date="2009", filing_date="1999", citations=citations),
                kettle("XX5A1", publication_date="1995-01-01", citations=citations),
                kettle("XX6A1", claims=[CLAIM], filing_date="2000-01-01", citations=citations),
                *unrelated(),
            ]
        )
        by_text = index.search(CLAIM, before="2000-01-01", exclude=["XX5"])
        return by_text, index.search(patent="XX6", exclude=["XX5"])

    assert run(["XX2A1", "XX900A1"]) == run([])


def test_a_shared_class_breaks_a_tie(indexed):
    index = indexed(
        [
            kettle("XX1A1", cpc=["A47J 27/21"]),
            kettle("XX2A1", ELEMENTS[:2], cpc=["F24H 1/00"]),
            kettle("XX3A1", ELEMENTS[:2], cpc=["A47J 27/21"]),
            *(record | {"cpc": ["B62J 1/00"]} for record in unrelated()),
        ]
    )
    assert numbers(index.search(CLAIM, k=3)) == ["XX1A1", "XX3A1", "XX2A1"]


def test_marked_hits_rerank_the_rest(indexed):
    camping, office = "a folding tripod for a camp fire", "a timer linked to an office calendar"
    index = indexed(
        [
            *(kettle(f"XX{n}A1", [*ELEMENTS[:2], camping]) for n in (1, 2)),
            *(kettle(f"XX{n}A1", [*ELEMENTS[:2], office]) for n in (3, 4)),
            *unrelated(),
        ]
    )

    def leader(**marks):
        return next(n for n in numbers(index.search(CLAIM, **marks)) if n in ("XX2A1", "XX4A1"))

    assert leader(relevant=["XX1"]) == leader(not_relevant=["XX3"]) == "XX2A1"
    assert leader(relevant=["XX3"]) == leader(not_relevant=["XX1"]) == "XX4A1"


def test_freedom_to_operate_wants_every_element_of_an_independent_claim(indexed):
    def claim(*elements):
        return "A kettle comprising: " + "; and ".join(elements) + "."

    extra = "a solar panel that charges a lithium battery"
    dependent = "2. The kettle of claim 1, wherein the vessel holds water."
    index = indexed(
        [
            kettle("XX1B1", claims=[claim(*ELEMENTS, extra), dependent]),
            kettle("XX2B1", [], claims=[claim(extra), "2. " + claim(*ELEMENTS[1:3])]),
            *unrelated(),
        ]
    )
    product = " ".join(f"Our kettle has {element}." for element in ELEMENTS)
    hits = index.freedom_to_operate(product)
    assert [(h.publication_number, h.claim, h.all_elements_met) for h in hits] == [
        ("XX2B1", 2, True),
        ("XX1B1", 1, False),
        ("XX2B1", 1, False),
    ]
    assert all(cell.passage.text in product for cell in hits[0].evidence)


def test_the_demo_claim_finds_its_best_reference_and_quotes_verbatim(sample_index):
    hits = sample_index.search(BATTERY_CLAIM)
    assert hits[0].publication_number in BEST_FAMILY
    for hit in hits:
        patent = sample_index.get(hit.publication_number)
        texts = [patent.title, patent.abstract, *patent.claims, *patent.description]
        for passage in (cell.passage for cell in hit.evidence if cell.passage):
            assert any(passage.text in text for text in texts)


def test_both_stores_rank_alike(indexed, sample_index):
    lines = (SAMPLES / "demo_patents.jsonl").read_text("utf-8").splitlines()
    hits = indexed(list(map(json.loads, lines))).search(BATTERY_CLAIM)
    assert numbers(hits) == numbers(sample_index.search(BATTERY_CLAIM))


def test_rerank_needs_no_index():
    documents = [
        "A plough turns soil.",
        {"id": "b", "text": ". ".join(ELEMENTS)},
        kettle("US7", ELEMENTS[:2]),
    ]
    hits = claimscope.rerank(CLAIM, documents)
    assert numbers(hits) == ["b", "US7", "1"]
    assert claimscope.rerank(CLAIM, []) == []


def test_delete_asks_which_publication_is_meant(indexed):
    index = indexed([kettle("XX1A1"), kettle("XX1B1", claims=[CLAIM]), kettle("XX2A1")])
    assert index.get("xx-1").publication_number == "XX1B1"
    with pytest.raises(InputError, match="XX1A1 or XX1B1"):
        index.delete("XX1")
    assert index.delete(["XX2", "XX1A1", "XX9"]) == 2
    assert numbers(index.search(CLAIM)) == ["XX1B1"]


def test_numbered_prose_is_searched_whole_and_a_preface_is_skipped(index):
    prose = "We propose a new valve.\n1. The housing has a conical seat.\n2. A ball moves in it."
    assert "ball" in index.elements(prose)[-1].text
    claims = f"Our new idea follows.\n{CLAIM}\n2. The kettle of claim 1, wherein it is red."
    assert index.elements(claims) == index.elements(CLAIM)


def test_a_dependent_claim_pasted_alone_keeps_its_subject(index):
    elements = index.elements(
        "12. An ultrasound probe according to claim 1, wherein the lens is convex."
    )
    assert [e.text for e in elements] == ["An ultrasound probe", "wherein the lens is convex"]


def test_a_number_is_not_searched_as_text(index):
    with pytest.raises(InputError, match="--patent"):
        index.search("US 6,836,899 B1")


def test_freedom_to_operate_lists_a_close_patent_that_it_cannot_read(indexed):
    index = indexed(
        [kettle("XX1B1"), kettle("XX2B1", [], claims=[CLAIM.replace("ceramic", "induction coil")])]
    )
    unread = [hit for hit in index.freedom_to_operate(". ".join(ELEMENTS)) if hit.note]
    assert [(hit.publication_number, hit.claim) for hit in unread] == [("XX1B1", 0)]


def test_an_accent_saved_apart_from_its_letter_is_found(indexed):
    index = indexed([kettle("XX1A1", title="A Be\u0301zier spout", inventors=["Mu\u0308ller"])])
    for filters in ({"inventors": ["Müller"]}, {"boolean": "bézier ADJ spout"}):
        assert numbers(index.search(filters=filters)) == ["XX1A1"]
