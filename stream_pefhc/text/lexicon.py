"""WordNet 3.0 as arrays. A *row* is a lower-case surface form, and a *synset* is a sense."""

import functools
import io
import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from stream_pefhc.text.lexicon_kernels import Ragged, Taxonomy, common_ancestor, jiang_conrath
from stream_pefhc.text.sentences import Array

PATH = Path(__file__).parent.parent / "data" / "lexicon.npz"


class Lexicon:
    """Each array is unpacked when first used, so a run pays only for what it reads.

    A part of speech is AS_NOUN, AS_VERB, AS_ADJECTIVE or AS_ADVERB. Phrases have spaces
    ("step down") and no regular inflections.
    """

    def __init__(self, packed: bytes) -> None:
        self._arrays: dict[str, Array] = np.load(io.BytesIO(packed))
        self._slots: Sequence[int] = self._arrays["slots"].data
        text = self._arrays["words"]
        self._text: bytes = text.tobytes()
        self._breaks = np.append(-1, np.flatnonzero(text == ord("\n"))).data
        self.row_count = len(self._breaks) - 1
        self.part = self._arrays["part"]
        self.synset_count = len(self.part)

    def entry(self, word: str) -> int:
        """The row of a lower-case form, or -1."""
        if not word.isascii():
            return -1
        key = word.encode()
        slots, breaks = self._slots, self._breaks
        slot = zlib.crc32(key)
        while (row := slots[slot % len(slots)]) >= 0:
            if self._text[breaks[row] + 1 : breaks[row + 1]] == key:
                break
            slot += 1
        return row

    def word(self, row: int) -> str:
        return self._text[self._breaks[row] + 1 : self._breaks[row + 1]].decode()

    def senses(self, word: str, pos: int) -> list[int]:
        """The synsets of the form's lemma, the most frequent first."""
        if (row := self.entry(word)) < 0:
            return []
        return [synset for synset in self.synsets.at(row).tolist() if self.part[synset] == pos]

    def label(self, synset: int) -> str:
        """NLTK's name for it, such as "buy.v.01"."""
        return self._labels[synset]

    def synset(self, label: str) -> int:
        return self._labels.index(label)

    def jiang_conrath(self, a: int, b: int) -> float:
        return jiang_conrath(self.taxonomy, int(a), int(b))

    def ancestors(self, synset: int) -> list[int]:
        """Every hypernym up to the roots, and the synset itself."""
        found: list[int] = Ragged(*self.taxonomy[:2]).at(synset).tolist()
        return found

    def common_ancestor(self, a: int, b: int) -> int:
        """The lowest one, or -1: verbs have many roots."""
        return common_ancestor(self.taxonomy, int(a), int(b))

    @cached_property
    def lemma(self) -> Array:
        """int32 [row, part of speech]: the row of the form's most frequent lemma, or -1."""
        rows: Array = np.maximum(self._arrays["lemma"] + self._rows()[:, None], -1)
        return rows

    @cached_property
    def first_sense(self) -> Array:
        """int32 [row, part of speech]: that lemma's most frequent synset, or -1."""
        starts, synsets = self.synsets
        cells = np.repeat(4 * self._rows(), np.diff(starts)) + self.part[synsets]
        leading = np.flatnonzero(np.diff(cells, prepend=np.int32(-1)))
        first = np.full(4 * self.row_count, -1, np.int32)
        first[cells[leading]] = synsets[leading]
        return first.reshape(-1, 4)

    @cached_property
    def counts(self) -> Array:
        """uint16 [row, part of speech]: how often SemCor has that lemma."""
        return self._arrays["counts"]

    @cached_property
    def proper(self) -> Array:
        """bool by row: WordNet spells every sense with a capital."""
        return self._arrays["proper"]

    @cached_property
    def base(self) -> Array:
        """int32 by row: the lemma's row in the form's most frequent part of speech."""
        rows: Array = self._arrays["base"] + self._rows()
        return rows

    @cached_property
    def family(self) -> Array:
        """int32 by row: one row that stands for all derived words (acquire, acquisitions)."""
        rows: Array = self._arrays["family"] + self._rows()
        return rows

    @cached_property
    def synsets(self) -> Ragged:
        """By row: its senses, by part of speech and then by frequency."""
        return self._ragged("synsets")

    @cached_property
    def antonyms(self) -> Ragged:
        """By row: the rows of the lemmas that are its direct antonyms."""
        return self._ragged("antonyms")

    @cached_property
    def head(self) -> Array:
        """int32 by synset: the adjective that a satellite is similar to; else itself."""
        return self._arrays["head"]

    @cached_property
    def opposites(self) -> Ragged:
        """By synset: `a` opposes `b`, maybe indirectly, if `a`'s list holds `head[b]`."""
        return self._ragged("opposites")

    @cached_property
    def hypernyms(self) -> Ragged:
        """By synset: its direct parents."""
        return self._ragged("hypernyms")

    @cached_property
    def glosses(self) -> Ragged:
        """By verb synset: the `base` rows of the content words of its definition and examples."""
        return self._ragged("glosses")

    @cached_property
    def concept(self) -> Array:
        """int32 by synset: the ancestor, within Jiang-Conrath 0.2, of a noun and its relatives.

        Named things, very general nouns and other parts of speech stand for themselves.
        """
        return self._arrays["concept"]

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy(*self._ragged("ancestors"), self._arrays["information"], self.part)

    @cached_property
    def _labels(self) -> list[str]:
        return self._arrays["labels"].tobytes().decode().splitlines()

    def _rows(self) -> Array:
        return np.arange(self.row_count, dtype=np.int32)

    def _ragged(self, name: str) -> Ragged:
        lengths = self._arrays[f"{name}_lengths"]
        starts = np.zeros(len(lengths) + 1, np.int32)
        np.cumsum(lengths, dtype=np.int32, out=starts[1:])
        return Ragged(starts, self._arrays[name])


@functools.cache
def load_lexicon() -> Lexicon:
    return Lexicon(PATH.read_bytes())
