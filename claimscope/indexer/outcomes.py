"""What enriching a patent gives, here or in a worker."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
import numpy as np

from claimscope.analyzers.enrich import Enricher
from claimscope.analyzers.enriched import EnrichedPatent
from claimscope.indexer.pool import Pool
from claimscope.records import Patent

# An enriched patent, or why there is none.
Outcome = EnrichedPatent | str


def outcome_of(enricher: Enricher, patent: Patent) -> Outcome:
    try:
        return enricher.enrich(patent)
    except Exception as error:
        return f"could not be analysed ({type(error).__name__}: {error})"


def enriching_pool(make_enricher: Callable[[], Enricher], workers: int) -> Pool[Patent, Outcome]:
    """Outcomes travel as MessagePack: pickle takes milliseconds over a patent's small records."""
    decoder = msgspec.msgpack.Decoder(Outcome, dec_hook=_decode_vectors)
    return Pool(partial(_work, make_enricher), workers, decoder.decode)


def _work(make_enricher: Callable[[], Enricher]) -> Callable[[Patent], bytes]:
    enricher, encoder = make_enricher(), msgspec.msgpack.Encoder(enc_hook=_encode_numpy)
    return lambda patent: encoder.encode(outcome_of(enricher, patent))


def _encode_numpy(value: Any) -> object:
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else value.item()


def _decode_vectors(_: type, value: Any) -> object:
    shape, content = value
    return np.frombuffer(content, np.int8).reshape(shape)
