"""A kernel's plain code gives what its machine code does.

If a new kernel fails here, look for an int64 that overflows: only a uint64 wraps round in both.
"""

import copy
import gc
import math
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from stream_pefhc import Deduplicator
from stream_pefhc.compiled import inner, lanes, plain
from stream_pefhc.compiled.ahead import get_ready, with_callees
from stream_pefhc.compiled.kernels import Kernel
from stream_pefhc.compiled.rehearsal import first_calls, intercepting, rehearse

PAIRS = Path(__file__).parent.parent / "recognition" / "minimal_pairs.txt"
SIGN = re.compile(" [!=<>] ")


def assert_same(one, other, place):
    if isinstance(one, tuple):
        for at, parts in enumerate(zip(one, other, strict=True)):
            assert_same(*parts, f"{place}[{at}]")
    elif isinstance(one, np.ndarray) and one.dtype.names:
        for name in one.dtype.names:
            assert_same(one[name], other[name], f"{place}.{name}")
    elif not np.array_equal(one, other):
        # Machine code multiplies out a whole power, which can move a float64's last digit.
        slack = 1e-13 * (np.asarray(one).dtype == np.float64)
        np.testing.assert_allclose(one, other, rtol=slack, err_msg=place)


def writable(value):
    if isinstance(value, tuple):
        for part in value:
            yield from writable(part)
    elif isinstance(value, np.ndarray) and value.flags.writeable:
        yield value


def both_ways(kernel, arguments):
    """Both run on the arrays themselves, since some are views of others."""
    arrays = tuple(writable(arguments))
    before = copy.deepcopy(arrays)
    result = plain.run(kernel, arguments, math.inf)
    after = copy.deepcopy(arrays)
    for array, old in zip(arrays, before, strict=True):
        array[...] = old
    expected = kernel.compiled(*arguments)
    assert_same((result, after), (expected, arrays), kernel.__name__)
    return expected


def test_each_kernel_writes_and_returns_the_same_either_way():
    get_ready()
    lines = [
        line for line in PAIRS.read_text().splitlines() if SIGN.search(line) and line[0] != "#"
    ]
    texts = [text for line in lines[:: len(lines) // 60] for text in SIGN.split(line)]
    with intercepting(both_ways):
        rehearse()
        results = Deduplicator(fast=True).add_many(texts)
    assert {result.status for result in results} == {"new", "duplicate"}


def test_the_rehearsal_reaches_every_kernel():
    """So that none is left to compile in the middle of a stream."""
    reached = set()
    for kernel, _ in first_calls():
        with_callees(kernel, reached)
    known = [each for each in gc.get_objects() if type(each) is Kernel and each not in reached]
    assert [each.__name__ for each in known if each.__module__.startswith("stream_pefhc")] == []


@inner
def _calculate(small, wide, narrow, whole, real):
    whole[0], whole[1] = small[0] * small[1], small[0] << 20
    whole[2] = (wide[0] * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)
    whole[3], whole[4] = np.int64(wide[0]) >> 8, wide[0] + wide[0]
    whole[5] = (small[0] > 3) + (small[1] > 3)
    real[0], real[1], real[2] = narrow[0] * narrow[1], narrow[0] * 0.1, narrow[0] * small[0]
    real[3], real[4] = narrow[0] * 3, max(narrow[0], 0) * narrow[1]
    real[5], real[6] = np.exp(narrow[0]), np.log(abs(narrow[1]))
    real[7], real[8] = -small[0] / 19, small[0] - small[1]
    real[9], real[10] = narrow[0] ** 2, narrow[0] ** 3
    small[0] += 200
    factor = narrow[1]
    for at in lanes(2):
        narrow[at] += narrow[at] * factor


@given(
    st.tuples(st.integers(0, 255), st.integers(0, 255)),
    st.integers(0, 2**64 - 1),
    st.tuples(*[st.floats(-100, 100, width=32)] * 2),
)
@example((255, 255), 2**64 - 1, (100.0, 0.0))
def test_overflow_and_float32_are_as_in_machine_code(small, wide, narrow):
    given = np.array(small, np.uint8), np.array([wide], np.uint64), np.array(narrow, np.float32)
    both_ways(_calculate, (*given, np.zeros(6, np.int64), np.zeros(11)))


@inner
def _share(counts, total):
    counts[0] += 1
    return counts[0] / total


def test_dividing_by_zero_is_undone_and_left_to_machine_code(monkeypatch):
    counts = np.zeros(1, np.int64)
    with pytest.raises(plain.GaveUpError):
        plain.run(_share, (counts, 0), math.inf)
    assert counts[0] == 0
    get_ready()
    monkeypatch.setattr("stream_pefhc.compiled.ahead.compile_once", lambda: None)
    assert (_share(counts, 0), counts[0]) == (math.inf, 1)


@inner
def _count_up(rows):
    for turn in range(10**9):
        rows[turn % 2].count += 1


def test_a_call_that_takes_too_long_leaves_nothing_behind():
    rows = np.array([(1,), (2,)], [("count", np.int64)])
    with pytest.raises(plain.GaveUpError):
        plain.run(_count_up, (rows,), 0.01)
    assert rows["count"].tolist() == [1, 2]
