"""A sentence's keys in the index: its whole text, its stems, and its verbs with its nouns."""

from typing import Any, NamedTuple

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.engine.candidates.postings import (
    KEYS_USED,
    Postings,
    bucket_of,
    first_from,
    post,
    prefetch_lists,
)
from stream_pefhc.engine.window.columns import matchable
from stream_pefhc.text.counting import EVERY_TEXT, ending_key
from stream_pefhc.text.sentences import NAME, NOUN, VERB, Array, Sentences

MAX_KEYS = 64
_MAX_VERBS = 3
_MAX_STEPS = 4096
_FRESH = 16
"""A repeat's words are indexed again once the last copy is this fraction of the window old."""

_WHOLE_TEXT = np.uint64(1 << 63)
_IN_SCOPE = np.uint64(1 << 60)
"""Every sentence that has a scope has this key."""


class Keying(NamedTuple):
    """How sentences become keys.

    Verbs merge only under a common ancestor, so a merged cluster lies within one of WordNet's
    trees. Keying by the tree lets the hierarchy change without touching the index.
    """

    tree: Array
    """By synset: its root."""
    concept: Array
    words: bool
    clusters: bool
    span: float
    size: int


@inner
def scoped_bucket(postings: Postings, facts: Array, slot: int, key: np.uint64) -> Any:
    """The key's bucket in the slot's scope. Each scope has keys of its own in the one index."""
    return postings.table[bucket_of(postings.table, key ^ facts[slot]["scope"])]


@inner
def window_size(postings: Postings, facts: Array, slot: int) -> int:
    """How many entries of the slot's scope were in the window when it arrived."""
    reach = int(facts[slot]["reach"])
    if not facts[slot]["scope"]:
        return reach
    bucket = scoped_bucket(postings, facts, slot, _IN_SCOPE)
    stop = first_from(postings.pool, bucket["start"], bucket["start"] + bucket["size"], slot)
    return stop - first_from(postings.pool, bucket["start"], stop, slot - reach)


@inner
def _add(keys: Array, count: int, key: int) -> int:
    for at in range(count):
        if keys[at] == np.uint64(key):
            return count
    if count == len(keys):
        return count
    keys[count] = key
    return count + 1


@inner
def word_keys(sentences: Sentences, slot: int, keys: Array) -> int:
    count = 0
    for at in range(sentences.starts[slot], sentences.starts[slot + 1]):
        if sentences.tokens[at]["stem"]:
            count = _add(keys, count, int(np.int64(sentences.tokens[at]["stem"])))
    return count


@inner
def _noun_keys(tokens: Array, keying: Keying, tree: int, keys: Array, count: int) -> int:
    """Names outside WordNet are left to the word route, where there is one."""
    for at in range(len(tokens)):
        token = tokens[at]
        if token["tag"] == NOUN or token["tag"] == NAME:
            if token["sense"] >= 0:
                count = _add(keys, count, (tree + 2) << 32 | keying.concept[token["sense"]])
            elif not keying.words:
                count = _add(keys, count, (tree + 2) << 32 | token["stem"])
    return count


@inner
def cluster_keys(sentences: Sentences, slot: int, keying: Keying, keys: Array) -> int:
    tokens = sentences.tokens[sentences.starts[slot] : sentences.starts[slot + 1]]
    count = verbs = 0
    for at in range(len(tokens)):
        if tokens[at]["tag"] == VERB and tokens[at]["sense"] >= 0 and verbs < _MAX_VERBS:
            count = _noun_keys(tokens, keying, keying.tree[tokens[at]["sense"]], keys, count)
            verbs += 1
    return count if verbs else _noun_keys(tokens, keying, -1, keys, count)


@inner
def latest_repeat(postings: Postings, facts: Array, key: np.uint64, slot: int, span: float) -> int:
    """The latest sentence with this whole text that `slot` may match, or -1."""
    bucket = scoped_bucket(postings, facts, slot, key | _WHOLE_TEXT)
    start = bucket["start"]
    stop = first_from(postings.pool, start, start + bucket["size"], slot)
    for at in range(stop - 1, max(start, stop - _MAX_STEPS) - 1, -1):
        if matchable(facts, slot, postings.pool[at], span):
            return int(postings.pool[at])
    return -1


@inner
def _stand_in(postings: Postings, facts: Array, key: np.uint64, slot: int, keying: Keying) -> int:
    """A recent repeat whose words are in the index, so that retweets do not crowd it; or -1."""
    repeat = latest_repeat(postings, facts, key, slot, keying.span)
    if repeat < 0 or facts[repeat]["indexed"] > repeat:
        return -1
    indexed: int = repeat - facts[repeat]["indexed"]
    recent = (slot - indexed) * _FRESH <= keying.size
    return indexed if recent and matchable(facts, slot, indexed, keying.span / _FRESH) else -1


@inner
def insert(
    postings: Postings,
    sentences: Sentences,
    facts: Array,
    keying: Keying,
    start: int,
    stop: int,
    keys: Array,
) -> int:
    """Give the slot at which the index ran out of room, or `stop`."""
    for slot in range(start, stop):
        if not facts[slot]["life"]:
            continue
        if 4 * (postings.used[KEYS_USED] + len(keys)) > 3 * len(postings.table):
            return slot
        stand_in = _stand_in(postings, facts, sentences.keys[slot], slot, keying)
        count = 0
        if stand_in >= 0:
            facts[slot]["indexed"], facts[stand_in]["repeated"] = slot - stand_in, True
        else:
            if keying.words:
                count = word_keys(sentences, slot, keys[:MAX_KEYS])
                keys[count], keys[count + 1] = EVERY_TEXT, ending_key(sentences, slot)
                count += 2 if keys[count + 1] else 1
            if keying.clusters:
                count += cluster_keys(sentences, slot, keying, keys[count : count + MAX_KEYS])
        scope = facts[slot]["scope"]
        keys[count], keys[count + 1] = sentences.keys[slot] | _WHOLE_TEXT, _IN_SCOPE
        prefetch_lists(postings, keys[:count], scope)
        for key in keys[: count + (2 if scope else 1)]:
            if not post(postings, key ^ scope, slot):
                return slot
    return stop
