"""A tiny job that calls every kernel, and so shows the types for which each must be compiled."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from stream_pefhc.api import Deduplicator, compare
from stream_pefhc.compiled import plain
from stream_pefhc.compiled.kernels import Kernel
from stream_pefhc.engine.candidates.postings import no_postings, repacked
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.recognition import screen
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.records.items import Record
from stream_pefhc.settings import Settings
from stream_pefhc.text.analysis import Analyser

_TEXTS = (
    "Mill buys rival bakery for $3 million",
    "Mill acquires rival bakery for $3 million",
    "Mill buys rival bakery for $4 million",
    "Mill buys rival bakery for $3 million",
    "Harbour firm buys old ferry",
    "Harbour firm sells old ferry",
)


def rehearse() -> None:
    compare(_TEXTS[0], _TEXTS[1], fast=True)
    with Deduplicator(fast=True, senses="lesk") as window:
        first, *_ = window.add_many(_TEXTS)
        window.ask(_TEXTS[1])
        window.stories()
        window.forget(first.id)
    engine = open_engine(Settings(fast=True))
    engine.process([Record(str(at), text) for at, text in enumerate(_TEXTS)])
    engine.upkeep(final=True)
    engine.tree()
    repacked(no_postings())
    screen.evidence(Pairs.of(Analyser(), _TEXTS[:1], _TEXTS[1:2]))


@contextmanager
def intercepting(call: Callable[[Kernel, tuple[Any, ...]], Any]) -> Iterator[None]:
    """Every call of a kernel from Python, on any thread, goes to `call` instead."""
    usual = Kernel.__call__
    Kernel.__call__ = lambda self, *arguments: call(self, arguments)  # type: ignore[method-assign]
    try:
        yield
    finally:
        Kernel.__call__ = usual  # type: ignore[method-assign]


def first_calls() -> list[tuple[Kernel, tuple[Any, ...]]]:
    """Each kernel that the rehearsal calls, with its arguments."""
    calls: dict[Kernel, tuple[Any, ...]] = {}

    def note(kernel: Kernel, arguments: tuple[Any, ...]) -> Any:
        calls.setdefault(kernel, arguments)
        try:
            return plain.run(kernel, arguments, math.inf)
        except plain.GaveUpError:
            return kernel.compiled(*arguments)

    with intercepting(note):
        rehearse()
    return list(calls.items())
