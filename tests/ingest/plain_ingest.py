"""The real pipeline with plain models and small batches. Run as a module, it is the command."""

import json
import os
import random
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from claimscope.conditions import Text, Word
from claimscope.indexer import fitting, pipeline
from claimscope.stores import open_store
from claimscope.stores.embedded import folder
from claimscope.stores.protocol import FITTED_DIMENSIONS, Search
from tests.plain_models import PlainEnricher, PlainSpace, direction

ROOT = Path(__file__).parents[2]
FEWEST, SAMPLE, BATCH = 30, 100, 16
WORDS = [f"part{n}x" for n in range(300)]


def use_plain_models(assign):
    assign(pipeline, "Enricher", PlainEnricher)
    assign(pipeline, "BATCH_PATENTS", BATCH)
    assign(fitting, "Space", PlainSpace)
    assign(fitting, "FEWEST_PATENTS", FEWEST)
    assign(fitting, "SAMPLE_SIZE", SAMPLE)
    assign(folder, "LOCK_WAIT_SECONDS", 0.2)


def record(serial, edition="first"):
    """Its edition shows in every part, so a patent mixed from two can be told."""
    words = " ".join(random.Random(f"{serial}{edition}").choices(WORDS, k=30))
    return {
        "publication_number": f"US{serial}A",
        "title": edition,
        "description": [f"{edition} {words}"],
        "publication_date": f"{1990 + serial % 30}-01-02",
    }


def dump(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def start(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-m", "tests.ingest.plain_ingest", *map(str, arguments)],
        cwd=ROOT,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def contents(location):
    """All that can be learnt from an index."""
    with closing(open_store(location)) as store:
        patents = sorted(store.scan(), key=lambda patent: patent.publication_number)
        numbers = [patent.publication_number for patent in patents]
        searches = [
            Search(k=9999, vector=direction(1)),
            Search(k=9999, fitted_vector=direction(1, FITTED_DIMENSIONS)),
            Search(Text(("description",), Word("first")), newest=9999),
        ]
        lexical = store.find(Search(k=9999, stems=dict.fromkeys(WORDS[:9], 1.0)))
        return {
            "patents": patents,
            "space": store.space(),
            "candidates": [
                (c.number, c.profile, None if c.fitted_vector is None else bytes(c.fitted_vector))
                for c in store.candidates(numbers)
            ],
            "found": [store.find(search) for search in searches],
            "lexical": (sorted(lexical.numbers), lexical.patents, lexical.frequencies),
        }


if __name__ == "__main__":
    from claimscope.cli.main import main

    use_plain_models(setattr)
    main()
