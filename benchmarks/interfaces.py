"""Every command, route and Python method, on a small input and on a large one."""

import shutil
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import cycle, islice
from typing import Any

import httpx

import claimscope
from benchmarks import soak
from benchmarks.workspace import BASE, Row, Workspace, claimscope_command, seconds_of, write_lines
from claimscope.records import Patent

SMALL, LARGE = "XX1B1", "XX2B1"
SOAK_SECONDS = 600
SOAK_CLIENTS = 16


def _inputs(space: Workspace) -> tuple[list[Patent], list[str]]:
    """A typical patent and one with 500 claims and 5 MB of description; a claim and a long one."""
    small = replace(space.grants[0], publication_number=SMALL, family_id=None)
    paragraphs = (text for patent in space.grants for text in patent.description)
    description, size = [], 0
    while size < 5_000_000:
        description.append(next(paragraphs))
        size += len(description[-1])
    bodies = (claim.partition(" ")[2] for patent in space.grants for claim in patent.claims)
    claims = [f"{number}. {body}" for number, body in enumerate(islice(bodies, 500), 1)]
    large = replace(small, publication_number=LARGE, description=description, claims=claims)
    clauses = "; ".join(claim.partition(" ")[2].rstrip(". ") for claim in space.claims[1:40])
    return [small, large], [space.claims[0], f"1. {' '.join(clauses.split()[:2000])}."]


def commands(space: Workspace) -> Iterator[Row]:
    patents, claims = _inputs(space)
    files = [write_lines(space.folder / f"{p.publication_number}.jsonl", [p]) for p in patents]
    topics = [
        write_lines(
            space.folder / f"topics-{count}.jsonl",
            ({"id": n, "text": text} for n, text in enumerate(islice(cycle(space.claims), count))),
        )
        for count in (10, 1_000)
    ]
    index = ("--index", _scratch_index(space))
    chart = space.folder / "chart.xlsx"
    work: dict[str, list[tuple[object, ...]]] = {
        "--help": [("--help",)],
        "demo": [("demo",)],
        "read": [("read", file) for file in files],
        "analyze": [("analyze", file, "--format", "json") for file in files],
        "analyze --text": [("analyze", "--text", claim) for claim in claims],
        "index": [("index", file, *index) for file in files],
        "search": [("search", claim, *index) for claim in claims],
        "search --require 2": [("search", claim, "--require", 2, *index) for claim in claims],
        "search --patent": [("search", "--patent", number, *index) for number in (SMALL, LARGE)],
        "search --topics (10; 1,000)": [("search", "--topics", file, *index) for file in topics],
        "search --boolean": [
            ("search", "--boolean", q, *index) for q in ("valve", "sens* NEAR5 sign*")
        ],
        "fto": [("fto", claim, *index) for claim in claims],
        "chart, XLSX": [("chart", claim, "--output", chart, *index) for claim in claims],
        "show": [("show", number, *index) for number in (SMALL, LARGE)],
        "reindex": [("reindex", *index)],
        "stats": [("stats", *index)],
        "delete": [("delete", number, *index) for number in (SMALL, LARGE)],
    }
    for name, runs in work.items():
        yield _row(f"`claimscope {name}`", [claimscope_command(*run).seconds for run in runs])


def routes(space: Workspace) -> Iterator[Row]:
    """Each route beside the Python method under it, after one call of each to warm up."""
    patents, claims = _inputs(space)
    location = _scratch_index(space)
    documents = [[asdict(patent) for patent in space.grants[:count]] for count in (10, 100)]
    with (
        soak.server(location, read_only=False) as url,
        httpx.Client(base_url=f"{url}/v1", timeout=600, trust_env=False) as client,
        claimscope.open(location) as index,
    ):
        client.headers["Authorization"] = f"Bearer {soak.KEY}"

        def send(method: str, path: str, body: Any = None) -> None:
            client.request(method, path, json=body).raise_for_status()

        def post(path: str, field: str, **more: Any) -> Any:
            return lambda value: send("POST", path, {field: value, **more})

        numbers = [SMALL, LARGE]
        work: list[tuple[str, Any, Any, Any]] = [
            ("search", claims, post("/search", "text"), index.search),
            ("elements", claims, post("/elements", "text"), index.elements),
            ("analyze", claims, post("/analyze", "text"), claimscope.analyze),
            ("chart", claims, post("/chart", "text"), index.chart),
            ("export, DOCX", claims, post("/export", "text", format="docx"), None),
            (
                "freedom-to-operate",
                claims,
                post("/freedom-to-operate", "description"),
                index.freedom_to_operate,
            ),
            (
                "rerank (10; 100 patents)",
                documents,
                post("/rerank", "documents", claim=claims[0]),
                partial(claimscope.rerank, claims[0]),
            ),
        ]
        for name, inputs, over_http, in_python in work:
            for interface, call in (("HTTP", over_http), ("Python", in_python)):
                if call:
                    call(inputs[0])
                    yield _row(
                        f"{interface}: {name}", [seconds_of(partial(call, x)) for x in inputs]
                    )
        steps = {
            "HTTP: add": [partial(send, "POST", "/patents", [asdict(p)]) for p in patents],
            "HTTP: get": [partial(send, "GET", f"/patents/{number}") for number in numbers],
            "HTTP: delete": [partial(send, "DELETE", f"/patents/{number}") for number in numbers],
            "Python: add": [partial(index.add, patent) for patent in patents],
            "Python: get": [partial(index.get, number) for number in numbers],
            "Python: delete": [partial(index.delete, number) for number in numbers],
        }
        for name, calls in steps.items():
            yield _row(name, [seconds_of(call) for call in calls])


def load(space: Workspace) -> Iterator[Row]:
    yield _soaked(space, f"{SOAK_CLIENTS} HTTP clients for {SOAK_SECONDS // 60} minutes", False)


def new_words(space: Workspace) -> Iterator[Row]:
    yield _soaked(space, "The same with an invented word in each query", True)


def _soaked(space: Workspace, work: str, inventing: bool) -> Row:
    found = soak.soak(space.index(BASE), SOAK_SECONDS, SOAK_CLIENTS, inventing)
    errors = sum(found["errors"].values())
    return Row(
        work,
        f"{found['requests']:,} requests, {errors} errors, memory {found['memory_growth']:+.1%}",
        "",
        "no error, no growth",
        found["passed"],
    )


def _scratch_index(space: Workspace) -> str:
    shutil.rmtree(space.folder / "scratch", ignore_errors=True)
    return str(shutil.copytree(space.index(BASE), space.folder / "scratch"))


def _row(work: str, seconds: list[float]) -> Row:
    return Row(
        work, *(f"{each:.2f} s" if each >= 0.1 else f"{each * 1000:.0f} ms" for each in seconds)
    )  # type: ignore[arg-type]
