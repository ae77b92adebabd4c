"""Training and evaluation of the embeddings, the ranker and the chart strengths."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import claimscope
from claimscope.cli.options import Data, Location, Out, Seed
from claimscope.cli.readable_patents import readable_patents
from claimscope.errors import InputError
from claimscope.evaluation.figures import as_table
from claimscope.records import Mode, Query

if TYPE_CHECKING:
    from claimscope.evaluation.retrieval import Qrels
    from claimscope.evaluation.signals import Judged
    from claimscope.search_api.index import Index
    from claimscope.search_api.topics import Topic

Topics = Annotated[
    Path | None,
    typer.Option("--topics", help="JSON Lines. Default: made from the index's own citations."),
]
QrelsFile = Annotated[Path | None, typer.Option("--qrels", help="TREC judgements for the topics.")]
MostTopics = Annotated[
    int, typer.Option("--max-topics", min=1, help="How many to make from citations.")
]


def train_words(data: Data, out: Out, seed: Seed = 0) -> None:
    """word2vec on the patent text, for `train tdv`, `train sections` and `train embeddings`."""
    from claimscope.evaluation.datasets import bulk_patents
    from claimscope.training.words import train_word_vectors

    out.mkdir(parents=True, exist_ok=True)
    texts = (
        "\n".join([p.title, p.abstract, *p.claims, *p.description]) for p in bulk_patents(data)
    )
    train_word_vectors(texts, seed).save(out / "words")


def train_embeddings(
    out: Out,
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Your own patents, to adapt to.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option("--data", envvar="CLAIMSCOPE_DATA", help="Rebuild the shipped encoder."),
    ] = None,
    seed: Seed = 0,
) -> None:
    """Adapt the passage encoder to your patents, or rebuild the shipped one. Needs no qrels."""
    from claimscope.analyzers.encoders import shipped_encoder
    from claimscope.evaluation.datasets import bulk_patents
    from claimscope.models.word_vectors import patent_word_vectors
    from claimscope.training.encoder import corpus_of, train_encoder

    out.mkdir(parents=True, exist_ok=True)
    if paths:
        base = shipped_encoder().table
        corpus = corpus_of(readable_patents(paths), seed, base)
    elif data:
        base, corpus = None, corpus_of(bulk_patents(data), seed)
    else:
        raise InputError("Give the patent files to adapt to, or --data.")
    train_encoder(corpus, patent_word_vectors(), seed, base).save(out / "encoder")
    print(f"Saved. Use it with: claimscope index PATH... --encoder {out}", file=sys.stderr)


def train_ranker(
    location: Location,
    out: Out,
    topics: Topics = None,
    qrels: QrelsFile = None,
    most: MostTopics = 500,
    seed: Seed = 0,
) -> None:
    """Fit the ranker to an index's own citations, or to topics and qrels."""
    from claimscope.training.ranker import cross_validated, fit_ranker

    judged = _judged(location, topics, qrels, most)
    fit_ranker(judged, seed).save(out / "ranker")
    cited, uncited = cross_validated(judged, seed)
    print(f"Cross-validated MAP@100: {cited:.3f}; with --no-citations, {uncited:.3f}")
    print(f"Saved. Use it by setting CLAIMSCOPE_MODELS={out}", file=sys.stderr)


def train_strength(data: Data, out: Out) -> None:
    """Calibrate the strength of a chart's cells."""
    from claimscope.evaluation.datasets import bulk_patents
    from claimscope.evaluation.strength import cells
    from claimscope.training import strength

    strength.train_strength(cells(bulk_patents(data), for_testing=False), out / "strength")


def evaluate_retrieval(
    location: Location,
    topics: Topics = None,
    qrels: QrelsFile = None,
    mode: Annotated[Mode, typer.Option("--mode", case_sensitive=False)] = "hybrid",
    no_citations: Annotated[bool, typer.Option("--no-citations")] = False,
    k: Annotated[int, typer.Option("-k", help="The depth of each run.")] = 100,
    most: MostTopics = 500,
) -> None:
    """MAP, nDCG, recall and PRES, with 95% confidence intervals."""
    from claimscope.evaluation.retrieval import measure, run_of
    from claimscope.search_api.queries import as_query

    defaults = as_query(Query(mode=mode, citations=not no_citations, k=k, evidence=False), {})
    with claimscope.open(location) as index:
        asked, answers = _judgements(index, topics, qrels, defaults, most)
        run = run_of(index, asked)
    print(f"{len(asked)} topics\n{'Measure':<12} Mean   95% interval")
    for each in measure(run, answers, k):
        print(f"{each.measure:<12} {each.mean:.3f}  {each.low:.3f} to {each.high:.3f}")


def evaluate_ranker(
    location: Location,
    topics: Topics = None,
    qrels: QrelsFile = None,
    most: MostTopics = 500,
    seed: Seed = 0,
) -> None:
    """What each signal adds: cross-validated MAP of the ranker refitted without it."""
    from claimscope.training.ranker import ablation

    judged = _judged(location, topics, qrels, most)
    print(as_table(ablation(judged, seed)))


def evaluate_embeddings(
    data: Data,
    encoder: Annotated[str | None, typer.Option("--encoder", metavar="MODEL")] = None,
) -> None:
    """`dense` mode on the ultrasound topics, without and with a fitted space."""
    from claimscope.evaluation.embeddings import evaluate

    print(as_table(evaluate(data / "prior-art" / "ultrasound", encoder)))


def evaluate_strength(data: Data) -> None:
    """How well a chart's strengths tell a disclosed element from a gap."""
    from claimscope.evaluation import strength
    from claimscope.evaluation.datasets import bulk_patents

    print(as_table(strength.evaluate(strength.cells(bulk_patents(data), for_testing=True))))


def _judged(location: str, topics: Path | None, qrels: Path | None, most: int) -> "list[Judged]":
    from claimscope.evaluation.signals import judged_topics

    with claimscope.open(location) as index:
        return list(judged_topics(index, *_judgements(index, topics, qrels, Query(k=100), most)))


def _judgements(
    index: "Index", topics: Path | None, qrels: Path | None, defaults: Query, most: int
) -> "tuple[list[Topic], Qrels]":
    from claimscope.evaluation.retrieval import citation_topics, read_qrels
    from claimscope.search_api.topics import read_topics

    if topics and qrels:
        return read_topics(topics, defaults), read_qrels(qrels)
    if topics or qrels:
        raise InputError("Give both --topics and --qrels, or neither.")
    index.stats()  # Says so if there is no index.
    return citation_topics(index.store, defaults, most)


def register(app: typer.Typer, train: typer.Typer, evaluate: typer.Typer) -> None:
    for command in (train_words, train_embeddings, train_ranker, train_strength):
        train.command(command.__name__.removeprefix("train_"))(command)
    for check in (evaluate_retrieval, evaluate_ranker, evaluate_embeddings, evaluate_strength):
        evaluate.command(check.__name__.removeprefix("evaluate_"))(check)
