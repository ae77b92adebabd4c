"""`train segmenter`, `evaluate segmenter` and `evaluate novelty`."""

from pathlib import Path
from typing import Annotated

import typer

from claimscope.cli.options import Data, Out, Seed
from claimscope.cli.readable_patents import readable_patents
from claimscope.errors import InputError


def register(app: typer.Typer, train: typer.Typer, evaluate: typer.Typer) -> None:
    train.command("segmenter")(train_segmenter)
    evaluate.command("segmenter")(evaluate_segmenter)
    evaluate.command("novelty")(evaluate_novelty)


def train_segmenter(data: Data, out: Out, seed: Seed = 0) -> None:
    """Train the claim segmenter on the gold and the model-labelled claims."""
    from claimscope.evaluation.claim_sets import gold_claims, model_labelled
    from claimscope.training.segmenter import examples_of, fit_segmenter

    claims = gold_claims(data) + model_labelled(data)["train"]
    fit_segmenter(list(map(examples_of, claims)), seed).save(out / "segmenter")
    typer.echo(f"Trained on {len(claims)} claims; wrote {out / 'segmenter'}", err=True)


def evaluate_segmenter(
    data: Data,
    thesis: Annotated[
        bool, typer.Option("--thesis", help="Also train the thesis's networks: some minutes.")
    ] = False,
    seed: Seed = 0,
) -> None:
    """Measure claim segmentation, leave-one-patent-out and on model-labelled claims."""
    from claimscope.evaluation.claim_sets import gold_claims, model_labelled
    from claimscope.evaluation.figures import as_table
    from claimscope.evaluation.segmenter import shipped_figures
    from claimscope.training.segment_trials import cross_validation, thesis_ablation

    gold, labelled = gold_claims(data), model_labelled(data)
    figures = cross_validation(gold, labelled["train"], seed)
    figures += shipped_figures(gold, labelled["test"])
    if thesis:
        figures += thesis_ablation(gold, labelled["train"], seed)
    typer.echo(as_table(figures))


def evaluate_novelty(
    data: Annotated[
        Path | None,
        typer.Option(envvar="CLAIMSCOPE_DATA", exists=True, file_okay=False, help="Data folder."),
    ] = None,
    pairs: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="JSON Lines: filed_claims, granted_claims."),
    ] = None,
    filed: Annotated[Path | None, typer.Option(exists=True, help="A dump of applications.")] = None,
    granted: Annotated[Path | None, typer.Option(exists=True, help="A dump of grants.")] = None,
) -> None:
    """Measure novelty keywords against what was added to claims before grant."""
    from dataclasses import replace

    from claimscope.evaluation import novelty_cases as cases
    from claimscope.evaluation.datasets import bulk_patents
    from claimscope.evaluation.figures import as_table
    from claimscope.evaluation.novelty import novelty_figures
    from claimscope.evaluation.novelty_baselines import Collection

    if (filed is None) != (granted is None):
        raise InputError("Give both --filed and --granted.")
    sets: dict[str, list[cases.Case]] = {}
    if pairs:
        sets["pairs"] = list(cases.amended_cases(cases.read_pairs(pairs)))
    if filed and granted:
        joined = cases.pair_dumps(readable_patents([filed]), readable_patents([granted]))
        sets["dumps, approximate"] = list(cases.amended_cases(joined))
    first_claims = [case.claims[0] for found in sets.values() for case in found]
    if data:
        patents = [replace(p, description=[]) for p in bulk_patents(data) if p.claims]
        first_claims = [patent.claims[0] for patent in patents]
        if not sets:
            given = cases.read_pairs(data / "novelty" / "filed-and-granted.jsonl")
            sets["pairs"] = list(cases.amended_cases(given))
            sets["two-part"] = list(cases.two_part_cases(patents))
    if not sets:
        raise InputError("Give --data, --pairs, or --filed and --granted.")
    collection = Collection(first_claims)
    figures = [f for name, found in sets.items() for f in novelty_figures(name, found, collection)]
    if not figures:
        raise InputError(
            "No granted claim adds a word to its filed form. Check that both sides have claims"
            " and, for dumps, the same application numbers."
        )
    typer.echo(as_table(figures))
