"""`train` and `evaluate` for Term Definition Vectors and morphology."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimscope.cli.options import Data, Out, Seed

if TYPE_CHECKING:
    from claimscope.training.lexicon.senses import Sense

Wiktionaries = Annotated[
    list[Path] | None,
    typer.Option(
        "--wiktionary",
        exists=True,
        dir_okay=False,
        help="A Wiktionary XML dump or kaikki file, instead of the data folder's. Repeatable.",
    ),
]


def train_tdv(data: Data, out: Out, wiktionary: Wiktionaries = None) -> None:
    """Build the table of Term Definition Vectors from Wiktionary and WordNet."""
    from claimscope.models.word_vectors import patent_word_vectors
    from claimscope.training.lexicon import tdv

    out.mkdir(parents=True, exist_ok=True)
    table = tdv.train_tdv(*_dictionaries(data, wiktionary), patent_word_vectors())
    table.save(out / "tdv")
    typer.echo(f"Wrote {len(table.terms):,} terms to {out / 'tdv'}.", err=True)


def train_morphology(
    data: Data,
    out: Out,
    wiktionary: Wiktionaries = None,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over Wiktionary's words.")] = 6,
    seed: Seed = 0,
) -> None:
    """Train the tagger that splits words into morphemes."""
    from claimscope.training.lexicon import morphology

    out.mkdir(parents=True, exist_ok=True)
    dictionaries = _dictionaries(data, wiktionary)
    morphology.train_morphology(data, *dictionaries, out / "morphology", seed, epochs)
    typer.echo(f"Wrote {out / 'morphology'}.", err=True)


def evaluate_tdv(data: Data) -> None:
    """Spearman correlation with people's similarity ratings, beside word2vec."""
    from claimscope.evaluation.figures import as_table
    from claimscope.evaluation.similarity import similarity_figures

    typer.echo(as_table(similarity_figures(data)))


def evaluate_morphology(
    data: Data,
    ensemble: Annotated[
        int, typer.Option(min=0, help="Also train and measure this many seq2seq networks.")
    ] = 0,
    seed: Seed = 0,
) -> None:
    """The Morpho Challenge pair metric, beside a stemmer."""
    from claimscope.evaluation.figures import as_table
    from claimscope.evaluation.morphology import morphology_figures

    figures = morphology_figures(data)
    if ensemble:
        from claimscope.training.lexicon.dictionaries import read_wiktionaries, wiktionaries_in
        from claimscope.training.lexicon.morphology import wiktionary_segmentations
        from claimscope.training.lexicon.seq2seq import seq2seq_figures, train_seq2seq

        words = wiktionary_segmentations(data, read_wiktionaries(wiktionaries_in(data)))
        figures += seq2seq_figures(data, [train_seq2seq(words, seed + n) for n in range(ensemble)])
    typer.echo(as_table(figures))


def _dictionaries(data: Path, paths: list[Path] | None) -> tuple[list["Sense"], list["Sense"]]:
    from claimscope.training.lexicon.dictionaries import read_dictionaries

    typer.echo("Reading the dictionaries.", err=True)
    return read_dictionaries(data, paths)


def register(app: typer.Typer, train: typer.Typer, evaluate: typer.Typer) -> None:
    train.command("tdv")(train_tdv)
    train.command("morphology")(train_morphology)
    evaluate.command("tdv")(evaluate_tdv)
    evaluate.command("morphology")(evaluate_morphology)
