"""Search latency and candidate recall on both stores, beside the usual recipe."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import claimscope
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
    work = "Claim search, top 10 with evidence, {:,} patents, {}"
    if space.elasticsearch:
        count = space.on_elasticsearch
        peers = {size: _recipe_latency(space, size, True) for size in {space.large, count}}
        remote = _latency(space, _on_elasticsearch(space))
        for name, size, ours, factor in (
            ("embedded", space.large, large, 2),
            ("Elasticsearch", count, remote, 1),
        ):
            gain, theirs = peers[size][0] / ours[0], f"the recipe: {_spelt(peers[size])}"
            target = "2x lower median" if factor == 2 else "lower median"
            yield Row(work.format(size, name), _spelt(ours), theirs, target, gain >= factor, gain)
        unquoted = _latency(space, space.index(space.large), evidence=False)
        bare = _recipe_latency(space, space.large, False)
        yield Row(
            "The same without evidence, embedded", _spelt(unquoted), f"the recipe: {_spelt(bare)}"
        )
    else:
        yield Row(work.format(space.large, "embedded"), _spelt(large))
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

    def share_found(store: Store, count: int, last_day: int) -> float:
        shares = []
        for query in queries:
            cosines = np.where(published <= last_day, vectors @ unit(query), -2)[:count]
            exact = {numbers[place] for place in np.argsort(-cosines)[:RECALL_DEPTH]}
            condition = MayBeDated("publication", FIRST_DAY, last_day)
            found = store.find(Search(condition, RECALL_DEPTH, vector=query)).numbers
            shares.append(len(exact.intersection(found)) / RECALL_DEPTH)
        return statistics.mean(shares)

    stores = {"embedded": (space.index(space.large), space.large)}
    if space.elasticsearch:
        stores["Elasticsearch"] = (_on_elasticsearch(space), space.on_elasticsearch)
    days = [LAST_DAY, *map(int, np.percentile(published, [20, 2], method="lower"))]
    for name, (location, count) in stores.items():
        with claimscope.open(location) as index:
            shares = [share_found(index.store, count, day) for day in days]
        filters = "no cut-off, oldest 20%, oldest 2%"
        work = f"Candidate recall@{RECALL_DEPTH}, {count:,} patents, {name}: {filters}"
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
            for n in recipe.search(t.query.text or "", t.query.before or "", 101, False)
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
    location, count = f"{space.elasticsearch}/patents-{space.large}", space.on_elasticsearch
    with claimscope.open(location) as index:
        if not index.store.state() or index.stats().patents < count:
            claimscope_command("index", space.dump(count), "--index", location)
    return location


def _recipe_latency(space: Workspace, count: int, evidence: bool) -> tuple[float, float]:
    recipe = Recipe(str(space.elasticsearch), f"recipe-{count}")
    recipe.build(space.patents(count), space.grants)
    return latencies(lambda claim: recipe.search(claim, BEFORE, 10, evidence), space.claims)


def _latency(space: Workspace, location: str, evidence: bool = True) -> tuple[float, float]:
    query = Query(before=BEFORE, date_field="priority", evidence=evidence)
    with claimscope.open(location) as index:
        return latencies(lambda claim: index.search(replace(query, text=claim)), space.claims)


def _spelt(latency: tuple[float, float]) -> str:
    return f"p50 {latency[0]:.0f} ms, p99 {latency[1]:.0f} ms"
