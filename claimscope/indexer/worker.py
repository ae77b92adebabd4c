"""An enrichment process: reads jobs on stdin and answers on stdout, until either pipe closes.

So it ends with its parent, however the parent dies.
"""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

import msgspec
import numpy as np

from claimscope.analyzers.enriched import EnrichedPatent
from claimscope.records import Patent

# An enriched patent, or why there is none.
Outcome = EnrichedPatent | str


def outcome_of(enrich: Callable[[Patent], EnrichedPatent], patent: Patent) -> Outcome:
    try:
        return enrich(patent)
    except Exception as error:
        return f"could not be analysed ({type(error).__name__}: {error})"


def send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _encode_numpy(value: Any) -> object:
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else value.item()


def _decode_vectors(_: type, value: Any) -> object:
    shape, content = value
    return np.frombuffer(content, np.int8).reshape(shape)


# Pickle takes milliseconds over a patent's thousand small records.
_encode = msgspec.msgpack.Encoder(enc_hook=_encode_numpy).encode
decode_outcome = msgspec.msgpack.Decoder(Outcome, dec_hook=_decode_vectors).decode


def serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's print must not reach the pipe.
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError), answers:
        enrich = pickle.load(sys.stdin.buffer)().enrich
        send(answers, "ready")
        while True:
            for patent in pickle.load(sys.stdin.buffer):
                send(answers, _encode(outcome_of(enrich, patent)))


if __name__ == "__main__":
    serve()
