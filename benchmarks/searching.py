"""Search latency and candidate recall on both stores, beside the usual recipe."""

import statistics
import time
from collections.abc import Iterator
from functools import partial

import numpy as np
from elasticsearch import Elasticsearch

import claimscope
from benchmarks.enrichment import size_row
from benchmarks.peers import Recipe
from benchmarks.workspace import BASE, Row, Workspace, claimscope_command, latencies
from claimscope.analyzers.encoders import shipped_encoder
from claimscope.analyzers.profile import Profile
from claimscope.analyzers.stream import Stream
from claimscope.analyzers.vectors import quantize, unit
from claimscope.conditions import MayBeDated
from claimscope.dates import FIRST_DAY, LAST_DAY, bounds
from claimscope.evaluation.retrieval import measure, read_qrels, run_of
from claimscope.indexer.readers import read
from claimscope.records import Patent, Query
from claimscope.search_api.topics import read_topics
from claimscope.stores.protocol import Search, Store

BEFORE = "2012-01-01"
RECALL_DEPTH = 100


def search(space: Workspace) -> Iterator[Row]:
    small, large = (_latency(space, space.index(count)) for count in (BASE, space.large))
    work = f"Claim search, top 10 with evidence, {space.large:,} patents"
    if space.elasticsearch:
        location = _on_elasticsearch(space)
        recipe = Recipe(space.elasticsearch, f"recipe-{space.large}")
        recipe.build(space.patents(space.large), space.grants)
        _await_merges(space.elasticsearch)
        remote = _latency(space, location)
        for quoting, peer in ((True, "the recipe"), (False, "the recipe without quotes")):
            theirs = latencies(
                partial(recipe.search, before=BEFORE, evidence=quoting), space.claims
            )
            for store, ours, factor, target in (
                ("embedded", large, 2, "2x lower median"),
                ("Elasticsearch", remote, 1, "lower median"),
            ):
                gain, beside = theirs[0] / ours[0], f"{peer}: {_spelt(theirs)}"
                yield Row(f"{work}, {store}", _spelt(ours), beside, target, gain >= factor, gain)
        with claimscope.open(location) as index:
            yield size_row(space, space.large, "Elasticsearch", index.stats().bytes)
    else:
        yield Row(f"{work}, embedded", _spelt(large))
    growth = f"{small[0]:.0f} to {large[0]:.0f} ms"
    yield Row(
        f"Median search, {BASE:,} to {space.large:,} patents",
        growth,
        "",
        "under 2x",
        large[0] < 2 * small[0],
    )
    options = ("--index", space.index(space.large), "--before", BEFORE)
    cold = statistics.median(
        claimscope_command("search", claim, *options).seconds for claim in space.claims[:7]
    )
    yield Row(
        "One `claimscope search` from a cold start", f"{cold:.2f} s", "", "about 1 s", cold <= 1.1
    )


def recall(space: Workspace) -> Iterator[Row]:
    """The store's nearest vectors against a brute-force scan in numpy."""
    numbers = [patent.publication_number for patent in space.patents(space.large)]
    with claimscope.open(space.index(space.large)) as index:
        pages = (index.store.candidates(numbers[i : i + 500]) for i in range(0, len(numbers), 500))
        profiles = (Profile.unpack(candidate.profile) for page in pages for candidate in page)
        rows = [(p.vector.copy(), bounds(p.facts, "publication")[0]) for p in profiles]
    vectors, published = (
        unit(np.array([row[0] for row in rows])),
        np.array([row[1] for row in rows]),
    )
    queries = [
        quantize(shipped_encoder().encode([c], Stream.of([c]))[1]) for c in space.claims[:60]
    ]

    def share_found(store: Store, last_day: int) -> float:
        shares = []
        for query in queries:
            cosines = np.where(published <= last_day, vectors @ unit(query), -2)
            exact = {numbers[place] for place in np.argsort(-cosines)[:RECALL_DEPTH]}
            condition = MayBeDated("publication", FIRST_DAY, last_day)
            found = store.find(Search(condition, RECALL_DEPTH, vector=query)).numbers
            shares.append(len(exact.intersection(found)) / RECALL_DEPTH)
        return statistics.mean(shares)

    stores = {"embedded": space.index(space.large)}
    if space.elasticsearch:
        stores["Elasticsearch"] = _on_elasticsearch(space)
    days = [LAST_DAY, *map(int, np.percentile(published, [20, 2], method="lower"))]
    for name, location in stores.items():
        with claimscope.open(location) as index:
            shares = [share_found(index.store, day) for day in days]
        filters = "no cut-off, oldest 20%, oldest 2%"
        work = f"Candidate recall@{RECALL_DEPTH}, {space.large:,} patents, {name}: {filters}"
        yield Row(
            work, ", ".join(f"{share:.3f}" for share in shares), "", "0.98", min(shares) >= 0.98
        )


def quality(space: Workspace) -> Iterator[Row]:
    """MAP@100 on the ultrasound dev topics. Needs Elasticsearch."""
    if not space.elasticsearch:
        return
    collection = space.data / "prior-art" / "ultrasound"
    patents = [each for each in read([collection / "corpus.jsonl.xz"]) if isinstance(each, Patent)]
    topics = read_topics(collection / "dev.topics.jsonl", Query(k=100, evidence=False))
    qrels = read_qrels(collection / "dev.qrels")
    with claimscope.open(f"{space.elasticsearch}/ultrasound") as index:
        index.add(patents)
        ours = measure(run_of(index, topics), qrels, 100)[0].mean
    recipe = Recipe(space.elasticsearch, "recipe-ultrasound")
    recipe.build(patents, patents)
    run = {
        t.id: [
            n
            for n in recipe.search(t.query.text or "", t.query.before or "", False, 101)
            if n not in t.query.exclude
        ][:100]
        for t in topics
    }
    theirs = measure(run, qrels, 100)[0].mean
    yield Row(
        "MAP@100 on Elasticsearch, ultrasound dev",
        f"{ours:.3f}",
        f"the recipe: {theirs:.3f}",
        "higher",
        ours > theirs,
    )


def _on_elasticsearch(space: Workspace) -> str:
    location = f"{space.elasticsearch}/patents-{space.large}"
    with claimscope.open(location) as index:
        if not index.store.state() or index.stats().patents < space.large:
            claimscope_command("index", space.dump(space.large), "--index", location)
    return location


def _await_merges(url: str) -> None:
    """They would take the cores from whichever side is timed first."""
    with Elasticsearch(url) as client:
        while client.indices.stats(metric="merge")["_all"]["total"]["merges"]["current"]:
            time.sleep(5)


def _latency(space: Workspace, location: str) -> tuple[float, float]:
    with claimscope.open(location) as index:
        return latencies(partial(index.search, before=BEFORE, date_field="priority"), space.claims)


def _spelt(latency: tuple[float, float]) -> str:
    return f"p50 {latency[0]:.0f} ms, p99 {latency[1]:.0f} ms"
