"""A program: a Parquet file as standard input, pickled batches of rows as output.

The decoder aborts its process on some damaged files, which must not end a whole run.
"""

import pickle
import sys

# A row may hold a whole description.
ROWS_A_BATCH = 64


def main() -> None:
    from arro3.io import read_parquet

    for batch in read_parquet(sys.stdin.buffer, batch_size=ROWS_A_BATCH):
        names = batch.schema.names
        columns = [batch.column(name).to_pylist() for name in names]
        rows = [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]
        pickle.dump(rows, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
