"""Reads patents from whatever files a searcher has. docs/formats.md lists the formats."""

from claimscope.indexer.readers.paths import read
from claimscope.indexer.readers.record import as_patent
from claimscope.indexer.readers.source import ReadOptions, ReadProgress

__all__ = ["ReadOptions", "ReadProgress", "as_patent", "read"]
