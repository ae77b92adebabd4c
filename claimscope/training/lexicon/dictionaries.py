"""Finding and opening dictionary files."""

import bz2
import gc
import gzip
import lzma
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from lxml import etree

from claimscope.errors import InputError
from claimscope.training.lexicon.kaikki import read_kaikki
from claimscope.training.lexicon.senses import Sense
from claimscope.training.lexicon.wiktionary_dump import read_dump
from claimscope.training.lexicon.wordnet import read_wordnet

_OPENERS: dict[str, Callable[..., Any]] = {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open}
_DAMAGE = (msgspec.MsgspecError, etree.XMLSyntaxError, lzma.LZMAError, EOFError, OSError, KeyError)
_READERS = {".xml": read_dump, ".jsonl": read_kaikki, ".json": read_kaikki}


def read_dictionaries(
    data: Path, wiktionaries: list[Path] | None
) -> tuple[list[Sense], list[Sense]]:
    """Wiktionary's senses and WordNet's."""
    archive = data / "lexicon" / "english-wordnet-yaml.tar.xz"
    if not archive.is_file():
        raise InputError(f"{archive} is missing. Put Open English WordNet's YAML sources there.")
    # The collector would scan millions of long-lived tuples over and over.
    gc.disable()
    try:
        wiktionary = list(read_wiktionaries(wiktionaries or wiktionaries_in(data)))
        return wiktionary, list(read_wordnet(archive))
    finally:
        gc.enable()


def wiktionaries_in(data: Path) -> list[Path]:
    found = sorted([*data.glob("lexicon/wiktionary*"), *data.glob("lexicon/kaikki*")])
    if not found:
        raise InputError(f"{data} has no lexicon/wiktionary* file. Name one with --wiktionary.")
    return found


def read_wiktionaries(paths: Iterable[Path]) -> Iterator[Sense]:
    """XML dumps and kaikki files, plain or compressed. A gloss that several hold counts once."""
    seen: set[tuple[str, str, str]] = set()
    for path in paths:
        for sense in _read(path):
            key = sense.word, sense.pos, sense.gloss or str(sense.relations[:1])
            if key not in seen:
                seen.add(key)
                yield sense


def _read(path: Path) -> Iterator[Sense]:
    suffixes = [suffix.lower() for suffix in path.suffixes]
    opener = _OPENERS.get(path.suffix.lower(), open)
    reader = next((_READERS[suffix] for suffix in suffixes if suffix in _READERS), None)
    if reader is None:
        raise InputError(f"{path} is neither a Wiktionary dump (.xml) nor a kaikki file (.jsonl).")
    count = 0
    with opener(path, "rb") as content:
        try:
            for sense in reader(content):
                count += 1
                yield sense
        except _DAMAGE as error:
            raise InputError(f"{path} is damaged ({error}). Download it again.") from error
    if not count:
        raise InputError(f"{path} has no English entries. Use the English Wiktionary.")
