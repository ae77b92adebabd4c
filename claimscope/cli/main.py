"""The `claimscope` command. Commands import their work when run, so that `--help` is quick."""

import io
import os
import sys

import typer

from claimscope.cli import (
    charting,
    claim_models,
    indexing,
    lexicon_models,
    plugin,
    ranking_models,
    searching,
    section_models,
    serving,
    term_models,
)
from claimscope.errors import ClaimscopeError, MissingExtraError

COMMAND_MODULES = (
    *(indexing, searching, charting, serving, plugin),
    *(claim_models, term_models, lexicon_models, section_models, ranking_models),
)
TRAIN_EXTRA = {"torch", "gensim", "onnx", "mwparserfromhell", "yaml"}


def _group(purpose: str) -> typer.Typer:
    return typer.Typer(
        help=purpose,
        no_args_is_help=True,
        add_completion=False,
        context_settings={"help_option_names": ["--help", "-h"]},
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )


def build_app() -> typer.Typer:
    app = _group("Patent prior-art search, element by element.")
    train = _group("Rebuild a model from data.")
    evaluate = _group("Measure a model beside its paper and a baseline.")
    for module in COMMAND_MODULES:
        module.register(app, train, evaluate)
    app.add_typer(train, name="train")
    app.add_typer(evaluate, name="evaluate")
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        build_app()()
    except ModuleNotFoundError as error:
        if error.name not in TRAIN_EXTRA:
            raise
        sys.exit(f"Error: {MissingExtraError('This command', 'train')}")
    except ClaimscopeError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f": {os.fsdecode(error.filename)}" if error.filename else ""
        sys.exit(f"Error: {error.strerror or error}{place}")
