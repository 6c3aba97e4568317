"""Kernels: functions that run as they are in a small job, and as machine code in a large one."""

from stream_pefhc.compiled.filing import digest
from stream_pefhc.compiled.kernels import at_full_speed, expect, inner, kernel, lanes, prefetch

__all__ = ["at_full_speed", "digest", "expect", "inner", "kernel", "lanes", "prefetch"]
