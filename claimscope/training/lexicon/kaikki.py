"""English senses from a kaikki.org (Wiktextract) JSON Lines file."""

from collections.abc import Iterator
from typing import IO, Any

import msgspec

from claimscope.training.lexicon.senses import (
    WIKTIONARY_POS,
    WIKTIONARY_RELATIONS,
    Relation,
    Sense,
    etymology_relations,
    wiktionary_sense,
)


def read_kaikki(lines: IO[bytes]) -> Iterator[Sense]:
    for line in filter(bytes.strip, lines):
        entry = msgspec.json.decode(line, type=dict[str, Any])
        pos = WIKTIONARY_POS.get(entry.get("pos", "").lower())
        if entry.get("lang_code") != "en" or not pos:
            continue
        senses = [sense for sense in entry.get("senses", ()) if sense.get("glosses")]
        templates = ((t["name"], t["args"]) for t in entry.get("etymology_templates", ()))
        # An entry's own lists do not say which sense they belong to.
        shared = [*etymology_relations(templates), *_listed(entry, 1 / max(len(senses), 1))]
        for sense in senses:
            links = [Relation("strong", page.split("#")[0]) for _, page in sense.get("links", ())]
            # A subsense's glosses begin with its parents'.
            gloss = sense.get("raw_glosses", sense["glosses"])[-1]
            yield wiktionary_sense(entry["word"], pos, gloss, [*shared, *_listed(sense), *links])


def _listed(owner: dict[str, Any], strength: float = 1.0) -> Iterator[Relation]:
    for field, kind in WIKTIONARY_RELATIONS.items():
        yield from (Relation(kind, item["word"], strength) for item in owner.get(field, ()))
