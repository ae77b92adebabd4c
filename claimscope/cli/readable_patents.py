"""A user's patents for training or evaluation, where one bad record need not stop the run."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from claimscope.records import Patent


def readable_patents(paths: Sequence[str | Path]) -> Iterator[Patent]:
    from claimscope.indexer.readers import read

    for item in read(paths):
        if isinstance(item, Patent):
            yield item
        else:
            print(f"Skipped: {item}", file=sys.stderr)
