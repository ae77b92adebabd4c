"""Universal parts of speech, tuned to claim language."""

from collections.abc import Sequence
from functools import cache
from itertools import islice

from claimscope.analyzers.pos_priors import dictionary_priors
from claimscope.models import weights
from claimscope.models.tagger import Tagger
from claimscope.models.viterbi import viterbi

TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)


@cache
def shipped_tagger() -> Tagger:
    return Tagger(weights.folder("pos"), dictionary_priors)


def tag(sentences: Sequence[Sequence[str]], tagger: Tagger | None = None) -> list[list[str]]:
    """One of TAGS for each token."""
    tagger = tagger or shipped_tagger()
    lengths = list(map(len, sentences))
    labels = iter(viterbi(tagger.scores(sentences), lengths, tagger.transitions).tolist())
    return [[TAGS[label] for label in islice(labels, length)] for length in lengths]
