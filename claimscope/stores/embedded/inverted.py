"""The tantivy index: stems for BM25, word positions for Boolean search, and keywords."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

import numpy as np
import tantivy
from tantivy import Occur, Query

from claimscope.analyzers.enriched import EnrichedPatent
from claimscope.analyzers.words import plain_words
from claimscope.conditions import MAX_DISTANCE, KeywordField, TextField
from claimscope.stores.embedded.rows import Ids
from claimscope.stores.fields import keywords, texts

# Fillers take up positions and are then dropped, so no proximity reaches from one paragraph
# into the next. No word contains an underscore.
_FILLER = "_"
_PARAGRAPH_BREAK = f" {_FILLER}" * MAX_DISTANCE + " "
_COMMIT = "meta.json"


def _schema() -> tantivy.Schema:
    schema = tantivy.SchemaBuilder()
    schema.add_integer_field("id", indexed=True, fast=True)
    # Its frequency is the number of documents that tantivy's BM25 counts: deleted ones too.
    schema.add_boolean_field("counted", indexed=True)
    schema.add_text_field("stems", tokenizer_name="whitespace", index_option="freq")
    for name in get_args(TextField):
        schema.add_text_field(name, tokenizer_name="words")
    for name in get_args(KeywordField):
        schema.add_text_field(name, tokenizer_name="raw", index_option="basic")
    return schema.build()


SCHEMA = _schema()


def create_index(path: Path) -> None:
    path.mkdir()
    tantivy.Index(SCHEMA, str(path))


def open_index(path: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(path))
    index.config_reader("manual")
    words = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    index.register_tokenizer(
        "words", words.filter(tantivy.Filter.custom_stopword([_FILLER])).build()
    )
    return index


def open_searcher(path: Path) -> tantivy.Searcher:
    """The last commit. It holds its files open, whatever writers do next."""
    if os.access(path, os.W_OK):
        return tantivy.Index.open(str(path)).searcher()
    # Tantivy writes a lock file even to read, so a read-only index is opened through links.
    while True:
        commit = (path / _COMMIT).read_bytes()
        with tempfile.TemporaryDirectory() as view:
            Path(view, _COMMIT).write_bytes(commit)
            for file in path.iterdir():
                if file.name != _COMMIT and not file.name.startswith("."):
                    Path(view, file.name).symlink_to(file)
            try:
                return tantivy.Index.open(view).searcher()
            except ValueError:
                if (path / _COMMIT).read_bytes() == commit:  # Else a writer merged files away.
                    raise


def document(id_: int, enriched: EnrichedPatent) -> tantivy.Document:
    entry = tantivy.Document()
    entry.add_integer("id", id_)
    entry.add_boolean("counted", True)
    entry.add_text("stems", enriched.stems)
    for name, values in texts(enriched.patent).items():
        paragraphs = (" ".join(plain_words(value)) for value in values)
        entry.add_text(name, _PARAGRAPH_BREAK.join(filter(None, paragraphs)))
    for field, values in keywords(enriched.patent).items():
        for value in values:
            entry.add_text(field, value)
    return entry


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def all_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Must, query) for query in queries])


def with_ids(ids: Ids) -> Query:
    return Query.term_set_query(SCHEMA, "id", ids.tolist())


def matching_ids(searcher: tantivy.Searcher, query: Query) -> Ids:
    hits = searcher.search(query, searcher.num_docs or 1, count=False, order_by_field="id").hits
    return np.array([id_ for id_, _ in hits], np.intp)
