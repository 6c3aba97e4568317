"""Telling a person what aligned in a pair, and what conflicts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stream_pefhc.recognition import relation_kernels as relations
from stream_pefhc.recognition.findings import CONFLICTS, REPEAT, REST, ROLES, TOO_SHORT, UNLIKE
from stream_pefhc.text.kinds import ASIDE, CONTENT, FILLER, GLYPH, NEGATOR, set_of
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.words import Words

_RELATIONS = {
    relations.SAME: "same",
    relations.ROUNDING: "rounded",
    relations.SPELLING: "spelling",
    relations.COMPOUND: "short for",
    relations.FAMILY: "same root",
    relations.SYNONYM: "synonym",
    relations.CONVERSE: "converse",
}
_MOST_LISTED = 8
_NAMED_IF_LOST = CONTENT & ~set_of(FILLER)
_NAMED_IF_PAIRED = CONTENT | set_of(NEGATOR)


class Alignment(NamedTuple):
    """One pair's rows of `pair_kernels.Examined`."""

    findings: int
    found: Array
    links: Array


@dataclass
class Explanation:
    """Words are as the texts wrote them, and those of the earlier text come first."""

    summary: str = ""
    """Set where the pair is settled without a look at its words."""
    conflicts: list[str] = field(default_factory=list)
    aligned: list[tuple[str, str, str]] = field(default_factory=list)
    """A word of each text, and how they are related."""
    only_a: list[str] = field(default_factory=list)
    only_b: list[str] = field(default_factory=list)

    def reasons(self) -> list[str]:
        same = [a for a, b, _ in self.aligned if a.casefold() == b.casefold()]
        reworded = [f"{a} = {b}" for a, b, _ in self.aligned if a.casefold() != b.casefold()]
        lists = {"aligned": reworded, "shared": same}
        lists |= {"the later text adds": self.only_b, "only in the earlier": self.only_a}
        reasons = [self.summary] * bool(self.summary) + self.conflicts
        for name, words in lists.items():
            if words:
                more = ", ..." * (len(words) > _MOST_LISTED)
                reasons.append(f"{name}: {', '.join(words[:_MOST_LISTED])}{more}")
        return reasons


class _Side:
    def __init__(self, words: Words, tokens: Array, links: Array) -> None:
        self.words = words
        self.kinds, self.marks = tokens["kind"].tolist(), tokens["marks"].tolist()
        self.partners = links["partner"].tolist()
        self.relations = links["relation"].tolist()

    def runs(self, places: list[int]) -> list[tuple[int, int]]:
        """Neighbouring characters of a script without spaces are read as one word."""
        runs: list[tuple[int, int]] = []
        for at in places:
            if runs and runs[-1][1] == at - 1 and self.kinds[at - 1] == self.kinds[at] == GLYPH:
                runs[-1] = runs[-1][0], at
            else:
                runs.append((at, at))
        return runs

    def unpaired(self) -> list[str]:
        places = [
            at
            for at, relation in enumerate(self.relations)
            if relation not in _RELATIONS
            and relation != relations.ECHO
            and _NAMED_IF_LOST >> self.kinds[at] & 1
            and not self.marks[at] & ASIDE
        ]
        return [self.words.phrase(*run) for run in self.runs(places)]

    def compound(self, partner: int) -> str:
        places = [at for at, other in enumerate(self.partners) if other == partner]
        return self.words.phrase(places[0], places[-1])


def _aligned(a: _Side, b: _Side) -> list[tuple[str, str, str]]:
    places = [
        at
        for at, relation in enumerate(a.relations)
        if relation in _RELATIONS
        and _NAMED_IF_PAIRED >> a.kinds[at] & 1
        and b.partners[a.partners[at]] == at
    ]
    aligned = []
    for first, last in a.runs(places):
        relation, partner = a.relations[first], a.partners[first]
        if relation == relations.COMPOUND:
            words = a.compound(partner), b.compound(first)
        elif first == last:
            words = a.words.phrase(first, first), b.words.phrase(partner, partner)
        else:
            words = (a.words.phrase(first, last),) * 2
        aligned.append((*words, _RELATIONS[relation]))
    return aligned


def _conflict(kind: int, places: list[int], shorter: _Side, longer: _Side, turned: bool) -> str:
    if kind == REST:
        return "conflict: these long texts differ past the part that is read"
    if kind == ROLES:
        one, other = (shorter.words.phrase(at, at) for at in places)
        return f"roles conflict: {one} and {other} change places"
    words = [
        side.words.phrase(at, at) if at >= 0 else ""
        for side, at in zip((shorter, longer), places, strict=True)
    ]
    first, second = words[::-1] if turned else words
    name = "word" if CONFLICTS[kind] == "exchange" else CONFLICTS[kind]
    if first and second:
        return f"{name} conflict: {first} vs {second}"
    return f"{name} conflict: only the {'earlier' if first else 'later'} has {first or second}"


def explain(
    alignment: Alignment, words: Sequence[Words], tokens: Sequence[Array], turned: bool
) -> Explanation:
    """`words` and `tokens` are each text's. `turned` says that the second is the shorter."""
    findings, found, links = alignment
    if findings & REPEAT:
        return Explanation("the same text, apart from prefixes, links and letter case")
    if findings & TOO_SHORT:
        return Explanation("a text says too little to match any but its repeat")
    a = _Side(words[0], tokens[0], links[: len(tokens[0])])
    b = _Side(words[1], tokens[1], links[len(tokens[0]) :])
    shorter, longer = (b, a) if turned else (a, b)
    kinds: dict[tuple[int, ...], int] = {}  # two words that conflict in several ways are named once
    for kind in range(len(CONFLICTS)):
        if findings >> kind & 1:
            kinds.setdefault((kind == ROLES, *found[kind].tolist()), kind)
    conflicts = [
        _conflict(kind, found[kind].tolist(), shorter, longer, turned) for kind in kinds.values()
    ]
    summary = "the texts have little in common" if findings & UNLIKE else ""
    return Explanation(summary, conflicts, _aligned(a, b), a.unpaired(), b.unpaired())
