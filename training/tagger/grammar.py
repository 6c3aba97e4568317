"""Invented headlines, from training/tagger/grammar.txt."""

import random
from collections import defaultdict
from pathlib import Path

import regex

from stream_pefhc.text.vectors import load_vectors
from training.vectors.word_sources import encoder_words, semcor_counts, wordnet_forms

HERE = Path(__file__).parent
_SLOT = regex.compile(r"<([\w-]+)(\?)?(?::(\w*))?>")
_UNCHANGED_PAST = {"cut", "hit", "hurt", "put", "quit", "set", "shut", "bid", "split", "spread"}


def training_lines(name: str) -> list[str]:
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith(";")]


class Grammar:
    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._rules = defaultdict(list)
        for line in training_lines("grammar.txt"):
            rule, choices = line.split(" = ")
            self._rules[rule] += [choice.strip() for choice in choices.split("|")]
        self._inflections = {(lemma, "ed"): lemma for lemma in _UNCHANGED_PAST}
        forms = wordnet_forms()
        for word in load_vectors().words:
            for reading in forms.get(word, []):
                if reading.pos == "v":
                    self._inflections.setdefault((reading.lemma, reading.ending), word)
        self._add_open_classes()

    def _add_open_classes(self) -> None:
        forms = wordnet_forms()
        for word in encoder_words()[300:]:
            readings = [r for r in forms.get(word, []) if r.lemma == word]
            uses = {r.pos: r.count + r.senses for r in readings}
            if _is_name(word):
                self._rules["name"].append(word.title())
            for rule, pos in {"verb": "v", "noun": "n", "adjective": "a"}.items():
                share = uses.get(pos, 0) / max(sum(uses.values()), 1)
                if share > (0.3 if pos == "v" else 0.6) and uses[pos] > 2 and len(word) > 2:
                    self._rules[rule].append(word)
        self._rules["Noun"] = [noun.title() for noun in self._rules["noun"]]
        names = self._rules["name"]
        names += [name[:4] + self._chance.choice(names)[-4:].lower() for name in names[::2]]

    def inflect(self, lemma: str, ending: str) -> str:
        """The commonest spelling, or the lemma where no such form has a vector."""
        return self._inflections.get((lemma, ending), lemma)

    def expand(self, text: str = "<headline>") -> str:
        return _SLOT.sub(self._fill, text)

    def _fill(self, slot: regex.Match) -> str:
        rule, optional, ending = slot.groups()
        if optional and self._chance.random() < 0.5:
            return ""
        text = self.expand(self._chance.choice(self._rules[rule]))
        if ending is None:
            return text
        verb, _, rest = text.partition(" ")
        return f"+{self.inflect(verb, ending)} {rest}"


def _is_name(word: str) -> bool:
    """WordNet knows it only as a name; or it is unknown there and looks like no inflection."""
    forms = wordnet_forms()
    if word in forms:
        return all(reading.pos == "p" for reading in forms[word]) and not word.endswith("an")
    return word not in semcor_counts() and not regex.search(r"(ed|ing|est|ly|s)$", word)
