"""The inputs of the thesis's network (3.10.3): characters, POS, word2vec and TDV links."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Literal

import numpy as np
import torch
from numpy.typing import NDArray

from claimscope.analyzers import pos
from claimscope.analyzers.morphology import decompose
from claimscope.analyzers.tdv import word_links
from claimscope.analyzers.tdv_table import LINK_TYPES
from claimscope.models.segment_network import CHARACTERS, Lexicon
from claimscope.models.word_vectors import patent_word_vectors

Attribute = Literal["Morpho", "POS", "W2V", "TDV"]
LINKS = 4
_LONGEST_SPELLING = 14


def encode_tokens(
    claims: Sequence[list[str]], attributes: Collection[Attribute], device: torch.device
) -> tuple[Lexicon, list[list[int]]]:
    """The distinct pairs of word and POS, and each claim as rows of that lexicon."""
    uses_pos = "POS" in attributes
    tags = pos.tag(claims) if uses_pos else [[""] * len(words) for words in claims]
    rows: dict[tuple[str, str], int] = {}
    encoded = [
        [rows.setdefault(pair, len(rows)) for pair in zip(words, own, strict=True)]
        for words, own in zip(claims, tags, strict=True)
    ]
    spellings = [word for word, _ in rows]
    columns = [np.array([[tag == name for name in pos.TAGS] for _, tag in rows], np.float32)]
    if "W2V" in attributes:
        columns.append(_vectors(spellings))
    if "TDV" in attributes:
        columns.append(np.stack([_links(word, tag) for word, tag in rows]))
    if "Morpho" in attributes:
        parts = decompose(spellings)
        spellings = [" ".join(p) or word for word, p in zip(spellings, parts, strict=True)]
    codes = [[ord(c) % CHARACTERS for c in word[-_LONGEST_SPELLING:]] for word in spellings]
    characters = [code + [0] * (_LONGEST_SPELLING - len(code)) for code in codes]
    arrays = (characters, list(map(len, codes)), np.hstack(columns))
    return Lexicon(*(torch.tensor(array, device=device) for array in arrays)), encoded


def _vectors(words: Sequence[str]) -> NDArray[np.float32]:
    table = patent_word_vectors()
    # Unit rows have tiny components, from which a network learns slowly.
    return table.vectors[table.rows(words)] * np.float32(5)


@cache
def _links(word: str, tag: str) -> NDArray[np.float32]:
    """The strongest links in alphabetical order: each one's weighted word vector and its type."""
    links = sorted(word_links(word, tag or None)[:LINKS], key=lambda link: link.term)
    vectors = _vectors([link.term for link in links])
    slots = np.zeros((LINKS, vectors.shape[1] + len(LINK_TYPES)), np.float32)
    strongest = max((abs(link.weight) for link in links), default=0.0) or 1.0
    for slot, link, vector in zip(slots, links, vectors, strict=False):
        slot[: len(vector)] = vector * link.weight / strongest
        slot[len(vector) + LINK_TYPES.index(link.type)] = 1
    return slots.ravel()
