"""Changing a verdict that has been given.

The log is never rewritten for this. The record is appended again as a revision of its old entry,
which ends that entry as an edit would. The revision is then judged like any sentence, unless it
carries an operator's correction. It waits in the store as a notice until its reader has been told.
"""

import time
from collections import Counter
from collections.abc import Mapping, Sequence

from stream_pefhc.engine.decisions.judge import Judge
from stream_pefhc.engine.decisions.reporter import deletions, verdict
from stream_pefhc.engine.events import Events, Verdict
from stream_pefhc.engine.replica import Replica
from stream_pefhc.records.items import Record
from stream_pefhc.store.base import (
    CORRECTED,
    NO_SOURCE,
    PART,
    REVISED,
    UNNAMED,
    WITHDRAWAL,
    Decision,
    Entry,
    Rehoming,
    Store,
)
from stream_pefhc.store.originals import restore_original

_COPIES = 10
"""The most copies of a wording to judge again. The others silently follow the last of those.

Otherwise, deleting a flood of copies one by one would take time in the square of their number.
"""


class Reviser:
    def __init__(self, store: Store, replica: Replica, judge: Judge) -> None:
        self._store, self._replica, self._judge = store, replica, judge
        self._window, self._identities = replica.window, replica.identities

    def release(self) -> None:
        """Judge again the records that a deleted or replaced one hides, the earliest first."""
        while self._store.orphans and (orphaned := self._store.orphaned()):
            self._replica.catch_up(self._store.head)
            self._replica.erase()
            corrections: dict[int, Decision | None] = {}
            followers = {}
            for group, members in orphaned.items():
                revised, followers[group] = self._spare_copies(self._hidden(group, members))
                corrections |= dict.fromkeys(revised, self._inherited(group))
            self.revise(dict(sorted(corrections.items())))
            self._store.rehome(
                [
                    Rehoming(group, orphaned[group], self._moves(followers[group]))
                    for group in orphaned
                ]
            )

    def withdraw(self, wait: bool) -> None:
        """Take back the records of runs that failed before their readers were told of them."""
        for run, spans in self._store.failed_runs(wait).items():
            now = round(time.time(), 3)
            if entries := [
                Entry(WITHDRAWAL, "", offset=len(span), appended=now, revises=span.start)
                for span in spans
            ]:
                self._replica.append(entries, {})
                self._replica.erase()
            self._store.drop_run(run)

    def revise(self, corrections: Mapping[int, Decision | None]) -> None:
        """Append a revision of each sentence, and judge those for which no decision is given."""
        now, entries = round(time.time(), 3), []
        for together, (number, correction) in enumerate(corrections.items()):
            entry = self._window.entry(number - self._window.base)
            entries.append(
                entry._replace(
                    marks=entry.marks & ~CORRECTED | REVISED | CORRECTED * (correction is not None),
                    appended=now,
                    revises=number,
                    correction=None if correction is None else correction.packed(),
                    together=together,
                )
            )
        if entries:
            first, overtaken = self._replica.append(entries, {})
            numbers = range(first, first + len(entries))
            self._judge.decide([number for number in numbers if number not in overtaken], ())
            self._replica.erase()

    def group_of(self, number: int) -> int:
        group = self._judge.decide((), [number]).get(number, Decision()).group
        return number if group is None else self._store.roots([group])[0]

    def events(self, notices: Sequence[int]) -> Events:
        """The revisions that still stand and that tell a reader something else, and the deletes."""
        window, removals = self._window, self._identities.removals
        events = Events(deletions=deletions(removals[n] for n in notices if n in removals))
        olds = {n: window.entry(n - window.base).revises or 0 for n in notices if window.stands(n)}
        decisions = self._judge.decide((), olds)
        former = self._store.decisions(list(olds.values()))
        changed = [
            number
            for number, old in olds.items()
            if self._identities.revisions.get(number) is not None
            or old in self._identities.revisions  # which may never have been announced
            or old not in former
            or former[old].group_id != decisions[number].group_id
        ]
        for number, record in zip(changed, self.records(changed), strict=True):
            events.verdicts.append(self.verdict(number, record, decisions[number]))
            events.records.append(record)
            if decisions[number].group is None:
                events.unique.append(record)
        return events

    def verdict(self, number: int, record: Record, decision: Decision) -> Verdict:
        """The verdict of any sentence. That of a revision says why it has changed."""
        given = verdict(record, decision)
        if self._identities.revisions.get(number) is not None:
            given["revised"] = "corrected"
        elif number in self._identities.revisions:
            given["revised"] = "released" if decision.group is None else "regrouped"
        return given

    def records(self, numbers: Sequence[int]) -> list[Record]:
        """The records as they came, as far as the store has kept that."""
        originals = self._store.originals(numbers) if numbers else {}
        records = [_record(self._window.entry(number - self._window.base)) for number in numbers]
        for number, record in zip(numbers, records, strict=True):
            if number in originals:
                restore_original(record, originals[number])
        return records

    def _hidden(self, group: int, members: Sequence[int]) -> list[int]:
        """The members that no standing record tells of. A group that has expired has none."""
        window, floor = self._window, self._replica.floor
        if group < floor or window.stands(group):
            return []
        hidden = sorted({number for number in members if number >= floor and window.stands(number)})
        if self._replica.method.chains:  # a chain holds groups whose own first records were shown
            self._judge.decide((), hidden)
            return [number for number in hidden if not window.stands(self._judge.group_of(number))]
        return hidden

    def _spare_copies(self, numbers: list[int]) -> tuple[list[int], dict[int, list[int]]]:
        """The sentences to judge again, and by one of those, the copies that follow it."""
        slots = [number - self._window.base for number in numbers]
        keys = self._window.sentences.keys[slots].tolist()
        guests = (self._window.facts["source"][slots] == NO_SOURCE).tolist()
        counts, last, revised = Counter[tuple[int, bool]](), {}, []
        followers: dict[int, list[int]] = {}
        for number, wording in zip(numbers, zip(keys, guests, strict=True), strict=True):
            if counts[wording] < _COPIES:
                counts[wording] += 1
                revised.append(number)
                last[wording] = number
            else:
                followers.setdefault(last[wording], []).append(number)
        return revised, followers

    def _moves(self, followers: Mapping[int, list[int]]) -> dict[int, list[int]]:
        moves: dict[int, list[int]] = {}
        for leader, numbers in followers.items():
            group = self.group_of(self._identities.revision_of(leader))
            moves.setdefault(group, []).extend(numbers)
        return moves

    def _inherited(self, group: int) -> Decision | None:
        """Where an operator has put a group's first record into another group, the rest go too."""
        window, successor = self._window, self._identities.revision_of(group)
        decision = self._identities.revisions.get(successor) if window.stands(successor) else None
        if decision is None or decision.group is None or not window.stands(decision.group):
            return None
        return decision._replace(duplicate_of=window.ids[successor - window.base])


def _record(entry: Entry) -> Record:
    return Record(
        entry.id,
        entry.text or "",
        entry.time,
        entry.place or "",
        own_id=not entry.marks & UNNAMED,
        document=entry.id.rpartition("#")[0] if entry.marks & PART else None,
        source=entry.publisher,
        link=entry.link,
        scope=entry.scope,
        fields=entry.fields,
        repost_of=entry.repost_of,
    )
