"""The store that engines share through Redis. The operations themselves are in lua/."""

import contextlib
import secrets
from collections.abc import Collection, Mapping, Sequence
from importlib import resources
from typing import Any

import orjson

from stream_pefhc.errors import PefhcError, StateError
from stream_pefhc.store.base import (
    DELETION,
    NO_SOURCE,
    REVISED,
    Commit,
    Decision,
    DivergedError,
    Entry,
    Link,
    Outbox,
    Page,
    Past,
    Regrouped,
    Rehoming,
    StoryMarks,
)
from stream_pefhc.store.connection import Connection
from stream_pefhc.store.runs import Runs

FORMAT = 2
_SCRIPT = ("common", "log", "revisions", "stories", "upkeep", "call")
_STAMP = 8
_REPLICATED = ("commit", "settle", "erase", "keep")
"""Events rest on these writes, so none goes out before Redis's replicas hold them."""
_ABANDONED = 1_000_000
"""A hold this many entries under the window is given up: its source is no longer read."""


class RedisStore:
    shared = True

    def __init__(
        self,
        url: str,
        namespace: str,
        shape: Mapping[str, Any],
        *,
        guest: bool = False,
        lease: float = 30.0,
    ) -> None:
        """`shape` is what shaped the state. A guest never takes work from the stream's workers."""
        self.shape = dict(shape)
        self._connection = Connection(url)
        self._name = f"the state of namespace {namespace!r} in {self._connection.name}"
        self._meta = f"{namespace}:meta"
        folder = resources.files("stream_pefhc.store") / "lua"
        source = b"".join((folder / f"{part}.lua").read_bytes() for part in _SCRIPT)
        self._script = self._connection.client.register_script(source)
        self._claim = {"owner": secrets.token_hex(8), "guest": guest, "lease": round(lease * 1000)}
        self._runs = Runs(url, namespace, lambda *call: self._call(*call))
        self._fence = 0
        self.outdated = False
        """Whether an earlier release stored the state, as of the last `stored_shape`."""
        self._taken: dict[str, Any] = {}
        self._pasts: list[bytes] = []
        self._marked = {"version": 0, "since": 0}
        self._seen: dict[str, Any] = {}
        self.head = self.floor = self.regroupings = self.orphans = 0

    def stored_shape(self, required: bool = False) -> dict[str, Any]:
        """What shaped the stored state, or this store's own shape where there is none yet."""
        with self._connection.explained():
            stored: Any = self._connection.client.hmget(self._meta, ["format", "shape"])
        found, shape = stored
        if found is None and required:
            raise StateError(f"{self._name} is empty: check --namespace and PEFHC_REDIS_URL")
        self.outdated = found == b"1"
        if found is not None and not self.outdated and found.decode() != str(FORMAT):
            raise StateError(
                f"{self._name} has format {found.decode()} and this release reads format "
                f"{FORMAT}: upgrade stream-pefhc, or choose another --namespace"
            )
        return self.shape if shape is None else dict(orjson.loads(shape))

    def open(self) -> None:
        self._refuse_other_shape(self.stored_shape())
        fresh: dict[str, Any] = dict.fromkeys(("version", "head", "floor", "closed"), 0)
        fresh |= {"regroupings": 0, "fence": 0, "format": FORMAT, "epoch": secrets.token_hex(8)}
        fresh["shape"] = orjson.dumps(self.shape)
        client = self._connection.client
        with self._connection.explained():
            self._connection.refuse_eviction()
            if not client.exists(self._meta):
                with client.pipeline() as transaction:
                    for field, value in fresh.items():
                        transaction.hsetnx(self._meta, field, value)
                    transaction.execute()
            stored: Any = client.hmget(self._meta, ["epoch", "shape"])
        if stored[0] is None:
            raise DivergedError("Redis has come back empty")
        self._refuse_other_shape(orjson.loads(stored[1]))
        self._seen = {"epoch": stored[0].decode(), "version": 0, "last": -1, "stamp": ""}
        self._fence, self._taken = 0, {}
        self.refresh()

    def refresh(self) -> None:
        self._call("decisions", [])

    def reshape(self, shape: Mapping[str, Any]) -> None:
        """Keep the log, decisions and groups under another shape; verb clusters start empty."""
        self._call(
            "reshape", {"epoch": secrets.token_hex(8), "format": FORMAT}, orjson.dumps(shape)
        )
        self.shape = dict(shape)

    def assign(self, verbs: Mapping[int, Sequence[str]]) -> None:
        self._call("assign", list(verbs.items()))

    def append(
        self, entries: Sequence[Entry], holds: Mapping[int, int], floor: int, analysis: bytes
    ) -> int:
        stamp = secrets.token_hex(_STAMP // 2)
        names = [f"{source}:{offset}" for source, offset in holds.items()]
        argument: dict[str, Any] = {"stamp": stamp, "holds": names, "floor": floor}
        if entries and entries[0].marks & REVISED:
            if self.outdated:
                raise StateError(
                    f"{self._name} is of an earlier release: upgrade the workers first"
                )
            argument["revised"] = [(entry.revises, entry.source == NO_SOURCE) for entry in entries]
        elif entries and entries[0].revises is None and not holds:
            deletes = [at for at, entry in enumerate(entries) if entry.kind == DELETION]
            argument |= {"deletes": deletes, **self._runs.owner()}
        first: int = self._call("append", argument, analysis, *map(Entry.packed, entries))
        self._seen.update(last=self.head - 1, stamp=stamp)
        return first

    def read(self, start: int, limit: int) -> Page:
        found = self._call("read", {"start": start, "limit": limit})
        if found is None:
            raise DivergedError("the window has moved on past all that this process holds")
        lines, analyses = found
        try:
            entries = [Entry(*orjson.loads(line[_STAMP:])) for line in lines]
        except orjson.JSONDecodeError:
            raise StateError(
                f"{self._name} has a missing or damaged entry after number {start}: restore "
                "Redis from a backup, or choose another --namespace"
            ) from None
        if lines and start + len(lines) > self._seen["last"]:
            self._seen.update(last=start + len(lines) - 1, stamp=lines[-1][:_STAMP].decode())
        return Page(entries, [(int(first), analysis) for first, analysis in analyses])

    def release(self, committed: Mapping[int, int]) -> None:
        self._call("release", {str(source): offset for source, offset in committed.items()})

    def decisions(self, numbers: Sequence[int]) -> dict[int, Decision]:
        stored = self._call("decisions", numbers) if numbers else []
        return {
            n: Decision.unpack(value) for n, value in zip(numbers, stored, strict=True) if value
        }

    def commit(self, commit: Commit) -> dict[int, Decision]:
        rows = [
            (
                number,
                decision.packed(),
                -1 if decision.group is None else decision.group,
                commit.verbs.get(number, ()),
            )
            for number, decision in commit.decisions.items()
        ]
        argument = {"rows": rows, "lone_groups": commit.lone_groups}
        return {number: Decision.unpack(value) for number, value in self._call("commit", argument)}

    def settle(self, outcomes: Mapping[int, Decision]) -> dict[int, Decision]:
        rows = [(number, outcome.packed()) for number, outcome in outcomes.items()]
        stored = self._call("settle", rows) if rows else []
        return dict(zip(outcomes, map(Decision.unpack, stored), strict=True))

    def unsent(self, numbers: Sequence[int]) -> set[int]:
        return set(self._call("unsent", numbers)) if numbers else set()

    def mark_sent(self, numbers: Sequence[int]) -> None:
        self._call("mark_sent", numbers)

    def erase(
        self,
        entries: Mapping[int, Entry],
        verbs: Mapping[int, Sequence[str]],
        retired: Sequence[int],
        edits: Sequence[int],
    ) -> None:
        argument = {
            "numbers": list(entries),
            "verbs": list(verbs.items()),
            "retired": retired,
            "touched": [*retired, *edits],
        }
        self._call("erase", argument, *map(Entry.packed, entries.values()))

    def keep(self, originals: Mapping[int, bytes]) -> None:
        self._call("keep", list(originals), *originals.values())

    def originals(self, numbers: Sequence[int]) -> dict[int, bytes]:
        stored = self._call("originals", numbers)
        return {number: packed for number, packed in zip(numbers, stored, strict=True) if packed}

    def orphaned(self) -> dict[int, Sequence[int]]:
        return _members(self._call("orphaned", 0))

    def rehome(self, rehomings: Sequence[Rehoming]) -> None:
        rows = [
            {
                "group": each.group,
                "read": _listed(each.members),
                "staying": _listed(each.staying()),
                "moves": [(group, _listed(members)) for group, members in each.moves.items()],
            }
            for each in rehomings
        ]
        self._call("rehome", rows)

    def notices(self) -> list[int]:
        guest = self._claim["guest"]
        return list(map(int, self._call("notices", guest))) if guest or self._fence else []

    def begin_run(self) -> None:
        self._runs.begin()

    def tell(self, notices: Sequence[int]) -> None:
        self._runs.tell(notices)

    def end_run(self) -> None:
        self._runs.end()

    def failed_runs(self, wait: bool) -> dict[str, list[range]]:
        return self._runs.failed(wait)

    def drop_run(self, run: str) -> None:
        self._runs.drop(run)

    def chain(self, links: Sequence[tuple[int, int]]) -> None:
        self._call("chain", links)

    def roots(self, groups: Sequence[int]) -> list[int]:
        return list(self._call("roots", groups))

    def acquire(self) -> bool:
        fence: int = self._call("acquire", self._claim)
        if fence and fence != self._fence:
            self._fence, self._taken = fence, {}
        return fence > 0

    def regrouped(self) -> Regrouped:
        stop, hierarchy, summary = self._call("regrouped", 0)
        summary = orjson.loads(summary) if summary else None
        return Regrouped(self.regroupings, int(stop or 0), hierarchy or b"", summary)

    def publish(self, regrouped: Regrouped, links: Sequence[Link]) -> bool:
        argument = {"fence": self._fence, "number": regrouped.number, "stop": regrouped.stop}
        values = map(orjson.dumps, (regrouped.summary, *links))
        return bool(self._call("publish", argument, regrouped.hierarchy, *values))

    def outbox(self, floor: int, changed: bool) -> Outbox:
        links, groups, closing, closed = self._call("outbox", {"floor": floor, "changed": changed})
        links = [tuple(orjson.loads(link)) for link in links]
        outbox = Outbox(links, _members(groups), _members(closing), closed)
        self._taken = {
            "floor": floor,
            "links": len(links),
            "changed": list(outbox.changed),
            "version": self._seen["version"],
        }
        return outbox

    def groups(self, only: Sequence[int] | None = None) -> dict[int, Sequence[int]]:
        return _members(self._call("groups", only or [])) if only or only is None else {}

    def steps(self, start: int) -> list[bytes]:
        return list(self._call("steps", start))

    def add_steps(self, start: int, stop: int, packed: bytes) -> bool:
        return bool(self._call("add_steps", {"start": start, "stop": stop}, packed))

    def story_marks(self) -> StoryMarks:
        numbers, touched = self._call("story_marks", 0)
        closed, merged, reported = (int(number or 0) for number in numbers)
        self._marked = {"version": self._seen["version"], "since": reported}
        return StoryMarks(closed, merged, reported, list(map(int, touched)))

    def pasts(self, stories: Sequence[int] | None) -> dict[int, bytes]:
        rows = self._call("pasts", stories or []) if stories or stories is None else []
        return {int(story): packed for story, packed in rows}

    def pasts_naming(self, ids: Collection[str]) -> list[int]:
        return list(map(int, self._call("pasts_naming", list(ids))))

    def note_stories(
        self, marks: StoryMarks, pasts: Mapping[int, Past], ended: Sequence[int]
    ) -> None:
        kept = [(story, past.ids) for story, past in pasts.items()]
        self._taken["stories"] = marks._asdict() | self._marked | {"kept": kept, "ended": ended}
        self._pasts = [past.packed for past in pasts.values()]

    def confirm(self, out: bool) -> None:
        if self._fence:
            nothing = {"floor": 0, "links": 0, "changed": [], "version": 0}
            terms = {"fence": self._fence, "abandoned": _ABANDONED}
            self._call("confirm", ((out and self._taken) or nothing) | terms, *self._pasts)
        self._fence, self._taken, self._pasts = 0, {}, []

    def close(self) -> None:
        with contextlib.suppress(DivergedError, PefhcError):
            self.confirm(out=False)
        self._runs.close()
        self._connection.client.close()

    def _call(self, operation: str, argument: object, *values: bytes) -> Any:
        arguments = (operation.encode(), orjson.dumps(self._seen), orjson.dumps(argument), *values)
        with self._connection.explained():
            reply = self._script(keys=[self._meta], args=arguments)
            if operation in _REPLICATED:
                self._connection.await_replicas()
        self._seen["version"], self.head, self.floor, self.regroupings, self.orphans, result = reply
        return result

    def _refuse_other_shape(self, stored: Mapping[str, Any]) -> None:
        changes = [
            "other --aliases" if name == "aliases" else f"{name} {stored.get(name)} (here: {value})"
            for name, value in self.shape.items()
            if stored.get(name) != value
        ]
        if changes:
            raise StateError(
                f"{self._name} was made with {', '.join(changes)}. Go back to that, or run "
                "`pefhc adopt` with the new settings to keep the window, or choose another "
                "--namespace"
            )


def _listed(numbers: Sequence[int]) -> str:
    return "".join(f"{number} " for number in numbers)


def _members(rows: list[list[bytes]]) -> dict[int, Sequence[int]]:
    return {int(group): list(map(int, members.split())) for group, members in rows}
