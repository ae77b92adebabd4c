"""Tables and vendors' JSON. Every format becomes rows, which are read by their column names."""

from claimscope.indexer.readers.tables.delimited import is_table, read_delimited
from claimscope.indexer.readers.tables.objects import knows_key, read_objects
from claimscope.indexer.readers.tables.parquet import read_parquet
from claimscope.indexer.readers.tables.workbooks import read_workbook

__all__ = [
    "is_table",
    "knows_key",
    "read_delimited",
    "read_objects",
    "read_parquet",
    "read_workbook",
]
