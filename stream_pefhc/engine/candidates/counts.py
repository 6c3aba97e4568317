"""How many texts in the window, and in one scope, had a key when a sentence arrived."""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.engine.candidates.keys import latest_repeat, scoped_bucket
from stream_pefhc.engine.candidates.postings import first_from
from stream_pefhc.engine.candidates.routes import Corpus
from stream_pefhc.text.sentences import Array

_FEW = 16


@inner
def _distinct(corpus: Corpus, slots: Array, slot: int) -> int:
    """How many different texts among these were still in the window when `slot` arrived."""
    postings, sentences, facts, keying = corpus
    count = 0
    for at in range(len(slots)):
        earlier, key = slots[at], sentences.keys[slots[at]]
        for later in slots[at + 1 :]:
            if sentences.keys[later] == key:
                break
        else:
            alive = slot - earlier <= min(facts[slot]["reach"], facts[earlier]["life"])
            if not alive and facts[earlier]["repeated"]:
                alive = latest_repeat(postings, facts, key, slot, keying.span) >= 0
            count += alive
    return count


@inner
def count_keys(corpus: Corpus, keys: Array, as_of: Array, counts: Array) -> None:
    """The counts, rounded down to two binary digits.

    After a restart the index lacks deleted texts, and may hold another copy of a repeated one. So
    small counts look at each text, and large ones are rounded to hide a difference of a few.
    """
    pool = corpus.postings.pool
    for at in range(len(keys)):
        slot, count = as_of[at], 0
        if keys[at]:
            bucket = scoped_bucket(corpus.postings, corpus.facts, slot, keys[at])
            reach = corpus.facts[slot]["reach"]
            stop = first_from(pool, bucket["start"], bucket["start"] + bucket["size"], slot)
            start = first_from(pool, bucket["start"], stop, slot - reach)
            count = stop - start
            if count <= _FEW:
                count = _distinct(corpus, pool[max(bucket["start"], start - 2) : stop], slot)
        shift = 0
        while count >> shift > 3:
            shift += 1
        counts[at] = np.float32(count >> shift << shift)
