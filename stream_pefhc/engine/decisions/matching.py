"""Scoring a sentence's candidates, and finding the shown record that has told it already."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from stream_pefhc.engine.candidates.routes import NAMES
from stream_pefhc.engine.replica import Replica
from stream_pefhc.recognition.scoring import Scorer, Scores
from stream_pefhc.store.base import Match
from stream_pefhc.text.sentences import Array

_MOST_SHOWN = 4
"""How many shown records a sentence is held against."""
_MOST_REVIEWED = 2
"""How many of those may get the scorer's slow, closer look."""


class Scored(NamedTuple):
    """An earlier sentence, with the `Scores` of its pair with a later one."""

    number: int
    route: str
    covered: float
    covering: float
    findings: int

    @property
    def paraphrase(self) -> float:
        return min(self.covered, self.covering)

    def match(self) -> Match:
        return self.number, round(self.paraphrase, 4), self.route


class Offers(NamedTuple):
    """What came of scoring one sentence's candidates."""

    likely: list[Scored]
    """Those that may cover it, the likeliest first."""
    unlikely: Array
    """The numbers of the others."""
    updated: Sequence[int] = ()
    """The earlier sentences of its story whose facts it changes or sharpens."""


NO_OFFERS = Offers([], np.empty(0, np.int64))


class Case(NamedTuple):
    """A sentence's offers, with each likely candidate's shown record."""

    offers: Offers
    groups: Sequence[int | None]
    """None where the shown record has left the window."""


class Matcher:
    """Works in entry numbers, which are the same for every engine on a store."""

    def __init__(self, replica: Replica, scorer: Scorer) -> None:
        self._pairs, self._window, self._scorer = replica.pairs, replica.window, scorer
        self._least = min(scorer.doubt[0], scorer.threshold)

    def offers(self, candidates: Array) -> dict[int, Offers]:
        """From rows of later slot, earlier slot and route. Most sentences have no entry."""
        if not len(candidates):
            return {}
        candidates = candidates[np.argsort(candidates[:, 0], kind="stable")]
        scores = self._scorer.score(self._pairs(candidates[:, 1], candidates[:, 0]), screen=True)
        later, earlier = (candidates[:, column] + self._window.base for column in (0, 1))
        likely = scores.covered >= self._least
        kept = np.flatnonzero(likely)
        if not len(kept):
            return {}
        kept = kept[np.lexsort((earlier[kept], -scores.covered[kept], later[kept]))]
        numbers, unlikely = np.unique(later[kept]), earlier[~likely]
        bounds = (
            np.searchsorted(later[~likely], numbers, end).tolist() for end in ("left", "right")
        )
        offers = {
            number: Offers([], unlikely[start:stop])
            for number, start, stop in zip(numbers.tolist(), *bounds, strict=True)
        }
        columns = (column[kept].tolist() for column in (later, earlier, candidates[:, 2], *scores))
        for number, other, route, covered, covering, findings in zip(*columns, strict=True):
            offers[number].likely.append(Scored(other, NAMES[route], covered, covering, findings))
        return offers

    def paraphrases(self, scored: Sequence[Scored]) -> list[Match]:
        """The best first."""
        found = [each.match() for each in scored if each.paraphrase >= self._scorer.threshold]
        return sorted(found, key=lambda match: (-match[1], match[0]))

    def told(self, offers: Offers) -> bool:
        """Whether an earlier sentence, shown or hidden, surely says all that this one does."""
        return offers.likely[0].covered >= max(self._scorer.threshold, self._scorer.doubt[1])

    def covers(self, cases: Mapping[int, Case]) -> dict[int, Scored]:
        """For each sentence that has one, the shown record that covers it best.

        The sentences get their closer looks together, so that those can run side by side. The
        scores that come of them replace the first ones in the offers.
        """
        low, sure = self._scorer.doubt
        ranked = self._shown(cases)
        found: dict[int, Scored] = {}
        for rank in itertools.count():
            turn = {n: shown[rank] for n, shown in ranked.items() if rank < len(shown)}
            if not turn:
                break
            doubted = {n: each for n, each in turn.items() if low <= each.covered < sure}
            if rank >= _MOST_REVIEWED:
                turn = {n: each for n, each in turn.items() if n not in doubted}
            elif doubted:
                for n, reviewed in self._review(doubted).items():
                    likely = cases[n].offers.likely
                    likely[:] = [reviewed if other == turn[n] else other for other in likely]
                    turn[n] = reviewed
            found |= {n: each for n, each in turn.items() if each.covered >= self._scorer.threshold}
            ranked = {n: ranked[n] for n in turn if n not in found}
        return found

    def _shown(self, cases: Mapping[int, Case]) -> dict[int, list[Scored]]:
        """For each sentence, the shown records that may cover it, the likeliest first.

        A hidden candidate only points the way: the reader never saw it, so its shown record must
        cover the sentence too. That is why groups cannot drift from one wording to the next.
        """
        sure, shown = max(self._scorer.threshold, self._scorer.doubt[1]), {}
        pointed: list[tuple[int, int, str]] = []
        for number, (offers, groups) in cases.items():
            own = shown[number] = {e.number: e for e in offers.likely if e.number in groups}
            if not any(each.covered >= sure for each in own.values()):
                pointers = {
                    group: each
                    for each, group in zip(offers.likely[::-1], groups[::-1], strict=True)
                    if group is not None and group not in own and group not in offers.unlikely
                }
                best = sorted(pointers, key=lambda group: -pointers[group].covered)[:_MOST_SHOWN]
                pointed += [(number, group, pointers[group].route) for group in best]
        if pointed:
            later, earlier = np.array([row[:2] for row in pointed]).T - self._window.base
            scores = self._scorer.score(self._pairs(earlier, later), screen=True)
            columns = (column.tolist() for column in scores)
            for (number, group, route), *values in zip(pointed, *columns, strict=True):
                shown[number][group] = Scored(group, route, *values)
        return {
            number: sorted(own.values(), key=lambda each: (-each.covered, each.number))
            for number, own in shown.items()
        }

    def _review(self, doubted: Mapping[int, Scored]) -> dict[int, Scored]:
        earlier, _, *scores = map(np.array, zip(*doubted.values(), strict=True))
        base = self._window.base
        pairs = self._pairs(earlier - base, np.array(list(doubted)) - base)
        reviewed = self._scorer.review(pairs, Scores(*scores))
        rows = zip(doubted, reviewed.covered.tolist(), reviewed.covering.tolist(), strict=True)
        return {n: doubted[n]._replace(covered=a, covering=b) for n, a, b in rows}
