"""Boolean queries find on both stores exactly what a brute-force matcher finds."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimscope.conditions import AnyOf, Near, Text, Word
from claimscope.records import DateRange, Filters, Patent
from claimscope.search_api.filters import condition_of
from claimscope.stores.protocol import Search
from tests.brute_force import meets
from tests.plain_models import METADATA, write

WORDS = ["cam", "camber", "car", "gear", "gears", "öl", "x", "x", "x", "x"]


def babble(serial):
    draw = random.Random(serial)
    lines = [" ".join(draw.choices(WORDS, k=draw.randrange(12))) for _ in range(3)]
    return Patent(f"DE{serial + 1}A1", claims=lines[:1], description=lines[1:])


BABBLE = [babble(serial) for serial in range(150)]
REAL = [
    Patent(
        "US1B1",
        "Heat-sink for LEDs",
        "A finned heat sink near a fan.",
        ["The cooling fins end here", "Fan blades start here."],
        claims=["1. A sink that sheds heat.", "2. An in/out port of 3.5 mm, don't use H₂O or a_b."],
        publication_date="2001-05-08",
        filing_date="1999-01-01",
        ipc=["F28F 3/02"],
        cpc=["H01L 23/367"],
        assignees=["Acme Cooling, Inc.", "AT&T Corp."],
        inventors=["Smith; John A.", "MÜLLER, Eva"],
    ),
    Patent(
        "EP0000002A1",
        "Heated connector",
        "Connecting a pump to a tank, and a heat pump.",
        ["first " + "filler " * 99 + "last", "A" * 300 + " İstanbul ΟΔΟΣ 散热器"],
        publication_date="2003",
        ipc=["F28F 30/00", "A61B 8/06"],
        assignees=["Cooling Acme"],
        inventors=["John Doe", "Eva Smith"],
    ),
    Patent("US3B2", "Pumps", "A pump with a sink.", filing_date="2005-02-03"),
]

positionals = st.recursive(
    st.sampled_from([*WORDS[:7], "cam*", "ca?", "*r", "g*s", "?l", "gear?", "none"]).map(Word),
    lambda inner: (
        st.builds(Near, inner, inner, st.sampled_from([1, 1, 2, 3, 4, 7, 100]), st.booleans())
        | st.lists(inner, min_size=2, max_size=3).map(tuple).map(AnyOf)
    ),
    max_leaves=5,
)
nears = st.builds(Near, positionals, positionals, st.integers(1, 8), st.booleans())


@pytest.fixture(scope="module")
def filled(new_location, opened):
    def fill(patents):
        store = opened(new_location())
        with store.writing(METADATA):
            store.put([write(patent) for patent in patents])
        return store

    return fill


@pytest.fixture(scope="module")
def babbling(filled):
    return filled(BABBLE)


@pytest.fixture(scope="module")
def real(filled):
    return filled(REAL)


def found(store, condition):
    return sorted(store.find(Search(condition, newest=999)).numbers)


def serials(store, **filters):
    return "".join(sorted(n[-3] for n in found(store, condition_of(Filters(**filters)))))


@settings(max_examples=150)
@given(positionals | nears, st.sampled_from([("description",), ("claims", "description")]))
def test_proximity_is_exact(babbling, words, fields):
    text = Text(fields, words)
    assert found(babbling, text) == sorted(p.publication_number for p in BABBLE if meets(p, text))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("heat", "12"),
        ("HEAT pump", "2"),
        ("heat OR pump NOT tank", "123"),
        ("(heat OR pump) NOT tank", "13"),
        ("NOT heat", "3"),
        ("pump -tank", "3"),
        ("pumps", "3"),
        ('"heat sink"', "1"),
        ('"sink heat"', ""),
        ("title:heat-sink", "1"),
        ('"pump with a sink"', "3"),
        ('"near"', "1"),
        ("claims:(sink ADJ3 heat)", "1"),
        ("claims:(sink ADJ2 heat)", ""),
        ("(heat adj3 sink).clm.", ""),
        ("(heat near3 sink).clm.", "1"),
        ('("heat sink" OR "heat pump") NEAR4 (fan OR tank)', "12"),
        ("pump NEAR20 pump", "2"),
        ("first ADJ100 last", "2"),
        ("first ADJ99 last", ""),
        ("here ADJ fan", ""),
        ("end NEAR100 blades", ""),
        ("leds NEAR100 finned", ""),
        ("heat*.ti.", "12"),
        ("heat$1.ti.", "1"),
        ("heat$2.ti.", "12"),
        ("pump?", "3"),
        ("*nect*", "2"),
        ('"conn* a p?mp"', "2"),
        ("in/out 3.5 don't h₂o a_b", "1"),
        ("İstanbul ΟΔΟΣ 散热器", "2"),
        ("a" * 300, "2"),
        ("acme", ""),
        ('assignee:"acme cooling"', "1"),
        ("pa=AT&T", "1"),
        ('inventor:"john smith"', "1"),
        ("ipc:F28F", "12"),
        ("F28F3/$.ipc.", "1"),
        ("ipc:A61B 8/06 OR cpc=h01l23/367", "12"),
        ("pn:(US1 OR EP2A1) country:us kind:B", "1"),
        ("@pd<20010508", ""),
        ("pd<=2001-05-08", "1"),
        ("pd>2003", "3"),
        ("pd:[2002 TO 2003-01] heat", "2"),
    ],
)
def test_queries(real, query, expected):
    assert serials(real, boolean=query) == expected


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"ipc": ["f28f3"]}, "1"),
        ({"ipc": ["a61b8/06; B"]}, "2"),
        ({"ipc": ["F"], "cpc": ["H01"]}, "1"),
        ({"countries": ["us, wo"], "kinds": ["b2"]}, "3"),
        ({"assignees": ["ACME"]}, "12"),
        ({"assignees": ["Acme Cooling, Inc", "nobody"]}, "1"),
        ({"assignees": ["inc at"]}, ""),
        ({"inventors": ["John A. Smith"]}, "1"),
        ({"inventors": ["eva müller"]}, "1"),
        ({"inventors": ["Smith, Eva"]}, "2"),
        ({"dates": [DateRange("publication", "2001-05", "2001-05")]}, "1"),
        ({"dates": [DateRange("publication", start="1 June 2003")]}, "23"),
        ({"dates": [DateRange("filing", end="1998")]}, "2"),
    ],
)
def test_filters(real, filters, expected):
    assert serials(real, **filters) == expected


def test_a_long_list_of_synonyms_can_stand_in_a_proximity(real):
    draw = random.Random(1)
    synonyms = " OR ".join("".join(draw.choices("abcdefgh", k=12)) + "*" for _ in range(150))
    assert serials(real, boolean=f"abstract:(({synonyms} OR finn*) ADJ2 sink)") == "1"
