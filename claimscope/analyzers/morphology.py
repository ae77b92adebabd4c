"""Words into morphemes: "extrafilamentary" is extra, filament, ary."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from claimscope.analyzers.morphology_features import Lexicon, letter_features, load_lexicon
from claimscope.analyzers.words import MAX_WORD_LENGTH
from claimscope.models import weights

SHORTEST_SPLIT = 4
LONGEST_WORD = 200
CACHED_WORDS = 1 << 16
POSSESSIVE = "'s"
# Both were chosen by cross-validation on Morpho Challenge's training words.
CHALLENGE_SHARE = 0.75
KNOWN_WORD_BONUS = 3.0
_RUN = re.compile(r"[^\W\d_]+|\d+")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s?$")

# From the features of one word to each letter's cut logits and edit logits.
Network = Callable[[NDArray[np.int64]], Sequence[NDArray[np.float32]]]


class Edit(NamedTuple):
    """Turns a piece of a word into its morpheme: (1, "y") makes "happi" "happy"."""

    drop: int
    append: str

    def apply(self, piece: str) -> str:
        return piece[: len(piece) - self.drop] + self.append


class Decomposer:
    def __init__(self, network: Network, edits: Sequence[Edit], lexicon: Lexicon) -> None:
        self.network = network
        self.edits = edits
        self.lexicon = lexicon
        self.split = lru_cache(CACHED_WORDS)(self._split)

    @classmethod
    def load(cls, folder: Path) -> "Decomposer":
        from claimscope.models.sessions import cpu_session

        session = cpu_session(folder / "tagger.onnx")
        edits = msgspec.json.decode((folder / "edits.json").read_bytes(), type=list[Edit])
        lexicon = load_lexicon(folder / "lexicon.txt")
        return cls(lambda rows: session.run(None, {"features": rows}), edits, lexicon)

    def _split(self, run: str) -> tuple[str, ...]:
        """A known word inside another is split as it would be alone, so that families agree."""
        if not SHORTEST_SPLIT <= len(run) <= MAX_WORD_LENGTH or not run.isalpha():
            return (run,)
        # One word a call, so that no batch can change its result.
        (cut_logits,), (edit_logits,) = self.network(letter_features(run, self.lexicon)[None])
        cuts = [
            end
            for end, (wiktionary, challenge) in enumerate(cut_logits[:-1].tolist(), 1)
            if (1 - CHALLENGE_SHARE) * wiktionary + CHALLENGE_SHARE * challenge > 0
        ]
        if not cuts:
            return (run,)
        starts = [0, *cuts]
        morphemes = [
            self._respell(run[start:end], edit_logits[end - 1], run)
            for start, end in zip(starts, [*cuts, len(run)], strict=True)
        ]

        def is_inner_word(text: str) -> bool:
            return text in self.lexicon and len(text) < len(run)

        if is_inner_word(base := run[: starts[-2]] + morphemes[-2]):
            return *self.split(base), morphemes[-1]
        return tuple(
            part for m in morphemes for part in (self.split(m) if is_inner_word(m) else [m])
        )

    def _respell(self, piece: str, logits: NDArray[np.float32], run: str) -> str:
        """Of the likely edits, favours one that gives a known word."""
        scored = [(-np.inf, piece)]
        for index in (logits >= logits.max() - KNOWN_WORD_BONUS).nonzero()[0].tolist():
            morpheme = self.edits[index].apply(piece)
            if self.edits[index].drop < len(piece) and morpheme != run:
                is_stem = len(piece) > 2 and morpheme in self.lexicon
                scored.append((logits[index] + KNOWN_WORD_BONUS * is_stem, morpheme))
        return max(scored)[1]


def runs_of(word: str) -> list[str]:
    """The word's runs of letters or digits, in lower case, then any possessive ending."""
    bare, possessive = _POSSESSIVE.subn("", word.lower())
    return (_RUN.findall(bare) or [bare]) + [POSSESSIVE] * possessive


def morphemes_by(split: Callable[[str], Iterable[str]], word: str) -> list[str]:
    return [morpheme for run in runs_of(word) for morpheme in split(run)]


def decompose(words: Iterable[str]) -> list[list[str]]:
    """Each word's morphemes, in lower case and as the dictionary spells them."""
    return [
        list(_morphemes(word)) if len(word) <= LONGEST_WORD else [word.lower()] for word in words
    ]


@lru_cache(CACHED_WORDS)
def _morphemes(word: str) -> tuple[str, ...]:
    return tuple(morphemes_by(_decomposer().split, word))


@cache
def _decomposer() -> Decomposer:
    return Decomposer.load(weights.folder("morphology"))
