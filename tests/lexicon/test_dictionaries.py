import bz2
import io
import json
import tarfile

import numpy as np
import pytest

from claimscope.analyzers.tdv_space import TdvSpace
from claimscope.analyzers.tdv_table import Table
from claimscope.errors import InputError
from claimscope.models.word_vectors import WordVectors
from claimscope.training.lexicon.dictionaries import read_wiktionaries
from claimscope.training.lexicon.segmentations import etymology_segmentations
from claimscope.training.lexicon.senses import Relation, wiktionary_sense
from claimscope.training.lexicon.tdv import train_tdv
from claimscope.training.lexicon.wordnet import read_wordnet

PAGES = {
    "rivet": """==English==
===Noun===
# {{lb|en|engineering}} A [[metal]] {{l|en|fastener}} with a [[head#Noun|head]].<ref>Book</ref>
#: {{syn|en|pin}}
#* A quotation.
====Antonyms====
* [[hole]]
==French==
===Noun===
# A French sense.""",
    "unlockable": """==English==
===Etymology===
{{af|en|un-|lockable}}
===Adjective===
# Not lockable.""",
    "lockable": """==English==
===Etymology 1===
{{suffix|latch|able|lang=fr}} {{suffix|lock|able|lang=en}}
====Adjective====
# Able to lock.""",
    "lock": "==English==\n===Verb===\n# To [[fasten]].",
    "lockables": "==English==\n===Noun===\n# {{plural of|en|lockable}}",
    "revet": "==English==\n===Noun===\n# {{alt form|en|rivet}}",
}
WORDNET = {
    "entries-p.yaml": """
pin: {n: {form: [pinz], sense: [{id: pin1, synset: 1-n}]}}
peg: {n: {sense: [{id: peg1, synset: 1-n, antonym: [null1]}]}}
fastener: {n: {sense: [{id: fastener1, synset: 2-n}]}}
null: {n: {sense: [{id: null1, synset: 3-n}]}}
""",
    "noun.artifact.yaml": """
1-n: {definition: [a thin rod], members: [pin, peg], hypernym: [2-n]}
2-n: {definition: [a part that holds], members: [fastener]}
3-n: {definition: [nothing], members: [null]}
""",
}


@pytest.fixture
def dump(tmp_path):
    pages = "".join(
        f"<page><title>{title}</title><ns>0</ns><revision><text>{text.replace('<', '&lt;')}"
        "</text></revision></page>"
        for title, text in PAGES.items()
    )
    xml = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{pages}</mediawiki>'
    path = tmp_path / "pages.xml.bz2"
    path.write_bytes(bz2.compress(xml.encode()))
    return path


@pytest.fixture
def wordnet(tmp_path):
    with tarfile.open(tmp_path / "wordnet.tar", "w") as archive:
        for name, text in WORDNET.items():
            member = tarfile.TarInfo(f"src/yaml/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return list(read_wordnet(tmp_path / "wordnet.tar"))


def links(sense):
    return {(relation.kind, relation.target) for relation in sense.relations}


def test_a_dump_gives_english_senses_with_their_links(dump):
    (rivet,) = [sense for sense in read_wiktionaries([dump, dump]) if sense.word == "rivet"]
    assert rivet[1:4] == ("NOUN", "A metal fastener with a head.", ("engineering",))
    strong = {("strong", word) for word in ("metal", "fastener", "head")}
    assert links(rivet) == {*strong, ("synonym", "pin"), ("antonym", "hole")}


def test_etymologies_expand_to_the_smallest_morphemes(dump):
    assert etymology_segmentations(read_wiktionaries([dump]), {}) == {
        "lockable": ["lock", "able"],
        "unlockable": ["un", "lock", "able"],
        "lockables": ["lock", "able", "s"],
    }


def test_kaikki_entries_give_the_same_shape(tmp_path):
    entry = {
        "word": "riveter",
        "pos": "noun",
        "lang_code": "en",
        "etymology_templates": [{"name": "suffix", "args": {"1": "en", "2": "rivet", "3": "er"}}],
        "synonyms": [{"word": "gun"}],
        "senses": [
            {
                "glosses": ["A tool."],
                "raw_glosses": ["(dated) A tool."],
                "links": [["", "tool#Noun"]],
            },
            {"tags": ["no-gloss"]},
        ],
    }
    path = tmp_path / "words.jsonl"
    path.write_text(
        f"{json.dumps(entry)}\n\n{json.dumps(entry | {'lang_code': 'fr', 'word': 'x'})}"
    )
    (sense,) = read_wiktionaries([path])
    assert sense[:4] == ("riveter", "NOUN", "A tool.", ("dated",))
    assert links(sense) == {
        ("stem", "rivet"),
        ("suffix", "er"),
        ("synonym", "gun"),
        ("strong", "tool"),
    }


@pytest.mark.parametrize(
    ("gloss", "relations"),
    [
        ("simple past tense and past participle of send", [Relation("inflection", "send")]),
        ("UK standard spelling of color.", [Relation("variant", "color")]),
        ("(optics) Initialism of liquid crystal.", [Relation("abbreviation", "liquid crystal")]),
        ("A crystalline form of carbon.", []),
    ],
)
def test_a_gloss_that_only_points_elsewhere_becomes_a_relation(gloss, relations):
    assert list(wiktionary_sense("word", "NOUN", gloss, []).relations) == relations


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "neither"),
        ("a.xml", b"<mediawiki><page>", "damaged"),
        ("a.jsonl", b"[1]", "damaged"),
        (
            "a.jsonl",
            b'{"lang_code": "en", "pos": "noun", "senses": [{"glosses": ["A."]}]}',
            "damaged",
        ),
        ("a.jsonl.xz", b"plain", "damaged"),
        ("a.xml.bz2", b"plain", "damaged"),
        ("a.jsonl", b'{"lang_code": "fr"}', "no English"),
    ],
)
def test_a_bad_dictionary_gets_a_clear_error(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_wiktionaries([tmp_path / name]))


def test_wordnet_gives_relations_by_word(wordnet):
    peg = next(sense for sense in wordnet if sense.word == "peg")
    assert {("synonym", "pin"), ("hypernym", "fastener"), ("antonym", "null")} <= links(peg)


def test_a_table_built_from_dictionaries_survives_saving(dump, wordnet, tmp_path):
    usage = WordVectors(
        ["", "pin", "peg", "rivet"], np.float32([[0, 0], [1, 0], [0.8, 0.6], [0, 1]])
    )
    train_tdv(list(read_wiktionaries([dump])), wordnet, usage).save(tmp_path / "tdv")
    space = TdvSpace(Table.load(tmp_path / "tdv"))
    rivet, variant, plural, peg = space.named(["rivet", "revet", "rivets", "peg"])
    assert rivet == variant == plural
    assert min(rivet["meaning:fastener"], peg["meaning:fastener"], rivet["context:engineering"]) > 0
    assert rivet["meaning:hole"] < 0
    assert [word for word, _ in space.table.related_to(space.table.index("pin"))] == ["peg"]


def test_real_samples_of_both_formats(data):
    senses = list(read_wiktionaries([data / "lexicon" / "kaikki-sample.jsonl"]))
    assert etymology_segmentations(senses, {})["magical"] == ["magic", "al"]
    senses = read_wiktionaries([data / "lexicon" / "wiktionary-dump-sample.xml.bz2"])
    assert next(sense for sense in senses if sense.word == "portmanteau").gloss.startswith(
        "A large travelling case usually made of leather"
    )
