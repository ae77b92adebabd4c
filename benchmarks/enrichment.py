"""Ingest, transformer encoding and claim analysis, each beside its peer."""

import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import claimscope
from benchmarks.peers import MiniLM
from benchmarks.workspace import (
    BASE,
    Row,
    Usage,
    Workspace,
    claimscope_command,
    seconds_of,
    text_bytes,
)
from claimscope.analyzers.analysis import analyze_patent
from claimscope.analyzers.encoders import load_encoder
from claimscope.analyzers.enrich import Enricher
from claimscope.analyzers.stream import Stream
from claimscope.records import Patent
from claimscope.runtime import usable_cores

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_SPACY = """
import json, sys, time, spacy
texts, pipeline = json.load(sys.stdin), spacy.load("en_core_web_sm")
list(pipeline.pipe(texts[:50]))
start = time.process_time()
list(pipeline.pipe(texts))
print(time.process_time() - start)
"""


def ingest(space: Workspace) -> Iterator[Row]:
    sample, peer = space.grants[:50], MiniLM()
    texts = [text for patent in sample for text in (*patent.claims, *patent.description)]
    peer_rate = len(sample) / seconds_of(lambda: peer.encode(texts))
    rate = BASE / _indexed(space, BASE).seconds
    yield Row(
        f"`index`, {BASE:,} grants, whole process",
        f"{rate:.1f} patents/s",
        f"int8 MiniLM, encoding only: {peer_rate:.2f} patents/s",
        "15x",
        rate >= 15 * peer_rate,
        rate / peer_rate,
    )
    for count in (1_500, BASE):
        gain = _indexed(space, count, 1).seconds / _indexed(space, count, 2).seconds
        work = f"`index`, {count:,} grants, 1 core to 2"
        yield Row(work, f"{gain:.2f}x", "", "1.8x", gain >= 1.8)


def scale(space: Workspace) -> Iterator[Row]:
    small, large = _indexed(space, BASE), _indexed(space, space.large)
    few, many = 1000 * small.seconds / BASE, 1000 * large.seconds / space.large
    sizes = f"{BASE:,} to {space.large:,} patents"
    each = f"{few:.1f} to {many:.1f} ms"
    yield Row(f"Ingest time a patent, {sizes}", each, "", "within 20%", many <= 1.2 * few)
    memory = f"{small.peak_bytes / 1e9:.2f} to {large.peak_bytes / 1e9:.2f} GB"
    yield Row(f"Ingest memory, {sizes}", memory, "", "under 3 GB", large.peak_bytes < 3e9)
    for count in (BASE, space.large):
        with claimscope.open(space.index(count)) as index:
            yield size_row(space, count, "embedded", index.stats().bytes)


def size_row(space: Workspace, count: int, store: str, size: int) -> Row:
    plain = text_bytes(space.patents(count))
    ours = f"{size / count / 1000:.0f} KB a patent, {size / plain:.2f}x"
    text = f"plain text: {plain / count / 1000:.0f} KB"
    return Row(f"Index size, {count:,} patents, {store}", ours, text, "under 2x", size < 2 * plain)


def transformer(space: Workspace) -> Iterator[Row]:
    from sentence_transformers import SentenceTransformer

    patents = [[p.text for p in Enricher().enrich(each).passages] for each in space.grants[:24]]
    texts = [text for passages in patents for text in passages]
    encoder, peer = load_encoder(MINILM), SentenceTransformer(MINILM, device="cpu")
    peer.encode(patents[0])
    theirs = len(texts) / seconds_of(lambda: peer.encode(texts))
    # Ingest runs a worker a core; here they are threads.
    with ThreadPoolExecutor(2) as workers:
        encoded = workers.map(lambda own: encoder.encode(own, Stream.of(own)), patents)
        ours = len(texts) / seconds_of(partial(list, encoded))
    peer_text = f"sentence-transformers: {theirs:.0f} passages/s"
    yield Row(
        "`--encoder` all-MiniLM-L6-v2",
        f"{ours:.0f} passages/s",
        peer_text,
        "2x",
        ours >= 2 * theirs,
        ours / theirs,
    )


def analysis(space: Workspace) -> Iterator[Row]:
    patents = [Patent("XX1", claims=patent.claims) for patent in space.grants[:200]]
    texts = [claim for patent in patents for claim in patent.claims]
    analyze_patent(space.grants[-1])
    start = time.process_time()
    for patent in patents:
        analyze_patent(patent)
    ours = len(texts) / (time.process_time() - start)
    if not space.spacy_python:
        yield Row("Claim analysis", f"{ours:,.0f} claims a CPU second")
        return
    command = [space.spacy_python, "-c", _SPACY]
    theirs = len(texts) / float(
        subprocess.check_output(command, input=json.dumps(texts), text=True)
    )
    peer = f"spaCy en_core_web_sm: {theirs:,.0f}"
    yield Row(
        "Claim analysis",
        f"{ours:,.0f} claims a CPU second",
        peer,
        "2x",
        ours >= 2 * theirs,
        ours / theirs,
    )


def _indexed(space: Workspace, count: int, cores: int | None = None) -> Usage:
    """Builds an index and notes the cost. One that two sections need is built once."""
    note = space.folder / f"index-{count}-{cores or usable_cores()}.json"
    if not note.exists():
        dump = space.dump(count)
        shutil.rmtree(space.index(count), ignore_errors=True)
        usage = claimscope_command("index", dump, "--index", space.index(count), cores=cores)
        note.write_text(json.dumps(usage))
    return Usage(*json.loads(note.read_text()))
