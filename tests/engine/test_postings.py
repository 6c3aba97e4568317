from collections import defaultdict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.engine.candidates.postings import (
    bucket_of,
    first_from,
    no_postings,
    post,
    repacked,
)


def listed(postings, key):
    bucket = postings.table[bucket_of(postings.table, np.uint64(key))]
    return postings.pool[bucket["start"] : bucket["start"] + bucket["size"]].tolist()


@given(
    st.lists(st.sampled_from([0, 1, 2, 64, 2**32, 2**63, 2**64 - 1]), max_size=300),
    st.integers(0, 300),
)
def test_the_index_holds_what_a_dictionary_would(keys, dropped):
    postings, expected = no_postings(), defaultdict(list)
    for slot, key in enumerate(keys):
        assert post(postings, np.uint64(key), slot) and post(postings, np.uint64(key), slot)
        expected[key].append(slot)
    assert {key: listed(postings, key) for key in expected} == expected
    packed = repacked(postings, dropped)
    for key, slots in expected.items():
        assert listed(packed, key) == [slot - dropped for slot in slots if slot >= dropped]


@given(st.sets(st.integers(0, 200)), st.integers(-1, 201))
def test_first_from_is_a_binary_search(slots, wanted):
    pool = np.array([999, *sorted(slots), -5], np.int32)
    assert first_from(pool, 1, len(pool) - 1, wanted) == 1 + np.searchsorted(pool[1:-1], wanted)
