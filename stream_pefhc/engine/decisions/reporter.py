"""Decisions as events."""

from collections.abc import Mapping, Sequence
from typing import cast

from stream_pefhc.engine.decisions.groups import describe_groups
from stream_pefhc.engine.events import Group, Pair, Route, Verdict
from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.window.columns import FOREVER
from stream_pefhc.recognition.scoring import Scorer
from stream_pefhc.records.items import Record
from stream_pefhc.store.base import Decision, Link, Outbox, Store
from stream_pefhc.text.analysis import Analyser


def verdict(record: Record, decision: Decision) -> Verdict:
    return {
        "id": record.id,
        "text": record.text,
        "status": "new" if decision.group is None else "duplicate",
        "group": record.id if decision.group_id is None else decision.group_id,
        "duplicate_of": decision.duplicate_of,
        "score": decision.score,
        "story": record.id if decision.story is None else decision.story,
        "updates": decision.updates_id,
        "relation": None if decision.group is None else "covered" if decision.covered else "same",
    }


class Reporter:
    def __init__(
        self,
        store: Store,
        replica: Replica,
        analyser: Analyser,
        scorer: Scorer,
        reasons: bool,
    ) -> None:
        self._store, self._replica, self._gives_reasons = store, replica, reasons
        self._analyser, self._scorer = analyser, scorer

    def pairs(self, judged: Sequence[tuple[Record, Decision]]) -> list[Pair]:
        """A match whose text has been deleted since is left out."""
        window = self._replica.window
        pairs = [
            Pair(
                id=record.id,
                text=record.text,
                match_id=window.ids[number - window.base],
                match_text=text,
                score=score,
                group=record.id if decision.group_id is None else decision.group_id,
                route=cast(Route, route),
                reasons=[],
            )
            for record, decision in judged
            for number, score, route in decision.matches
            if number >= window.base and (text := window.texts[number - window.base]) is not None
        ]
        if self._gives_reasons:
            self.explain(pairs)
        return pairs

    def explain(self, pairs: Sequence[Pair]) -> None:
        if pairs:
            texts = [pair["match_text"] for pair in pairs], [pair["text"] for pair in pairs]
            explained = self._scorer.explain(self._analyser, *texts)
            for pair, explanation in zip(pairs, explained, strict=True):
                pair["reasons"] = explanation.reasons()

    def late_pairs(self, links: Sequence[Link]) -> list[Pair]:
        window = self._replica.window
        decisions = self._store.decisions([link[0] for link in links])
        return self.pairs(
            [
                (
                    Record(window.ids[later - window.base], text),
                    decisions[later]._replace(matches=((earlier, score, "regroup"),)),
                )
                for later, earlier, score in links
                if later in decisions and (text := window.texts[later - window.base]) is not None
            ]
        )

    def changes(self, outbox: Outbox) -> list[Group]:
        """A group that closed early was reported then, and its id may name a later group now."""
        closing = {n: members for n, members in outbox.closing.items() if self._stands(n)}
        return self.groups(closing | outbox.changed, outbox.closed)

    def groups(self, groups: Mapping[int, Sequence[int]], closed: int = 0) -> list[Group]:
        """Describe the groups. One that chaining has merged into another has no members.

        Groups numbered below `closed` were published as closed. They stay closed even if this
        engine's window reaches a little further back.
        """
        numbers = sorted(groups)
        members = {
            number: [number, *groups[number]] if root == number else []
            for number, root in zip(numbers, self._store.roots(numbers), strict=True)
        }
        described = describe_groups(self._replica, self._analyser, members) if members else []
        for number, group in zip(numbers, described, strict=True):
            group["closed"] |= number < closed
        return described

    def _stands(self, number: int) -> bool:
        window = self._replica.window
        return bool(window.facts["life"][number - window.base] == FOREVER)
