"""Analysing the next batch on a second core, while this one is judged."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import TypeVar

import numpy as np

from stream_pefhc.cores import Twin
from stream_pefhc.errors import InputError
from stream_pefhc.records.items import Item, Record
from stream_pefhc.store.base import Page
from stream_pefhc.text.analysis import Analyser, Extras
from stream_pefhc.text.sentences import TOKEN, Array, Sentences

Batch = TypeVar("Batch")
Row = tuple[str, str | None, str | None]
"""A text, its publisher and its link, which are all that its analysis depends on."""

_BEFORE_FORKING = 4000
"""Rows. A smaller job would gain nothing, and by then the kernels are loaded for the twin too."""
_NO_TEXT: Row = ("", None, None)
"""What a delete is analysed as."""


class EarlyAnalyser(Analyser):
    """Gives what any analyser gives, but may have it ready."""

    _twin: Twin[list[Row], Sentences] | None = None
    _ready: tuple[dict[Row, int], Sentences] | None = None

    def analyse(
        self, texts: Sequence[str], sources: Extras = None, links: Extras = None
    ) -> Sentences:
        if self._ready:
            places, sentences = self._ready
            rows = zip(texts, sources or repeat(None), links or repeat(None), strict=False)
            found = np.fromiter(map(places.get, rows, repeat(-1)), np.int64, len(texts))
            if (found >= 0).all():
                return _some(sentences, found)
        return super().analyse(texts, sources, links)

    def items_ahead(self, batches: Iterable[list[Item]]) -> Iterator[list[Item]]:
        """The same batches. Each is given only once the next is read, so none may be slow to come.

        An InputError is still raised after the batches that came before it.
        """
        return self._ahead(batches, _rows_of_items)

    def pages_ahead(self, pages: Iterable[tuple[int, Page]]) -> Iterator[tuple[int, Page]]:
        """The same for pages of the log, each with its first entry's number."""
        return self._ahead(pages, _rows_of_page)

    def _ahead(
        self, batches: Iterable[Batch], rows_of: Callable[[Batch], list[Row]]
    ) -> Iterator[Batch]:
        batches, count = iter(batches), 0
        for batch in batches:
            yield batch
            if Twin.would_help() and (count := count + len(rows_of(batch))) >= _BEFORE_FORKING:
                yield from self._with_twin(batches, rows_of)

    def _with_twin(
        self, batches: Iterator[Batch], rows_of: Callable[[Batch], list[Row]]
    ) -> Iterator[Batch]:
        """A twin is kept for later, since one forked from a full window could double its memory."""
        if (batch := next(batches, None)) is None:
            return
        twin, self._twin = self._twin or Twin(self._analyse_rows), None
        twin.ask(rows := [*rows_of(batch), _NO_TEXT])
        failure = None
        while batch is not None:
            try:
                following = next(batches, None)
            except InputError as error:
                following, failure = None, error
            analysed = twin.answer()
            self._ready = analysed and (dict(zip(rows, range(len(rows)), strict=True)), analysed)
            if following is not None:
                twin.ask(rows := [*rows_of(following), _NO_TEXT])
            yield batch
            batch = following
        self._twin, self._ready = twin, None
        if failure:
            raise failure

    def _analyse_rows(self, rows: list[Row]) -> Sentences:
        texts, sources, links = zip(*rows, strict=True)
        return super().analyse(texts, sources, links)


def _rows_of_items(items: list[Item]) -> list[Row]:
    return [(item.text, item.source, item.link) for item in items if isinstance(item, Record)]


def _rows_of_page(page: tuple[int, Page]) -> list[Row]:
    return [(entry.text, entry.publisher, entry.link) for entry in page[1].entries if entry.text]


def _some(sentences: Sentences, rows: Array) -> Sentences:
    tokens, starts, keys = sentences
    sizes = starts[rows + 1] - starts[rows]
    new_starts = np.append(0, sizes.cumsum())
    taken = np.arange(new_starts[-1]) + (starts[rows] - new_starts[:-1]).repeat(sizes)
    # Numpy copies raw bytes far faster than it does records with fields.
    raw = tokens.view(f"V{TOKEN.itemsize}").take(taken)
    return Sentences(raw.view(TOKEN), new_starts, keys[rows])
