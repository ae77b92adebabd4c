"""Runs many topics, a process a core."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial

from claimscope.errors import ClaimscopeError, InputError
from claimscope.indexer.pool import Pool
from claimscope.records import Hit, Query
from claimscope.runtime import usable_cores
from claimscope.search_api.index import Index
from claimscope.stores.compatibility import require_index

# Starting a worker costs about as much as this many searches.
QUERIES_A_WORKER = 30
# Each holds the models and, of a folder, every patent's vectors.
MAX_WORKERS = 8
_QUERIES_AHEAD = 64

# The hits, or why this one query has none.
Answer = list[Hit] | str


def search_batch(location: str, queries: Sequence[Query]) -> Iterator[Answer]:
    """In the order given. An index that is missing at the start, or fails, ends the batch."""
    workers = min(usable_cores(), MAX_WORKERS, len(queries) // QUERIES_A_WORKER)
    with Index(location) as index:
        require_index(index.store)
        if workers < 2:
            yield from (_raising(_answer(index, query)) for query in queries)
            return
    with closing(Pool(partial(_work, location), workers, _raising)) as pool:
        jobs = deque(pool.submit([query]) for query in queries[:_QUERIES_AHEAD])
        for query in queries[_QUERIES_AHEAD:]:
            jobs.append(pool.submit([query]))
            yield from jobs.popleft().result()
        for job in jobs:
            yield from job.result()


def _work(location: str) -> Callable[[Query], Answer | ClaimscopeError]:
    return partial(_answer, Index(location))


def _answer(index: Index, query: Query) -> Answer | ClaimscopeError:
    try:
        return index.search(query)
    except (InputError, LookupError) as error:
        return str(error)
    except ClaimscopeError as error:
        # Subclasses with arguments of their own do not survive pickling.
        return ClaimscopeError(str(error))


def _raising(answer: Answer | ClaimscopeError) -> Answer:
    if isinstance(answer, ClaimscopeError):
        raise answer
    return answer
