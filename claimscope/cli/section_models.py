"""`train sections` and `evaluate sections`."""

from typing import Annotated

import typer

from claimscope.cli.options import Data, Out, Seed

Patents = Annotated[
    int | None, typer.Option("--patents", min=3, help="Use only this many patents.")
]


def train_sections(data: Data, out: Out, seed: Seed = 0, patents: Patents = None) -> None:
    """The segmenter for plain text and PDF."""
    from claimscope.training.sections import train

    out.mkdir(parents=True, exist_ok=True)
    typer.echo(f"Wrote {train(data, out, seed, patents)}", err=True)


def evaluate_sections(data: Data, patents: Patents = None) -> None:
    """The segmenter, on flattened patents that it was not trained on."""
    from claimscope.evaluation.figures import as_table
    from claimscope.evaluation.sections import evaluate, on_scans

    typer.echo(as_table([*evaluate(data, patents), *on_scans(data)]))


def register(app: typer.Typer, train: typer.Typer, evaluate: typer.Typer) -> None:
    train.command("sections")(train_sections)
    evaluate.command("sections")(evaluate_sections)
