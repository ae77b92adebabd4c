"""Limits on a query, the same in the CLI, Python and HTTP."""

MAX_QUERY_CHARACTERS = 200_000
MAX_ELEMENTS = 500
MAX_K = 1_000
MAX_WEIGHT = 100.0
MAX_NUMBERS = 1_000
MAX_REFERENCES = 100
MAX_RERANK_DOCUMENTS = 1_000

# Evidence that scores below this is a gap.
DISCLOSED = 0.5
