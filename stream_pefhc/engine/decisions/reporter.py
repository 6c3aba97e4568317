"""Decisions as events."""

from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from stream_pefhc.engine.decisions.groups import describe_groups
from stream_pefhc.engine.events import Deleted, Group, Pair, Route, Verdict
from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.window.identities import Removal, id_and_scope, name_of
from stream_pefhc.recognition.scoring import Scorer
from stream_pefhc.records.items import Record
from stream_pefhc.store.base import Decision, Link, Match, Outbox, Store
from stream_pefhc.text.analysis import Analyser


def verdict(record: Record, decision: Decision) -> Verdict:
    given: Verdict = {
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
    if record.scope is not None:
        given["scope"] = record.scope
    if record.fields is not None:
        given["fields"] = record.fields
    return given


def deletions(removals: Iterable[Removal]) -> list[Deleted]:
    named = (id_and_scope(name) for removal in removals for name in removal.names)
    return [Deleted(id=id) if scope is None else Deleted(id=id, scope=scope) for id, scope in named]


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
            self._pair(record, decision, match, text)
            for record, decision in judged
            for match in decision.matches
            if match[0] >= window.base and (text := window.texts[match[0] - window.base])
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
                    self._brief_record(later - window.base, text),
                    decisions[later]._replace(matches=((earlier, score, "regroup"),)),
                )
                for later, earlier, score in links
                if later in decisions and (text := window.texts[later - window.base]) is not None
            ]
        )

    def changes(self, outbox: Outbox) -> list[Group]:
        """The groups to publish, in an order in which the last with each id is the one that holds.

        A group that closed early was reported then, unless the store has yet to hear of that. Its
        id may name a later group now, whose event must then follow its own.
        """
        window, identities = self._replica.window, self._replica.identities
        unheard = set(identities.retired)
        groups = {n: each for n, each in outbox.closing.items() if window.stands(n) or n in unheard}
        groups |= outbox.changed
        ended = (number - window.base for number in groups if not window.stands(number))
        names = {name_of(window.ids[slot], window.scope(slot)) for slot in ended}
        heirs = self._store.groups([n for name in names for n in identities.standing(name)])
        self._replica.catch_up(self._store.head)
        return self.groups(groups | heirs, outbox.closed)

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

    def _pair(self, record: Record, decision: Decision, match: Match, text: str) -> Pair:
        window, (number, score, route) = self._replica.window, match
        pair = Pair(
            id=record.id,
            text=record.text,
            match_id=window.ids[number - window.base],
            match_text=text,
            score=score,
            group=record.id if decision.group_id is None else decision.group_id,
            route=cast(Route, route),
            reasons=[],
        )
        if record.scope is not None:
            pair["scope"] = record.scope
        if record.fields is not None:
            pair["fields"] = record.fields
            pair["match_fields"] = window.fields(number - window.base) or {}
        return pair

    def _brief_record(self, slot: int, text: str) -> Record:
        window = self._replica.window
        return Record(window.ids[slot], text, scope=window.scope(slot), fields=window.fields(slot))
