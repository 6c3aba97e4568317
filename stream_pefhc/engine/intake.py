"""From the items of a batch to entries of the log."""

import time
from collections.abc import Sequence

from stream_pefhc.engine.events import Events, Rejected
from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.window.columns import UNDECIDED
from stream_pefhc.engine.window.identities import id_and_scope, is_another_row, name_of
from stream_pefhc.records.items import Deletion, Item, Origin, Record, Rejection
from stream_pefhc.records.naming import comes_again
from stream_pefhc.store.base import (
    BY_KEY,
    DELETION,
    NO_SOURCE,
    PART,
    SENTENCE,
    SHORTENING,
    UNNAMED,
    Entry,
)


class Intake:
    def __init__(self, replica: Replica, shared: bool) -> None:
        """Only a `shared` window outlives a run, and so needs the places of a file's records."""
        self._window, self._identities, self._shared = replica.window, replica.identities, shared
        self._chains = replica.method.chains

    def cut(self, items: Sequence[Item], origins: Sequence[Origin] | None, piece: range) -> int:
        """Where to end a piece of a batch, at the end of this range at the latest.

        An edit or a delete can release hidden records, which must be judged before the next item
        is, so it ends the piece. It is never in one piece with the record that it ends.
        """
        known, standing = self._identities.latest, self._identities.standing
        texts: dict[str, str] = {}
        named: set[str | None] = set()
        scanned = piece.start
        for at in piece:
            item, ended = items[at], None
            if isinstance(item, Record):
                name = item.id if item.scope is None else name_of(item.id, item.scope)
                if item.own_id and (name in known or name in texts or item.last):
                    after = _next_sentence(name) if item.last else ""
                    if texts.get(name, item.text) != item.text or after in texts:
                        return at
                    ended = [n for n in standing(name) if self._text(n) != item.text]
                    if item.document and standing(after):
                        ended = self._identities.reached_by(item.document, item.scope)
                texts[name] = item.text
            elif isinstance(item, Deletion):
                for before in range(scanned, at):
                    if isinstance(record := items[before], Record):
                        key = origins[before].key if origins else None
                        named.update((record.id, record.document, record.repost_of, key))
                        named.update(record.other_ids)
                scanned = at
                names = self._identities.named_by(item.id, item.scope)
                if any(id_and_scope(name)[0] in named for name in names):
                    return at
                if item.successor:
                    named.add(item.id)
                meant = self._meant(item, origins[at] if origins else None)
                ended = [n for each in meant for n in self._identities.reached_by(*each[:2])]
            if ended and self._may_hide(ended, bool(texts)):
                return at + 1
        return piece.stop

    def entries(
        self, items: Sequence[Item], origins: Sequence[Origin] | None, events: Events
    ) -> tuple[list[Entry], dict[int, Record]]:
        """The entries for the log, and the records among them by position. Counts the rest."""
        now = round(time.time(), 3)
        entries: list[Entry] = []
        records = {}
        keeps_places = self._shared and not origins
        for item, origin in zip(
            items, origins or [Origin(NO_SOURCE, 0, now)] * len(items), strict=True
        ):
            source, offset, received, key = origin
            if isinstance(item, Record):
                marks = 0 if item.own_id else UNNAMED
                if key is not None and key in (item.id, item.document):
                    marks, key = marks | BY_KEY, None
                if item.document is not None:
                    marks |= PART
                place = None
                if keeps_places and item.own_id and comes_again(item.place):
                    place = item.place
                logged = item.id, marks, item.text, item.time, source, offset, received, now
                details = item.source, item.link, place, key, item.fields, item.scope
                related = item.repost_of, item.other_ids or None
                records[len(entries)] = item
                entries.append(Entry(SENTENCE, *logged, *details, *related))
                if item.last and item.own_id:
                    after = _next_sentence(item.id)
                    if self._identities.standing(name_of(after, item.scope)):
                        end = after, 0, None, None, source, offset, received, now
                        entries.append(Entry(SHORTENING, *end, place=place, scope=item.scope))
            elif isinstance(item, Deletion):
                meant = self._meant(item, origin)
                for id, scope, marks in meant:
                    end = id, marks, None, None, source, offset, 0.0, now
                    entries.append(Entry(DELETION, *end, scope=scope, successor=item.successor))
                if not meant:
                    events.not_found.append(item.id)
            elif isinstance(item, Rejection):
                events.rejected.append(Rejected(place=item.place, cause=item.cause, id=item.id))
            else:
                events.skipped += 1
        return entries, records

    def _text(self, number: int) -> str | None:
        return self._window.texts[number - self._window.base]

    def _may_hide(self, numbers: list[int], after_records: bool) -> bool:
        """Whether a record is hidden behind any of these, or may be once the piece is judged."""
        facts = self._window.facts[[number - self._window.base for number in numbers]]
        hiding = facts["hides"] | (facts["group"] == UNDECIDED)
        unknown = after_records or self._chains
        return bool((hiding | (unknown & (facts["group"] == 0))).any())

    def _meant(self, delete: Deletion, origin: Origin | None) -> list[tuple[str, str | None, int]]:
        """The id, scope and marks of each delete to log.

        A tombstone's key is usually a record's id. On a topic that is keyed by something else, such
        as a table's row numbers, it means the last message with that key, as it does to Kafka.
        """
        window, key = self._window, delete.id
        if origin is None or origin.key != key or delete.scope is not None or delete.successor:
            return [(delete.id, delete.scope, 0)]
        slots = [n - window.base for n in self._identities.reached_by(key, None)]
        if not any(window.facts["marks"][slot] & BY_KEY for slot in slots):
            if key in self._identities.keys:
                return self._message(self._identities.keys[key] - window.base, origin)
            if any(is_another_row(window.entry(slot).key, key) for slot in slots):
                return []
        return [(key, None, BY_KEY)]

    def _message(self, last: int, tombstone: Origin) -> list[tuple[str, str | None, int]]:
        """The records of the message that ends at this slot, unless it followed the tombstone."""
        window, facts = self._window, self._window.facts
        source, offset = facts["source"][last], facts["offset"][last]
        if source == tombstone.source and offset > tombstone.offset:
            return []
        first = last
        while first and (facts["source"][first - 1], facts["offset"][first - 1]) == (
            source,
            offset,
        ):
            first -= 1
        return [(window.ids[slot], window.scope(slot), 0) for slot in range(first, last + 1)]


def _next_sentence(id: str) -> str:
    document, _, number = id.rpartition("#")
    return f"{document}#{int(number) + 1}" if number.isdecimal() and len(number) < 10 else ""
