"""English senses from a Wiktionary XML dump."""

import re
from collections.abc import Iterator
from typing import IO

import mwparserfromhell
from lxml import etree
from mwparserfromhell.nodes import Template

from claimscope.training.lexicon.senses import (
    WIKTIONARY_POS,
    WIKTIONARY_RELATIONS,
    Relation,
    Sense,
    etymology_relations,
    wiktionary_sense,
)

_LANGUAGE = re.compile(r"^==([^=\n]+)==[ \t]*$", re.MULTILINE)
_HEADING = re.compile(r"^={3,}([^=\n]+)=+[ \t]*$", re.MULTILINE)
_DEFINITION = re.compile(r"(#+)(:?)\s*([^#*:\s].*)")
_INLINE_RELATIONS = {"syn": "synonym", "ant": "antonym", "hyper": "hypernym", "hypo": "hyponym"}
_INLINE_RELATIONS |= WIKTIONARY_RELATIONS
_POINTER_SHORTCUTS = {"alt form": "form of", "alt sp": "spelling of", "infl of": "inflection of"}


def read_dump(xml: IO[bytes]) -> Iterator[Sense]:
    for _, page in etree.iterparse(xml, tag="{*}page", resolve_entities=False):
        if page.findtext("{*}ns") == "0":
            languages = dict(_sections(_LANGUAGE, page.findtext("{*}revision/{*}text", "")))
            yield from _senses(page.findtext("{*}title", ""), languages.get("english", ""))
        page.clear()
        while page.getprevious() is not None:
            del page.getparent()[0]


def _sections(heading: re.Pattern[str], text: str) -> Iterator[tuple[str, str]]:
    parts = heading.split(text)
    for title, body in zip(parts[1::2], parts[2::2], strict=True):
        yield title.strip(" 0123456789").lower(), body


def _senses(word: str, wikitext: str) -> Iterator[Sense]:
    senses: list[tuple[str, str, list[Relation]]] = []
    etymology: list[Relation] = []
    current: list[tuple[str, list[Relation]]] = []
    for title, body in _sections(_HEADING, wikitext):
        if title == "etymology":
            templates = mwparserfromhell.parse(body).filter_templates()
            etymology = etymology_relations((_name(t), _arguments(t)) for t in templates)
        elif title in WIKTIONARY_POS:
            current = _definitions(body, etymology)
            senses += [(WIKTIONARY_POS[title], gloss, relations) for gloss, relations in current]
        elif title in WIKTIONARY_RELATIONS:
            targets = _render(body)[1]
            # The list does not say which sense it belongs to.
            for _, relations in current:
                kind = WIKTIONARY_RELATIONS[title]
                relations += [Relation(kind, target, 1 / len(current)) for target in targets]
    return (wiktionary_sense(word, *sense) for sense in senses)


def _definitions(body: str, etymology: list[Relation]) -> list[tuple[str, list[Relation]]]:
    found: list[tuple[str, list[Relation]]] = []
    for line in filter(None, map(_DEFINITION.match, body.splitlines())):
        if not line[2]:
            gloss, links = _render(line[3])
            found.append((gloss, [*etymology, *(Relation("strong", link) for link in links)]))
        elif found:
            for template in mwparserfromhell.parse(line[3]).filter_templates():
                if kind := _INLINE_RELATIONS.get(_name(template)):
                    found[-1][1].extend(Relation(kind, word) for word in _values(template))
    return found


def _render(wikitext: str) -> tuple[str, list[str]]:
    """Plain text, and the entries that it links to."""
    code = mwparserfromhell.parse(wikitext)
    links = [str(link.title).split("#")[0] for link in code.filter_wikilinks()]
    for reference in code.filter_tags(recursive=False, matches=lambda tag: tag.tag == "ref"):
        code.remove(reference)
    for template in code.filter_templates(recursive=False):
        name, values = _name(template), _values(template)
        name = _POINTER_SHORTCUTS.get(name, name)
        text = ""
        if name in ("lb", "lbl", "label"):
            text = f"({', '.join(values)})"
        elif values and name in ("l", "m", "w", "n-g", "ngd", "non-gloss definition", "gloss"):
            text = values[0]
            links += values[:1] if name == "l" else []
        elif values and name.endswith((" of", " for")):
            text = f"{name.removeprefix('en-')} {values[-1 if name == 'form of' else 0]}"
        code.replace(template, text)
    return code.strip_code().strip(), [link for link in links if link and ":" not in link]


def _name(template: Template) -> str:
    return str(template.name).strip()


def _arguments(template: Template) -> dict[str, str]:
    return {str(p.name).strip(): p.value.strip_code().strip() for p in template.params}


def _values(template: Template) -> list[str]:
    """The unnamed arguments, less the language code."""
    values = [text for key, text in _arguments(template).items() if key.isdigit() and text]
    return values[1:] if values[:1] == ["en"] else values
