import pytest

import claimscope
from claimscope.analyzers.words import stems
from claimscope.applications import application_number
from claimscope.records import Query, QueryElement
from claimscope.search_api.alternatives import semicolon_lists

METALS = "a coating selected from the group consisting of tin, silver, gold and mixtures thereof"
HEATING = "heating the resin mixture to 100 to 120 °C"


@pytest.mark.parametrize(
    ("element", "passage", "met"),
    [
        (METALS, "The pin has a coating of silver.", True),
        (METALS, "The pin has a coating of wax.", False),
        ("at least one of a camera, a microphone, and a radar", "It has a microphone.", True),
        ("an aluminium fibre of any colour", "An aluminum fiber has a grey color.", True),
        (HEATING, "The resin mixture is heated to 110° C.", True),
        (HEATING, "The resin mixture is heated to 900 °C.", False),
        ("a copper layer less than 5 µm thick", "The copper layer is 2 μm thick.", True),
        ("a copper layer less than 5 µm thick", "The copper layer is 20 to 30 μm thick.", False),
        ("a copper layer not less than 5 µm thick", "The copper layer is 20 μm thick.", True),
        ("an n-type silicon layer", "It has a p-type silicon layer.", False),
        ("an n-type silicon layer", "It has p-type and n-type silicon layers.", True),
        ("a 3D image sensor", "It has a 2D image sensor.", False),
        ("a spring biasing the ball", "No spring is used to bias the ball.", False),
        ("a spring biasing the ball", "A spring biases the ball. With no spring it leaks.", True),
        ("a valve without a spring", "The valve has no spring.", True),
    ],
)
def test_met_or_gap(element, passage, met):
    (hit,) = claimscope.rerank(Query(elements=[QueryElement(element)]), [passage])
    assert (hit.evidence[0].score >= 0.5) == met


def test_spellings_share_a_stem():
    assert stems("H₂O₂ ﬂuid centred polarised vapour sulphide") == stems(
        "H2O2 fluid centered polarized vapor sulfide"
    )
    assert stems("precise promise lysed styrene 5G 104a") == [
        "precis",
        "promis",
        "lyse",
        "styren",
        "5g",
    ]


def test_padded_pct_serials_stay_distinct():
    assert application_number("US 2011/0054154 W", "WO") == "PCT/US2011/054154"


SENSORS = "a camera that takes pictures; a microphone that records sound; and a radar"


@pytest.mark.parametrize(
    "opening",
    ["one or more of:", "at least one of the following:", "any one of the following parts:"],
)
def test_alternatives_between_semicolons_are_one_element(indexed, opening):
    claim = f"1. A phone comprising: a steel housing; and a sensor with {opening} {SENSORS}."
    index = indexed([{"publication_number": "XX1B1", "claims": [claim]}])
    product = "The phone has a steel housing. Its sensor is a microphone that records sound."
    (hit,) = index.freedom_to_operate(product)
    assert hit.evidence[-1].element.endswith(SENSORS)
    assert hit.all_elements_met
    assert not index.freedom_to_operate("The phone has a steel housing.")[0].all_elements_met


@pytest.mark.parametrize(
    "body",
    [
        "a coating of one or more of: tin, gold and silver; a battery; and a radar",
        "a coating of one or more of: tin or gold; a battery; and a radar",
        "a metal selected from the group consisting of alloy 1; heating it; and cooling it",
        "two arms, at least one of which is bent; a battery; and a radar",
        "a ring selected from the group consisting of furyl, thienyl, and phenyl; or a salt of it",
    ],
)
def test_the_semicolons_of_the_claim_make_no_list(body):
    assert list(semicolon_lists(f"1. A product comprising: {body}.")) == []
