"""`train` and `evaluate` for multi-word terms and parts of speech."""

import logging
from typing import Annotated

import typer

from claimscope.cli.options import Data, Out, Seed

Comparison = Annotated[
    bool,
    typer.Option("--comparison", help="Also train and score the paper's four designs (minutes)."),
]


def _show_progress() -> None:
    log = logging.getLogger("claimscope.training.tagger")
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())


def train_terms(data: Data, out: Out, seed: Seed = 0) -> None:
    """The multi-word term tagger."""
    from claimscope.training import terms

    _show_progress()
    out.mkdir(parents=True, exist_ok=True)
    terms.train_terms(data, out, seed)
    typer.echo(f"Wrote {out / 'terms'}", err=True)


def train_pos(data: Data, out: Out, seed: Seed = 0) -> None:
    """The part-of-speech tagger."""
    from claimscope.training import pos

    _show_progress()
    out.mkdir(parents=True, exist_ok=True)
    pos.train_pos(data, out, seed)
    typer.echo(f"Wrote {out / 'pos'}", err=True)


def evaluate_terms(data: Data, comparison: Comparison = False, seed: Seed = 0) -> None:
    """The term tagger, beside a noun-phrase filter."""
    from claimscope.analyzers.terms import Scorer, shipped_tagger
    from claimscope.evaluation import terms
    from claimscope.evaluation.datasets import bulk_patents
    from claimscope.evaluation.figures import as_table

    patents = list(bulk_patents(data))
    taggers: dict[str, Scorer] = {"installed": shipped_tagger()}
    if comparison:
        from claimscope.training.term_comparison import paper_designs

        _show_progress()
        taggers.update(paper_designs(data, patents, seed))
    typer.echo(as_table(terms.evaluate_terms(data, patents, taggers)))


def evaluate_pos(data: Data) -> None:
    """The part-of-speech tagger, beside each word's commonest tag."""
    from claimscope.evaluation import pos
    from claimscope.evaluation.figures import as_table

    typer.echo(as_table(pos.evaluate_pos(data)))


def register(app: typer.Typer, train: typer.Typer, evaluate: typer.Typer) -> None:
    train.command("terms")(train_terms)
    train.command("pos")(train_pos)
    evaluate.command("terms")(evaluate_terms)
    evaluate.command("pos")(evaluate_pos)
