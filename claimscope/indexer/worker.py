"""A pool's process: reads jobs on stdin and answers on stdout, until either pipe closes.

So it ends with its parent, however the parent dies.
"""

import gc
import os
import pickle
import sys
from contextlib import suppress
from typing import IO

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's print must not reach the pipe.
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError), answers:
        work = pickle.load(sys.stdin.buffer)()
        send(answers, "ready")
        while True:
            for item in pickle.load(sys.stdin.buffer):
                send(answers, work(item))


if __name__ == "__main__":
    serve()
