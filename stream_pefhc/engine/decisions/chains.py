"""The paper's grouping (section 4.5): a pair makes one group of its sentences' groups."""

from collections.abc import Iterable

from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.window.columns import FOREVER, matchable
from stream_pefhc.store.base import Store


class Chains:
    """The stored merges of some groups, and on top of them the ones made here."""

    def __init__(self, store: Store, replica: Replica, groups: Iterable[int]) -> None:
        self._replica, known = replica, sorted(set(groups))
        roots = zip(known, store.roots(known), strict=True) if known else ()
        self._parents = {group: root for group, root in roots if root != group}
        self.merges: list[tuple[int, int]] = []

    def root(self, group: int) -> int:
        while group in self._parents:
            group = self._parents[group]
        return group

    def link(self, number: int, a: int, b: int, late: bool = False) -> None:
        """Merge two groups, if sentence `number` could join both.

        For a `late` pair, both must also still be open. Merging with a closed group would close
        the other too, and each repeat of the story would then be new.
        """
        kept, merged = sorted((self.root(a), self.root(b)))
        if self._replica.identities.revisions.get(merged) is not None:
            return  # an operator has said that it is new
        if kept != merged and self._open(number, kept, late) and self._open(number, merged, late):
            self._parents[merged] = kept
            self.merges.append((kept, merged))

    def _open(self, number: int, group: int, late: bool) -> bool:
        replica, window = self._replica, self._replica.window
        slot = group - window.base
        if slot < 0 or (late and (group < replica.floor or window.facts["life"][slot] != FOREVER)):
            return False
        return bool(matchable(window.facts, number - window.base, slot, replica.span))
