"""How engines on one store come to have the same stories.

Steps are stored in the order of the log. An engine takes those that are stored, and decides the
rest itself, whoever appended the entries. So nobody waits, and the first to store a step fixes it.
"""

from stream_pefhc.store.base import DivergedError, Store
from stream_pefhc.stories.tracker import Stretch, Tracker


class Sharing:
    def __init__(self, store: Store, tracker: Tracker) -> None:
        self._store, self._tracker = store, tracker
        self.agreed = tracker.base
        """The steps before this number are the stored ones."""

    def agree(self, own: bool) -> None:
        """Give every entry its step. Steps are unlikely to be stored for an engine's `own` ones."""
        tracker = self._tracker
        if not self._store.shared and self.agreed < tracker.stop:
            tracker.decide()
            self.agreed = tracker.stop
        while self.agreed < tracker.stop:
            stored = [] if own else self._store.steps(self.agreed)
            if not stored:
                tracker.decide()
                offered = tracker.stretch(self.agreed)
                if self._store.add_steps(offered.start, offered.stop, offered.packed()):
                    self.agreed = offered.stop
                elif not own and not self._store.steps(self.agreed):
                    raise DivergedError("the window has moved on past this process's stories")
            own = False
            for stretch in map(Stretch.unpack, stored):
                if stretch.start > self.agreed:
                    raise DivergedError("the window has moved on past this process's stories")
                if self.agreed < tracker.stop:
                    self.agreed = tracker.follow(stretch, self.agreed)
