"""An index in a folder: SQLite for records and vectors, tantivy for words."""

from claimscope.stores.embedded.store import EmbeddedStore

__all__ = ["EmbeddedStore"]
