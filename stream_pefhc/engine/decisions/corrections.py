"""An operator's verdicts."""

from stream_pefhc.engine.decisions.revisions import Reviser
from stream_pefhc.engine.replica import Replica
from stream_pefhc.errors import InputError
from stream_pefhc.records import limits
from stream_pefhc.store.base import ALONE, NO_SOURCE, Decision, Store

_MOST_COPIES = 1000


class Corrector:
    def __init__(self, store: Store, replica: Replica, reviser: Reviser) -> None:
        self._store, self._replica, self._reviser = store, replica, reviser
        self._window, self._identities = replica.window, replica.identities

    def correct(self, id: str, duplicate_of: str | None, scope: str | None) -> int:
        """Make a record new, or the duplicate of another. Give the entry that now holds it."""
        number = self._find(id, self._identities.names(id, scope))
        if duplicate_of is not None:
            self._reviser.revise({number: self._repeating(number, duplicate_of)})
        elif (group := self._reviser.group_of(number)) != number:
            self._reviser.revise({number: ALONE} | dict.fromkeys(self._copies(number, group)))
        number = self._identities.revision_of(number)
        if not self._window.stands(number):
            raise InputError(f"{limits.shown(id)} was edited or deleted just now")
        return number

    def _find(self, id: str, names: list[str]) -> int:
        """The latest record under these names, which must all be in one scope."""
        found = [n for name in names for n in self._identities.standing(name)[-1:]]
        found = [number for number in found if number >= self._replica.floor]
        if len(found) > 1:
            raise InputError(f"{len(found):,} scopes have the id {limits.shown(id)}: pass --scope")
        if not found:
            raise InputError(
                f"no record in the window has the id {limits.shown(id)}: it may have expired or "
                "been deleted, or be in another scope or --namespace"
            )
        return found[0]

    def _copies(self, number: int, group: int) -> list[int]:
        """The group's other records with this text, unless that is the shown record's too."""
        keys, base = self._window.sentences.keys, self._window.base
        if group >= base and keys[group - base] == keys[number - base]:
            return []
        members = filter(self._window.stands, self._store.groups([group]).get(group, ()))
        copies = [n for n in members if n != number and keys[n - base] == keys[number - base]]
        return sorted(copies)[:_MOST_COPIES]

    def _repeating(self, number: int, id: str) -> Decision:
        """The decision that hides a sentence behind the record with this id, in its own scope."""
        window, base, shown = self._window, self._window.base, limits.shown(id)
        target = self._find(id, self._identities.names(id, window.scope(number - base))[:1])
        group = self._reviser.group_of(target)
        if target == number:
            raise InputError(f"{shown} cannot be a duplicate of itself")
        if group == number:
            raise InputError(f"{shown} is hidden behind this very record: correct it as new first")
        if group < self._replica.floor or not window.stands(group):
            raise InputError(f"the group of {shown} has closed: correct {shown} as new first")
        sources = window.facts["source"]
        if sources[group - base] == NO_SOURCE != sources[number - base]:
            raise InputError(f"{shown} did not come through Kafka, whose readers never saw it")
        return Decision(group=group, group_id=window.ids[group - base], duplicate_of=id, score=1.0)
