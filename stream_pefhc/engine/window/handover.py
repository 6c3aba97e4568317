"""A batch's analysis as bytes, which spares the other engines from repeating it."""

import functools
import inspect
from pathlib import Path

import numpy as np

from stream_pefhc.compiled import digest
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.fingerprint import language_fingerprint
from stream_pefhc.text.sentences import TOKEN, Sentences


@functools.cache
def _release() -> bytes:
    """Tokens are of no use to other code or data, as in the middle of a rolling upgrade."""
    return (digest(Path(inspect.getfile(Analyser))) + language_fingerprint()).encode()


def _stamp(analyser: Analyser) -> bytes:
    return _release() + analyser.aliases.fingerprint.to_bytes(8)


def pack(analysed: Sentences, analyser: Analyser) -> bytes:
    tokens, starts, keys = analysed
    head = _stamp(analyser) + len(keys).to_bytes(8)
    return b"".join([head, keys.data, starts.data, tokens.tobytes()])


def unpack(packed: bytes, analyser: Analyser) -> Sentences | None:
    """None if the analyser would not have given the same."""
    if not packed.startswith(stamp := _stamp(analyser)):
        return None
    at = len(stamp) + 8
    count = int.from_bytes(packed[at - 8 : at])
    keys = np.frombuffer(packed, np.uint64, count, at)
    starts = np.frombuffer(packed, np.int64, count + 1, at + keys.nbytes)
    return Sentences(
        np.frombuffer(packed, TOKEN, -1, at + keys.nbytes + starts.nbytes), starts, keys
    )
