"""The page's own copy of recent events, in a temporary SQLite file. lists.py reads it.

Events may come twice, and those of different partitions in any order, with the same result.
"""

import itertools
import sqlite3
from collections.abc import Iterable, Sequence
from importlib import resources

from stream_pefhc.dashboard.rows import DeletionRow, PairRow, RecordRow, RejectionRow, StoryRow
from stream_pefhc.dashboard.words import indexed

_MOST_REJECTED = 10_000

# An id may have had several texts. A record names the last that was judged before it, or else
# simply the last, since two workers' clocks may differ.
_KEY_OF = """coalesce(
    (SELECT key FROM records WHERE {0} AND (judged > ?5) IS NOT TRUE ORDER BY heard DESC),
    (SELECT key FROM records WHERE {0} ORDER BY heard DESC)
)"""
_ADD_RECORD = f"""
    INSERT INTO records (
        key, scope, id, time, judged, source, story, hidden, relation, score, revised,
        fact_id, earlier_id, text, heard, fact, earlier_key
    )
    SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15,
        {_KEY_OF.format("id = ?12 AND scope = ?2 AND key != ?1 AND NOT hidden")},
        {_KEY_OF.format("id = ?13 AND scope = ?2 AND key != ?1")}
    WHERE NOT EXISTS (
        SELECT 1 FROM deleted WHERE id IN (?3, document(?3)) AND scope IN ('', ?2) AND time >= ?5
    )
    ON CONFLICT (key) DO UPDATE SET
        story = ?7, hidden = ?8, relation = ?9, score = ?10, revised = ?11, heard = ?15,
        fact = iif(fact_id IS ?12, fact, excluded.fact),
        earlier_key = iif(earlier_id IS ?13, earlier_key, excluded.earlier_key),
        fact_id = ?12, earlier_id = ?13
"""
# A record that others name may come after them, on another partition.
_LINK_LATE = """
    UPDATE records SET {key} = late.key
    FROM (SELECT key, id, scope FROM records WHERE number > ?) AS late
    WHERE records.{key} IS NULL AND records.{id} = late.id AND records.scope = late.scope
        AND records.key != late.key
"""
# A story's event may have been read long before its records were.
_KEEP_STORIES = """
    UPDATE stories SET seen = coalesce(
        (SELECT max(number) FROM records
            WHERE story = stories.id AND scope = stories.scope AND NOT hidden),
        seen
    )
    WHERE seen <= ?
"""
# A deletion with no scope holds in all of them. The range finds a document's sentences by index.
_DELETED = """
    (id = ?2 OR id > ?2 || '#' AND id < ?2 || '$' AND document(id) = ?2)
    AND ?1 IN ('', scope) AND (judged > ?3) IS NOT TRUE
"""


def _document(id: str | None) -> str | None:
    """The sentences of a document have ids such as "report#3"."""
    whole, mark, number = (id or "").rpartition("#")
    return whole if mark and number.isdecimal() else id


class Archive:
    """Holds the latest `capacity` records. Use it from one thread at a time."""

    def __init__(self, capacity: int, *, searchable: bool = True) -> None:
        self.capacity, self._searchable = capacity, searchable
        self.dropped = 0
        """How many records have made room for later ones."""
        self.database = sqlite3.connect("", check_same_thread=False)
        self.database.create_function("indexed", 1, indexed, deterministic=True)
        self.database.create_function("document", 1, _document, deterministic=True)
        self.database.executescript((resources.files(__package__) / "archive.sql").read_text())
        self._latest, self._verdicts = 0, itertools.count()

    def add_records(self, rows: Sequence[RecordRow]) -> None:
        with self.database as database:
            before = self._latest
            database.executemany(_ADD_RECORD, ((*row, next(self._verdicts)) for row in rows))
            self._latest = max(before, self._last_number("records"))
            database.execute(_LINK_LATE.format(key="fact", id="fact_id"), [before])
            database.execute(_LINK_LATE.format(key="earlier_key", id="earlier_id"), [before])
            if self._searchable:
                database.execute(
                    "INSERT INTO words (rowid, text) "
                    "SELECT number, indexed(text) FROM records WHERE number > ?",
                    [before],
                )
            self._drop_through(self._latest - self.capacity)

    def add_pairs(self, rows: Iterable[PairRow]) -> None:
        with self.database as database:
            database.executemany("INSERT OR IGNORE INTO pairs VALUES (NULL, ?, ?, ?, ?)", rows)
            self._keep_last("pairs", self.capacity)

    def add_stories(self, rows: Iterable[StoryRow]) -> None:
        with self.database as database:
            for row in rows:
                root = row.id if row.merged_into is None else self._root(row.merged_into, row.scope)
                database.execute(
                    "REPLACE INTO stories VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (row.scope, row.id, root, self._latest, *row[3:]),
                )
                if root != row.id:
                    database.execute(
                        "UPDATE stories SET root = ? WHERE root = ? AND scope = ?",
                        (root, row.id, row.scope),
                    )

    def add_rejected(self, rows: Iterable[RejectionRow]) -> None:
        with self.database as database:
            database.executemany("INSERT OR IGNORE INTO rejected VALUES (NULL, ?, ?, ?, ?)", rows)
            self._keep_last("rejected", _MOST_REJECTED)

    def delete(self, rows: Iterable[DeletionRow]) -> None:
        """Remove every text that had come under these ids by then, wherever it is shown."""
        with self.database as database:
            for row in rows:
                database.execute("REPLACE INTO deleted VALUES (NULL, ?, ?, ?)", row)
                self._remove(_DELETED, row)
            self._keep_last("deleted", self.capacity)

    def keep_characters(self, most: int) -> None:
        """Let go of the earliest records, until the texts of the rest are no longer than this."""
        for number, length in self.database.execute(
            "SELECT number, length(text) FROM records ORDER BY number DESC"
        ).fetchall():
            if (most := most - length) < 0:
                self._drop_through(number)
                break

    def _drop_through(self, number: int) -> None:
        """Let go of the records up to this number, and of the stories that had no later fact."""
        if dropped := self._remove("number <= ?", [number]):
            self.dropped += dropped
            self.database.execute(_KEEP_STORIES, [number])
            self.database.execute("DELETE FROM stories WHERE seen <= ?", [number])

    def _remove(self, condition: str, values: Sequence[object]) -> int:
        if self._searchable:
            self.database.execute(
                "INSERT INTO words (words, rowid, text) "
                f"SELECT 'delete', number, indexed(text) FROM records WHERE {condition}",
                values,
            )
        return self.database.execute(f"DELETE FROM records WHERE {condition}", values).rowcount

    def _root(self, story: str, scope: str) -> str:
        query = "SELECT root FROM stories WHERE id = ? AND scope = ?"
        found = self.database.execute(query, (story, scope)).fetchone()
        return str(found[0]) if found else story

    def _last_number(self, table: str) -> int:
        return int(self.database.execute(f"SELECT max(number) FROM {table}").fetchone()[0] or 0)

    def _keep_last(self, table: str, count: int) -> None:
        last = self._last_number(table)
        self.database.execute(f"DELETE FROM {table} WHERE number <= ?", [last - count])
