"""A claim, and small records that meet more or less of it."""

ELEMENTS = [
    "a steel vessel that holds water",
    "a ceramic heater bonded to the floor of the vessel",
    "a bimetal switch that cuts the current when steam reaches it",
    "a mesh filter that traps limescale in the spout",
]
CLAIM = "1. A kettle comprising: " + "; ".join(ELEMENTS[:-1]) + f"; and {ELEMENTS[-1]}."
OTHER_SUBJECTS = [
    "A bicycle saddle has a sprung rail and a leather cover.",
    "A plough blade turns the soil behind a tractor.",
    "A telescope mirror is polished with diamond paste.",
    "A zip fastener joins two edges of a garment.",
    "A radio antenna is tuned by a variable capacitor.",
    "A fishing reel winds line onto a spool.",
]


def kettle(number, elements=ELEMENTS, **fields):
    description = [f"The kettle has {element}." for element in elements]
    return {"publication_number": number, "title": "Kettle", "description": description} | fields


def unrelated():
    return [
        {"publication_number": f"XX90{place}A1", "abstract": text, "publication_date": "1980-01-01"}
        for place, text in enumerate(OTHER_SUBJECTS)
    ]


def numbers(hits):
    return [hit.publication_number for hit in hits]
