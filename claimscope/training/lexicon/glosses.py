"""The links in the wording of a definition."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from claimscope.analyzers.tdv_inflections import possible_lemmas
from claimscope.analyzers.words import STOP_WORDS
from claimscope.training.lexicon.senses import Relation, Sense

OPEN_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
NEGATIONS = frozenset({"not", "no", "non", "without", "lacking", "lack", "devoid", "opposite"})
# In a clause with no more content words than this, each is a strong link.
SHORT_CLAUSE = 3
_TOKEN = re.compile(r"[^\W\d_]+|[,(]")
_ASIDE = re.compile(r"\([^()]*\)")
_OPENING = re.compile(r"^\W*(?:(?:an?|the|to|any|some) )?(?:(?:kind|type|sort|form) of (?:an? )?)?")


class GlossReader:
    def __init__(self, senses: Sequence[Sense]) -> None:
        defined = Counter(s.word for s in senses if s.gloss)
        closed = Counter(s.word for s in senses if s.gloss and s.pos not in OPEN_CLASSES)
        grammar = {s.word for s in senses if s.pos in ("ADP", "CCONJ", "DET", "PRON")}
        self.function_words = STOP_WORDS | {w for w in grammar if closed[w] * 4 > defined[w]}
        self.defined = defined
        self.lemmas = {
            sense.word: relation.target
            for sense in senses
            for relation in sense.relations[:1]
            if relation.kind == "inflection" and defined[relation.target] > 3 * defined[sense.word]
        }

    def lemma(self, word: str) -> str:
        if word not in self.lemmas:
            candidates = () if word in self.defined else possible_lemmas(word)
            self.lemmas[word] = next((w for w, _ in candidates if w in self.defined), word)
        return self.lemmas[word]

    def relations(self, sense: Sense) -> Iterator[Relation]:
        """Each content word once; later words are weaker."""
        seen = {sense.word}
        for clause in _ASIDE.sub("", sense.gloss.lower()).split(";"):
            roles = list(self._roles(_TOKEN.findall(_OPENING.sub("", clause)), sense.pos))
            for kind, word in roles:
                lemma = self.lemma(word)
                if lemma in seen or lemma not in self.defined:
                    continue
                if kind in ("gloss", "genus") and _is_stem(lemma, sense.word):
                    yield Relation("stem", lemma)
                elif kind == "gloss" and len(roles) <= SHORT_CLAUSE:
                    yield Relation("strong", lemma, len(seen) ** -0.5)
                else:
                    yield Relation(kind, lemma, len(seen) ** -0.5)
                seen.add(lemma)

    def _roles(self, tokens: list[str], pos: str) -> Iterator[tuple[str, str]]:
        """A clause that only lists words gives equivalents; any other opens with its genus."""
        content = [len(t) > 1 and t not in self.function_words for t in tokens]
        runs = [
            (is_content, [token for token, _ in run])
            for is_content, run in groupby(zip(tokens, content, strict=True), lambda pair: pair[1])
        ]
        glue = {",", "or", "and", "to", "a", "an"}
        is_list = all(len(run) == 1 if words else glue.issuperset(run) for words, run in runs)
        opening, negated = True, False
        for is_content, run in runs:
            opening = opening and (is_content or glue.issuperset(run))
            head = self._head(run, pos) if opening and is_content else None
            for word in run:
                if word in NEGATIONS:
                    negated = True
                elif is_content and negated:
                    negated = False
                    yield "negated", word
                elif is_content:
                    yield "equivalent" if is_list else "genus" if word == head else "gloss", word

    def _head(self, run: list[str], pos: str) -> str:
        if pos != "NOUN":
            return run[0]
        # "metal fastener used for": a participle ends the noun phrase.
        for before, word in pairwise(run):
            if word.endswith(("ed", "ing", "ly", "made")) and self.lemma(word) != word:
                return before
        return run[-1]


def _is_stem(lemma: str, word: str) -> bool:
    """As "rotate" is in "rotatably", and "filament" in "microfilament"."""
    return len(lemma) > 3 and lemma[: max(len(lemma) - 2, 4)] in word
