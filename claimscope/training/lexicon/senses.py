"""What every dictionary reader yields, and the conventions that Wiktionary's formats share."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple


class Relation(NamedTuple):
    """`strength` is below 1 where the target usually means something else."""

    kind: str
    target: str
    strength: float = 1.0


class Sense(NamedTuple):
    """One meaning of a word. A reader yields a word's senses in the dictionary's order."""

    word: str
    pos: str
    gloss: str
    labels: tuple[str, ...] = ()
    relations: tuple[Relation, ...] = ()


WIKTIONARY_POS = {
    "noun": "NOUN",
    "verb": "VERB",
    "adj": "ADJ",
    "adjective": "ADJ",
    "adv": "ADV",
    "adverb": "ADV",
    "name": "PROPN",
    "proper noun": "PROPN",
    "prep": "ADP",
    "preposition": "ADP",
    "conj": "CCONJ",
    "conjunction": "CCONJ",
    "det": "DET",
    "determiner": "DET",
    "article": "DET",
    "pron": "PRON",
    "pronoun": "PRON",
    "num": "NUM",
    "numeral": "NUM",
    "particle": "PART",
    "intj": "INTJ",
    "interjection": "INTJ",
    "prefix": "X",
    "suffix": "X",
}
WIKTIONARY_RELATIONS = {
    "synonyms": "synonym",
    "antonyms": "antonym",
    "hypernyms": "hypernym",
    "hyponyms": "hyponym",
}
MORPHEME_KINDS = ("prefix", "stem", "suffix")

_LABELS = re.compile(r"\(([^()]*)\):?\s*")
# Glosses that only point to another word: "plural of cat", "UK standard spelling of color."
_POINTER = re.compile(
    r"(?:[\w,-]+ ){0,9}?(?:"
    r"(?P<inflection>plural|participle|past|tense|indicative|comparative|superlative|gerund"
    r"|inflection)(?: form)? of"
    r"|(?P<abbreviation>(?:abbreviation|initialism|acronym|clipping|ellipsis) of|short for)"
    r"|(?P<synonym>synonym of)"
    r"|(?P<variant>(?:form|spelling|misspelling) of)"
    r") (?P<target>[\w' -]+?)\s*(?:[.:;(,]|$)",
    re.IGNORECASE,
)
_ARTICLE = re.compile(r"(?:an?|the|any|to|in|of|having)\b", re.IGNORECASE)


def wiktionary_sense(word: str, pos: str, gloss: str, relations: Sequence[Relation]) -> Sense:
    """Takes the labels off the front of a gloss, and turns a pointer into a relation."""
    labels: list[str] = []
    if found := _LABELS.match(gloss):
        labels = re.split(r",\s*| or | and ", found[1].lower())
        gloss = gloss[found.end() :]
    pointer = None if _ARTICLE.match(gloss) else _POINTER.match(gloss)
    if pointer:
        kind = next(name for name, text in pointer.groupdict().items() if text)
        relations = [Relation(kind, pointer["target"]), *relations]
        labels += gloss[: pointer.start("target")].lower().split()
        gloss = ""
    return Sense(word, pos, gloss, tuple(labels), tuple(relations))


def etymology_relations(templates: Iterable[tuple[str, Mapping[str, str]]]) -> list[Relation]:
    """The word's morphemes in order, from the first template that splits it, and its origins."""
    morphemes: list[Relation] = []
    origins = []
    for name, arguments in templates:
        values = [text.strip() for key, text in arguments.items() if key.isdigit()]
        # Dumps from before 2019 name the language with lang=, later ones in the first place.
        language = arguments.get("lang") or (values.pop(0) if values else "")
        values = [re.split("[<#]", text)[0] for text in values]
        if language != "en":
            continue
        if name in ("inh", "der", "bor", "lbor") and len(values) > 1 and values[1]:
            origins.append(Relation("etymology", values[1]))
        morphemes = morphemes or _morphemes(name, values)
    return morphemes + origins


def _morphemes(template: str, parts: list[str]) -> list[Relation]:
    if len(parts) < 2 or not all(part.strip("-") for part in parts):
        return []
    kinds = ["prefix" if p.endswith("-") else "suffix" if p[0] == "-" else "stem" for p in parts]
    if template in ("prefix", "pre"):
        kinds[:-1] = ["prefix"] * (len(parts) - 1)
    elif template in ("suffix", "suf"):
        kinds[1:] = ["suffix"] * (len(parts) - 1)
    elif template in ("confix", "con"):
        kinds[0], kinds[-1] = "prefix", "suffix"
    elif template not in ("affix", "af", "compound", "com", "surf", "surface analysis"):
        return []
    return [Relation(kind, part.strip("-")) for kind, part in zip(kinds, parts, strict=True)]
