"""One piece of a batch: its items are logged, its records judged, and its events made."""

from collections.abc import Iterable, Mapping, Sequence

from stream_pefhc.engine.decisions.judge import Judge
from stream_pefhc.engine.decisions.regrouping import Regrouper
from stream_pefhc.engine.decisions.reporter import Reporter, deletions, verdict
from stream_pefhc.engine.decisions.revisions import Reviser
from stream_pefhc.engine.events import Events, Rejected
from stream_pefhc.engine.intake import Intake
from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.window.identities import Repeat
from stream_pefhc.records.items import Item, Origin, Record
from stream_pefhc.store.base import DELETION, REFUSED, Decision, Entry, Store
from stream_pefhc.store.originals import pack_original

_DELETED = "a record with this id has been deleted, so its text was not kept or judged"


class Answerer:
    def __init__(
        self,
        store: Store,
        replica: Replica,
        judge: Judge,
        regrouper: Regrouper,
        reviser: Reviser,
        reporter: Reporter | None,
        originals: bool,
    ) -> None:
        """Pairs need a `reporter`. With `originals`, a hidden record is kept as it came."""
        self._store, self._replica, self._judge = store, replica, judge
        self._regrouper, self._reviser, self._reporter = regrouper, reviser, reporter
        self._keeps_originals = originals
        self.intake = Intake(replica, store.shared)
        self.handed: set[int] = set()
        """The entries without an origin whose events have been given, but not yet confirmed."""
        self.late = 0

    def answer(
        self,
        items: Sequence[Item],
        origins: Sequence[Origin] | None,
        events: Events,
        handed: set[int],
    ) -> None:
        """Add to `events`, and to the entries that this call has `handed` so far."""
        entries, records = self.intake.entries(items, origins, events)
        if not entries:
            return
        holds = {origin.source: origin.offset for origin in origins or ()}
        first, repeats = self._replica.append(entries, holds, steps=False)
        self._regrouper.follow()
        if len(records) < len(entries):
            self._report_deletes(first, entries, events)
        late = self._replica.clock.late.nonzero()[0].tolist()
        self.late += sum(first + at not in repeats for at in late)
        numbered = {first + at: record for at, record in records.items()}
        self._judge_records(numbered, repeats, events, None if origins else handed)
        if not origins:
            handed.update(range(first, first + len(entries)))
        self._replica.erase()

    def _report_deletes(self, first: int, entries: Sequence[Entry], events: Events) -> None:
        for number, entry in enumerate(entries, first):
            if entry.kind == DELETION:
                removal = self._replica.identities.removals[number]
                events.deletions += deletions([removal])
                events.deleted += removal.found
                events.not_found += [] if removal.found else [entry.id]

    def _judge_records(
        self,
        records: Mapping[int, Record],
        repeats: Mapping[int, Repeat],
        events: Events,
        handed: set[int] | None,
    ) -> None:
        """`handed` is None for records with origins, which go to `unique` each time they come."""
        identities = self._replica.identities
        fresh = [number for number in records if number not in repeats]
        earlier = {identities.revision_of(repeat.original) for repeat in repeats.values()}
        originals = sorted(earlier.difference(fresh))
        with self._replica.stepping():
            offered = self._judge.offers(fresh)
        decisions = self._judge.decide(fresh, originals, offered)
        settled = self._settle(repeats.values(), decisions) if handed is None else {}
        owed = set() if handed is None else self._store.unsent(originals) - self.handed
        matched, hidden, edits = [], {}, set(identities.edits)
        for own, record in records.items():
            number, decision = own, None
            if own in repeats:
                number = identities.revision_of(repeats[own].original)
                if number not in identities.revisions:
                    decision = settled.get(repeats[own].delivery)
            decision = decision or decisions.get(number, REFUSED)
            if decision == REFUSED:
                events.rejected.append(Rejected(place=record.place, cause=_DELETED, id=record.id))
                continue
            if number != own:
                events.again[len(events.verdicts)] = "replayed"
                events.verdicts.append(self._reviser.verdict(number, record, decision))
            else:
                if number in edits:
                    events.again[len(events.verdicts)] = "edited"
                events.verdicts.append(verdict(record, decision))
            events.records.append(record)
            if decision.matches and number not in identities.revisions:
                matched.append((record, decision))
            if decision.group is not None:
                hidden[number] = record
            elif handed is None:
                events.unique.append(record)
            elif number not in handed and (number == own or number in owed):
                handed.add(number)
                events.unique.append(record)
        if self._reporter:
            events.pairs += self._reporter.pairs(matched)
        if self._keeps_originals:
            self._keep(hidden)

    def _keep(self, hidden: Mapping[int, Record]) -> None:
        if packed := {
            number: pack_original(record)
            for number, record in hidden.items()
            if (record.original is not None or record.headers)
            and self._replica.window.stands(number)
        }:
            self._store.keep(packed)

    def _settle(
        self, repeats: Iterable[Repeat], decisions: Mapping[int, Decision]
    ) -> dict[int, Decision]:
        """Fix the outcomes of deliveries that were not judged, so that a replay gets the same.

        An engine that started later may put the window's edge a few entries off, and so differ on
        whether an id is still known.
        """
        revision_of = self._replica.identities.revision_of
        outcomes = {
            delivery: decisions.get(revision_of(original), REFUSED)
            for original, delivery in repeats
            if revision_of(delivery) not in decisions
        }
        return self._store.settle(outcomes)
