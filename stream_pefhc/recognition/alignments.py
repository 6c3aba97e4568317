"""The alignments of recent matches, kept so that giving their reasons does not align them again."""

from collections.abc import Sequence

import numpy as np
import xxhash

from stream_pefhc.recognition.explanation import Alignment, Explanation, explain
from stream_pefhc.recognition.findings import REPEAT
from stream_pefhc.recognition.measuring import examined
from stream_pefhc.recognition.pair_kernels import Examined
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array

_MOST_KEPT = 4096


def _tokens(pairs: Pairs, at: int) -> list[Array]:
    tokens, starts, _ = pairs.sentences
    return [tokens[starts[row] : starts[row + 1]] for row in (pairs.first[at], pairs.second[at])]


def _name(pairs: Pairs, at: int) -> int:
    """An alignment depends on the two sentences' tokens and keys alone."""
    keys = pairs.sentences.keys[[pairs.first[at], pairs.second[at]]]
    return xxhash.xxh3_128_intdigest(b"|".join(a.tobytes() for a in (keys, *_tokens(pairs, at))))


def _row(out: Examined, at: int) -> Alignment:
    links = out.links[out.starts[at] : out.starts[at + 1]]
    return Alignment(int(out.findings[at]), out.found[at].copy(), links.copy())


class Alignments:
    def __init__(self) -> None:
        self._kept: dict[int, Alignment] = {}
        self._wanted = False

    def keep(self, pairs: Pairs, out: Examined, matched: Array) -> None:
        """Nothing is kept until reasons have once been asked for, since many runs want none."""
        if self._wanted:
            if len(self._kept) > _MOST_KEPT:
                self._kept.clear()
            whole = out.sizes.sum(axis=1) == np.diff(out.starts)
            for at in np.flatnonzero(matched & whole & (out.findings & REPEAT == 0)).tolist():
                self._kept[_name(pairs, at)] = _row(out, at)

    def explain(
        self, analyser: Analyser, texts_a: Sequence[str], texts_b: Sequence[str]
    ) -> list[Explanation]:
        """Pairs that were not matched here lately, such as those of a replay, are aligned now."""
        self._wanted = True
        texts, count = [*texts_a, *texts_b], len(texts_a)
        sentences, words = analyser.analyse_with_words(texts)
        pairs = Pairs(texts, sentences, np.arange(count), np.arange(count, 2 * count))
        kept = [self._kept.get(_name(pairs, at)) for at in range(count)]
        missing = np.array([at for at in range(count) if kept[at] is None], np.int64)
        out, fresh = examined(pairs.some(missing), REPEAT), iter(range(len(missing)))
        sizes = list(zip(np.diff(sentences.starts).tolist(), sentences.keys.tolist(), strict=True))
        return [
            explain(
                kept[at] or _row(out, next(fresh)),
                (words[at], words[count + at]),
                _tokens(pairs, at),
                sizes[at] > sizes[count + at],
            )
            for at in range(count)
        ]
