"""Times reading a USPTO weekly file against a bare lxml parse and other Python readers.

    python benchmarks/reading.py FORMATS_FOLDER --megabytes 1024 [--peers PYTHON]

The file is made by repeating the folder's weekly excerpts. Each reader runs in a process of its
own. PYTHON is an interpreter with fastpat, patpubrender and patent-parsing-tools installed.
"""

import argparse
import io
import logging
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

Run = Callable[[str], int]
DECLARATION = b"<?xml "


def documents(path: str) -> Iterator[bytes]:
    """The cheapest split that we know, for readers that take one document at a time."""
    with open(path, "rb") as file:
        rest = b""
        while chunk := file.read(1 << 19):
            *whole, rest = (rest + chunk).split(DECLARATION)
            yield from (DECLARATION + document for document in whole if document)
        yield DECLARATION + rest


def grants(path: str) -> Iterator[bytes]:
    return (document for document in documents(path) if b"<us-patent-grant" in document[:400])


def claimscope() -> Run:
    import claimscope.indexer.readers.xml_documents  # noqa: F401
    from claimscope.indexer.readers import read

    return lambda path: sum(1 for _ in read(path))


def bare_lxml() -> Run:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    return lambda path: sum(
        etree.fromstring(document, parser).tag == "us-patent-grant" for document in documents(path)
    )


def fastpat() -> Run:
    from fastpat.parse.grant import parse_grant_gen3
    from fastpat.tools.parse import parse_wrapper

    return lambda path: sum(1 for _ in parse_wrapper(path, "us-patent-grant", parse_grant_gen3))


def patpubrender() -> Run:
    from patpubrender import parse

    return lambda path: sum(bool(parse(grant.decode())) for grant in grants(path))


def patent_parsing_tools() -> Run:
    from patent_parsing_tools.extractor import Extractor

    logging.disable()  # It warns of each design, which has no abstract.
    extractor = Extractor()
    # It refuses the DTD versions that it has not been told of, though their paths are the same.
    paths = extractor.structure["us-patent-grant-v42-2006-08-23.dtd"]
    extractor.structure = defaultdict(lambda: paths)
    parse = extractor.parse
    return lambda path: sum(bool(parse(io.BytesIO(grant))) for grant in grants(path))


OURS = {"claimscope": claimscope, "lxml": bare_lxml}
PEERS = {
    "fastpat": fastpat,
    "patpubrender": patpubrender,
    "patent-parsing-tools": patent_parsing_tools,
}


def measure(name: str, path: str) -> None:
    run = (OURS | PEERS)[name]()
    began = time.process_time()
    count = run(path)
    seconds = time.process_time() - began
    speed = Path(path).stat().st_size / 2**20 / seconds
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{name:22}{count:7} patents{seconds:7.2f} CPU-s{speed:7.1f} MB/s{peak:6.0f} MB peak")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="the folder of format samples")
    parser.add_argument("--megabytes", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        measure(arguments.measure, arguments.source)
        return
    excerpts = sorted(Path(arguments.source, "uspto-grant-v4").glob("ipg*-excerpt.xml"))
    week = b"".join(excerpt.read_bytes() for excerpt in excerpts)
    runs = [(sys.executable, name) for name in OURS]
    runs += [(arguments.peers, name) for name in PEERS if arguments.peers]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "week.xml").open("wb") as file:
        while file.tell() < arguments.megabytes * 2**20:
            file.write(week)
        file.flush()
        for python, name in runs * arguments.rounds:
            command = [os.path.abspath(python), __file__, file.name, "--measure", name]
            subprocess.run(command, check=True, cwd=folder)  # One peer writes logs where it runs.


if __name__ == "__main__":
    main()
