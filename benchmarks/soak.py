"""Concurrent HTTP clients against a loopback server of its own: errors, latency and memory.

    python benchmarks/soak.py --seconds 600 [--index LOCATION]

The index is only read. Memory comes from the server's metrics, which report it on Linux.
"""

import argparse
import json
import os
import random
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from importlib.resources import files
from itertools import islice

import httpx

import claimscope
from claimscope.records import Patent
from claimscope.stores import open_store

SAMPLED_PATENTS = 200
MEMORY_SAMPLES = 60
GROWTH_ALLOWED = 0.05
KEY = secrets.token_hex()


@contextmanager
def server(location: str, read_only: bool = True) -> Iterator[str]:
    command = [sys.executable, "-m", "claimscope", "serve", "--index", location]
    with subprocess.Popen(
        [*command, "--port", "0", *["--read-only"] * read_only],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"CLAIMSCOPE_API_KEY": KEY},
    ) as process:
        assert process.stderr
        try:
            greeting = process.stderr.readline()
            url = re.search(r"http://127\.0\.0\.1:\d+", greeting)
            if not url:
                sys.exit(f"The server did not start: {greeting}")
            faults = (line for line in process.stderr if not line.endswith(" ms\n"))
            threading.Thread(target=sys.stderr.writelines, args=(faults,), daemon=True).start()
            yield url[0]
        finally:
            process.terminate()


def connect(url: str) -> httpx.Client:
    return httpx.Client(base_url=url, headers={"X-API-Key": KEY}, timeout=120, trust_env=False)


def one_request(
    client: httpx.Client, patent: Patent, chance: random.Random, new_words: bool
) -> httpx.Response:
    # A word of its own, so that no cache can answer and a cache without bounds shows.
    text = patent.claims[0] + f" w{chance.getrandbits(40):x}" * new_words
    requests = [
        ("search", {"text": text}),
        ("search", {"patent": patent.publication_number}),
        ("chart", {"text": text, "k": 5}),
        ("analyze", {"text": text}),
        (f"patents/{patent.publication_number}", None),
        ("export", {"text": text, "k": 3, "format": chance.choice(["xlsx", "docx", "html"])}),
    ]
    [(route, body)] = chance.choices(requests, weights=[8, 3, 2, 2, 4, 1])
    return client.request("POST" if body else "GET", f"/v1/{route}", json=body)


def run_client(
    url: str, patents: list[Patent], end: float, new_words: bool, seed: int
) -> list[tuple[str, float]]:
    chance, outcomes = random.Random(seed), []
    with connect(url) as client:
        while (started := time.monotonic()) < end:
            try:
                outcome = str(
                    one_request(client, chance.choice(patents), chance, new_words).status_code
                )
            except httpx.HTTPError as error:
                outcome = type(error).__name__
            outcomes.append((outcome, time.monotonic() - started))
    return outcomes


def memory_samples(url: str, end: float, pause: float) -> list[float]:
    megabytes = []
    with connect(url) as client:
        while time.monotonic() < end:
            metrics = client.get("/v1/metrics").text
            resident = re.findall(r"(?m)^process_resident_memory_bytes (\S+)", metrics)
            megabytes.append(float(resident[0]) / 1e6)
            time.sleep(pause)
    return megabytes


def soak(location: str, seconds: float, clients: int, new_words: bool) -> dict[str, object]:
    with closing(open_store(location)) as store:
        patents = list(islice((one for one in store.scan() if one.claims), SAMPLED_PATENTS))
    with server(location) as url, ThreadPoolExecutor(clients) as pool:
        end = time.monotonic() + seconds
        running = [
            pool.submit(run_client, url, patents, end, new_words, seed) for seed in range(clients)
        ]
        memory = memory_samples(url, end, seconds / MEMORY_SAMPLES)
        outcomes = [outcome for client in running for outcome in client.result()]
    errors = Counter(outcome for outcome, _ in outcomes if outcome != "200")
    percentiles = statistics.quantiles((taken * 1000 for _, taken in outcomes), n=100)
    size = len(memory) / 4
    quarters = [statistics.median(memory[int(n * size) : int((n + 1) * size)]) for n in range(4)]
    # The first quarter loads the models and fills the caches.
    growth = quarters[3] / quarters[1] - 1
    return {
        "clients": clients,
        "seconds": seconds,
        "requests": len(outcomes),
        "errors": dict(errors),
        "p50_ms": round(percentiles[49]),
        "p99_ms": round(percentiles[98]),
        "memory_mb_by_quarter": list(map(round, quarters)),
        "memory_growth": round(growth, 3),
        "passed": not errors and growth <= GROWTH_ALLOWED,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--index", help="default: the sample collection")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--known-words", action="store_true", help="invent no word for a query")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if not options.index:
            with claimscope.open(folder) as index:
                index.add(str(files("claimscope.cli") / "demo_patents.jsonl"))
        figures = soak(
            options.index or folder, options.seconds, options.clients, not options.known_words
        )
    print(json.dumps(figures, indent=1))
    sys.exit(not figures["passed"])


if __name__ == "__main__":
    main()
