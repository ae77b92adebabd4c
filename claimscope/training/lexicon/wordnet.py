"""Senses from the YAML sources of Open English WordNet, as a tar archive."""

import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from claimscope.errors import InputError
from claimscope.training.lexicon.senses import Relation, Sense

PARTS_OF_SPEECH = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}
SYNSET_RELATIONS = {
    "similar": "similar",
    "also": "see_also",
    "entails": "entailment",
    "causes": "entailment",
    "attribute": "derivation",
    "domain_topic": "context",
}
# Further members of a synset add little to a link that already names these.
NAMES_OF_A_SYNSET = 3


def read_wordnet(archive: Path) -> Iterator[Sense]:
    net = _WordNet(*_load(archive))
    for word, parts in net.entries.items():
        for code, entry in parts.items():
            pos = PARTS_OF_SPEECH[code[0]]
            yield from (net.sense(word, pos, sense) for sense in entry["sense"])
            for form in entry.get("form", ()):
                yield Sense(form, pos, "", relations=(Relation("inflection", word),))


def _load(archive: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    entries: dict[str, Any] = {}
    synsets: dict[str, Any] = {}
    try:
        with tarfile.open(archive) as files:
            for member in files:
                name = PurePosixPath(member.name).name
                is_entries = name.startswith("entries-")
                if is_entries or name.startswith(("noun.", "verb.", "adj.", "adv.")):
                    # The base loader keeps words such as "no" and "null" as strings.
                    content = yaml.load(files.extractfile(member) or b"", yaml.CBaseLoader)
                    (entries if is_entries else synsets).update(content or {})
    except (tarfile.TarError, yaml.YAMLError, EOFError) as error:
        raise InputError(f"{archive} is not a tar archive of WordNet's YAML files.") from error
    if not entries or not synsets:
        raise InputError(f"{archive} lacks WordNet's entries-*.yaml or noun.*.yaml files.")
    return entries, synsets


class _WordNet:
    def __init__(self, entries: dict[str, Any], synsets: dict[str, Any]) -> None:
        self.entries = entries
        self.synsets = synsets
        self.by_sense_id: dict[str, tuple[str, str]] = {}
        self.typicality: dict[tuple[str, str], float] = {}
        self.opposites: dict[str, list[str]] = defaultdict(list)
        self.hyponyms: dict[str, list[str]] = defaultdict(list)
        self.shared: dict[str, tuple[Relation, ...]] = {}
        senses = []
        for word, parts in entries.items():
            for entry in parts.values():
                for rank, sense in enumerate(entry["sense"]):
                    self.by_sense_id[sense["id"]] = word, sense["synset"]
                    self.typicality[word, sense["synset"]] = (1 + rank) ** -0.5
                    senses.append(sense)
        for sense in senses:
            for opposite in sense.get("antonym", ()):
                self.opposites[sense["synset"]].append(self.by_sense_id[opposite][1])
        for key, synset in synsets.items():
            for parent in synset.get("hypernym", ()):
                self.hyponyms[parent].append(key)

    def sense(self, word: str, pos: str, sense: dict[str, Any]) -> Sense:
        key = sense["synset"]
        if key not in self.shared:
            self.shared[key] = tuple(self._synset_relations(key))
        own = [
            Relation(kind, self.by_sense_id[target][0])
            for field in ("antonym", "derivation", "pertainym")
            for kind in ["antonym" if field == "antonym" else "derivation"]
            for target in sense.get(field, ())
        ]
        labels = [self.synsets[k]["members"][0] for k in self._follow([key], "exemplifies")]
        gloss = self.synsets[key]["definition"][0]
        return Sense(word, pos, gloss, tuple(labels), (*self.shared[key], *own))

    def _synset_relations(self, key: str) -> Iterator[Relation]:
        yield from self._named("synonym", [key], limit=None)
        for field, kind in SYNSET_RELATIONS.items():
            yield from self._named(kind, self._follow([key], field))
        ancestors = [key]
        for kind in ("hypernym", "hypernym_2", "hypernym_3"):
            ancestors = self._follow(ancestors, "hypernym")
            yield from self._named(kind, ancestors)
        yield from self._named("hyponym", self.hyponyms[key], limit=1)
        # "Chilly" has no antonym of its own, but is similar to "cold", which has.
        alike = [key] if self.opposites[key] else self._follow([key], "similar")
        yield from self._named("opposite", [k for each in alike for k in self.opposites[each]])

    def _follow(self, keys: Iterable[str], field: str) -> list[str]:
        return [target for key in keys for target in self.synsets[key].get(field, ())]

    def _named(
        self, kind: str, keys: Iterable[str], limit: int | None = NAMES_OF_A_SYNSET
    ) -> Iterator[Relation]:
        for key in keys:
            for word in self.synsets[key]["members"][:limit]:
                yield Relation(kind, word, self.typicality.get((word, key), 1.0))
