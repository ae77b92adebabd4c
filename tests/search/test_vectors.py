import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from claimscope.analyzers.encoders import shipped_encoder
from claimscope.analyzers.enrich import Enricher
from claimscope.analyzers.passages import SPLIT_ABOVE, extents, quote, single_items
from claimscope.analyzers.profile import Profile
from claimscope.analyzers.space import Space
from claimscope.analyzers.stream import Stream
from claimscope.analyzers.vectors import unit
from claimscope.records import Analysis, Patent
from claimscope.search_api.evidence import Quotes, Wanted, strengths
from tests.search.kettles import ELEMENTS, OTHER_SUBJECTS

pieces = st.sampled_from(["valve ", "It turns. ", "\n", "x" * 400, "é ", "coil; Next "])
paragraphs = st.lists(pieces, max_size=150).map("".join)


@given(st.lists(paragraphs, max_size=6))
def test_passages_hold_all_of_a_description_in_order(description):
    patent = Patent("XX1", description=description)
    items = [
        item for extent in extents(patent, Analysis())[2:] for item in single_items(patent, extent)
    ]
    quotes = [quote(patent, Analysis(), item) for item in items]
    assert all(q.text == description[q.index][q.start : q.end] for q in quotes)
    assert all(len(q.text) <= SPLIT_ABOVE + 2 for q in quotes)
    assert "".join("".join(q.text for q in quotes).split()) == "".join("".join(description).split())


@given(st.lists(st.text(max_size=80), max_size=4), st.text(max_size=80))
def test_any_text_survives_a_profile(description, title):
    enriched = Enricher().enrich(Patent("XX1", title, description=description))
    profile = Profile.unpack(enriched.profile)
    assert profile.facts.title == title
    assert len(profile.stream.ids) == len(enriched.stems.split()) == profile.counts.sum()
    assert np.array_equal(profile.passage_vectors, enriched.passage_vectors)


def test_a_patent_with_more_stems_than_16_bits_hold():
    words = [f"gene{number}x" for number in range(70_000)]
    enriched = Enricher().enrich(
        Patent("XX1", description=["The list of them: " + " ".join(words)])
    )
    assert Profile.unpack(enriched.profile).stream.ids.max() > 0xFFFF


def cosine(first, second):
    a, b = unit(shipped_encoder().encode([first, second], Stream.of([first, second]))[0])
    return a @ b


def test_the_encoder_knows_neighbours_and_tells_unknown_words_apart():
    assert (
        cosine("piston engine", "crankshaft and cylinder")
        > cosine("piston engine", "antibody") + 0.3
    )
    assert cosine("zorblaxite", "zorblaxite") > 0.99
    assert abs(cosine("zorblaxite", "quuxanium")) < 0.4


def test_a_space_fits_few_or_identical_patents():
    texts = [*OTHER_SUBJECTS, *OTHER_SUBJECTS, ""]
    profiles = [Enricher().enrich(Patent("XX1", abstract=text)).profile for text in texts]
    space = Space.from_bytes(Space.fit(profiles).to_bytes())
    vectors = unit(np.array([space.project(profile) for profile in profiles]))
    assert vectors[0] @ vectors[6] > 0.99 > 0.3 > vectors[0] @ vectors[1]
    assert not vectors[-1].any()
    assert not Space.fit(profiles[-1:] * 3).project(profiles[0]).any()


@given(st.sampled_from(ELEMENTS), st.sampled_from(OTHER_SUBJECTS))
def test_a_verbatim_element_is_met_and_another_subject_is_a_gap(element, other):
    scores = strengths(
        Wanted(element).features(Quotes([f"{other} It has {element}.", other, ""]), range(3))
    )
    assert scores[0] > 0.8
    assert scores[1] < 0.2
    assert scores[2] == 0
