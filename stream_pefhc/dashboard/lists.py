"""The lists that the page reads from the archive. web/report_source.js has them for a report."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from stream_pefhc.dashboard.archive import Archive
from stream_pefhc.dashboard.closest import COMPARED_FACTS, EarlierFacts
from stream_pefhc.dashboard.rows import OUTSIDE
from stream_pefhc.dashboard.words import full_text_query

Row = dict[str, Any]

_TITLE_STANDS = """(
    NOT EXISTS (
        SELECT 1 FROM deleted
        WHERE id IN (it.title_id, document(it.title_id)) AND scope IN ('', it.scope)
    )
    OR EXISTS (SELECT 1 FROM records WHERE id = it.title_id AND instr(text, it.title))
)"""
_ROOT = "coalesce((SELECT root FROM stories WHERE id = {story} AND scope = {scope}), {story})"
_COLUMNS = {
    "records": f"""
        key, id, scope, text, time, judged, source, hidden, relation, score, revised, fact,
        earlier_id, earlier_key, {_ROOT.format(story="it.story", scope="it.scope")} AS story,
        (SELECT count(*) FROM records WHERE fact = it.key) AS wordings,
        EXISTS (SELECT 1 FROM records WHERE earlier_key = it.key AND NOT hidden) AS updated,
        EXISTS (SELECT 1 FROM records WHERE id = it.id AND scope = it.scope AND heard > it.heard)
            AS replaced
    """,
    "stories": f"""
        id, scope, size, growth, pace, facts, sources, first_time, last_time, closed,
        coalesce(iif({_TITLE_STANDS}, title, NULL), '(its title was deleted)') AS title,
        iif({_TITLE_STANDS}, keywords, '[]') AS keywords
    """,
    "pairs": "later, earlier, score, route",
    "rejected": "place, id, time, cause",
    "deleted": "id, scope, time",
}
_LATEST, _OLDEST = "number DESC", "coalesce(time, judged), number"
_TURN = "coalesce(judged, 0), number"
"""The order of the verdicts, which is not quite that in which their partitions were read."""
_LISTED_STORY = "root = id AND size > 1"
_FACT_OF_STORY = """NOT hidden AND scope = :scope
    AND story IN (SELECT :id UNION SELECT id FROM stories WHERE root = :id AND scope = :scope)"""
_BY_SIZE = "size DESC, last_time DESC, id"


class _List(NamedTuple):
    table: str
    condition: str
    order: str = _LATEST


_LISTS = {
    "stories": _List("stories", _LISTED_STORY, _BY_SIZE),
    "growing": _List("stories", _LISTED_STORY, f"pace DESC, {_BY_SIZE}"),
    "story": _List(
        "stories", f"scope = :scope AND id = {_ROOT.format(story=':id', scope=':scope')}", "id"
    ),
    "facts": _List("records", _FACT_OF_STORY, _OLDEST),
    "latest_facts": _List("records", _FACT_OF_STORY, "coalesce(time, judged) DESC, number DESC"),
    "repeated_facts": _List(
        "records",
        _FACT_OF_STORY,
        f"(SELECT count(*) FROM records AS it WHERE it.fact = records.key) DESC, {_OLDEST}",
    ),
    "wordings": _List("records", "fact = :key", _OLDEST),
    "record": _List("records", "id = :id AND scope = :scope AND :key IN ('', key)", "heard DESC"),
    "merges": _List("records", "hidden", "coalesce(score, 1), number DESC"),
    "pairs": _List("pairs", "instr(:routes, route)"),
    "pairs_of": _List("pairs", "later = :key"),
    "rejected": _List("rejected", ":id IN ('', id)"),
    "deleted": _List("deleted", "id IN (:id, document(:id))"),
}
NAMES = (*_LISTS, "search", "closest")


class Lists:
    def __init__(self, archive: Archive) -> None:
        self._database = archive.database

    def page(self, name: str, parameters: Mapping[str, str], start: int, count: int) -> Row:
        """The `total` of the list, and `count` of its `rows`. A missing parameter is empty."""
        given = defaultdict(str, parameters)
        if name == "search":
            table, (total, numbers) = "records", self._search(given["q"], start, count)
        elif name == "closest":
            table, numbers = "records", self._closest(given["key"])
            total = len(numbers)
        else:
            table, condition, order = _LISTS[name]
            total = self._count(f"{table} WHERE {condition}", given)
            chosen = f"{table} WHERE {condition} ORDER BY {order} LIMIT {count} OFFSET {start}"
            numbers = self._numbers(chosen, given)
        rows = [row for number in numbers for row in self._rows(table, "rowid = ?", number)]
        for row in rows:
            if table == "records":
                story = self._one("stories", "id = ? AND scope = ?", row["story"], row["scope"])
                row.update(
                    earlier=self.record(row["earlier_key"]), story_title=story and story["title"]
                )
            elif table == "pairs":
                row.update(later=self.record(row["later"]), earlier=self.record(row["earlier"]))
        return {"total": total, "rows": rows}

    def record(self, key: str | None) -> Row | None:
        return self._one("records", "key = ?", key)

    def totals(self) -> tuple[int, int, int]:
        """How many records are held, how many of them are hidden, and how many stories."""
        stories = self._count(f"stories WHERE {_LISTED_STORY}")
        return self._count("records"), self._count("records WHERE hidden"), stories

    def everything(self) -> Row:
        """Each table's `columns` and `rows`, for a report."""
        choices = {
            "records": "ORDER BY number",
            "stories": f"WHERE root = id ORDER BY {_BY_SIZE}",
            "pairs": f"WHERE later IN (SELECT key FROM records) ORDER BY {_LATEST}",
            "rejected": f"ORDER BY {_LATEST}",
            "deleted": f"ORDER BY {_LATEST}",
        }
        tables: Row = {}
        for table, choice in choices.items():
            found = self._database.execute(f"SELECT {_COLUMNS[table]} FROM {table} AS it {choice}")
            tables[table] = {"columns": _names(found), "rows": found.fetchall()}
        merged = self._database.execute("SELECT id, scope, root FROM stories WHERE root != id")
        return tables | {"merged": merged.fetchall()}

    def texts_of(self, pairs: Iterable[str]) -> list[tuple[str, str, str]]:
        """A pair is named by two keys with a dash between. Gives each name with its texts."""
        query = "SELECT ?, a.text, b.text FROM records a, records b WHERE a.key = ? AND b.key = ?"
        asked = ((pair, *pair.partition("-")[::2]) for pair in pairs)
        return [row for values in asked for row in self._database.execute(query, values)]

    def lacking(self) -> list[tuple[str, str, str | None]]:
        """The id and scope of each record that is named but not held, and its story."""
        return self._database.execute(
            "SELECT earlier_id, scope, story FROM records "
            "WHERE earlier_key IS NULL AND earlier_id IS NOT NULL"
        ).fetchall()

    def compared(self) -> list[str]:
        """The pairs that the page may set side by side."""
        found = self._database.execute(
            "SELECT earlier || '-' || later FROM pairs "
            "UNION SELECT earlier_key || '-' || key FROM records WHERE earlier_key IS NOT NULL"
        )
        return [pair for (pair,) in found]

    def closest_facts(self) -> dict[str, str]:
        """By their keys, each shown record and the earlier fact that reads most like it."""
        root = _ROOT.format(story="it.story", scope="it.scope")
        found = self._database.execute(
            f"SELECT scope, {root}, key, text FROM records AS it "
            "WHERE NOT hidden AND story IS NOT NULL "
            f"ORDER BY 1, 2, revised IS NOT '{OUTSIDE}', {_TURN}"
        )
        closest: dict[str, str] = {}
        for _, facts in groupby(found, lambda row: row[:2]):
            earlier = EarlierFacts()
            closest |= {key: other for *_, key, text in facts if (other := earlier.add(key, text))}
        return closest

    def _closest(self, key: str) -> list[int]:
        if not (record := self.record(key)) or record["hidden"]:
            return []
        facts = self._database.execute(
            f"SELECT key, text FROM records WHERE {_FACT_OF_STORY} "
            f"AND ({_TURN}) < (SELECT {_TURN} FROM records WHERE key = :key) "
            f"ORDER BY judged DESC, number DESC LIMIT {COMPARED_FACTS}",
            {"id": record["story"], "scope": record["scope"], "key": key},
        ).fetchall()
        closest = EarlierFacts(reversed(facts)).add(key, record["text"])
        return self._numbers("records WHERE key = ?", [closest])

    def _search(self, query: str, start: int, count: int) -> tuple[int, list[int]]:
        """The records with this id, and then those with these words, the latest first."""
        given = {"id": query, "words": full_text_query(query)}
        total = named = self._count("records WHERE id = :id", given)
        chosen = f"records WHERE id = :id ORDER BY {_LATEST} LIMIT {count} OFFSET {start}"
        numbers = self._numbers(chosen, given)
        if given["words"]:
            worded = "words WHERE words MATCH :words"
            if named:
                worded += " AND rowid NOT IN (SELECT number FROM records WHERE id = :id)"
            total += self._count(worded, given)
            rest = f"LIMIT {count - len(numbers)} OFFSET {max(0, start - named)}"
            numbers += self._numbers(f"{worded} ORDER BY rowid DESC {rest}", given)
        return total, numbers

    def _count(self, source: str, given: Any = ()) -> int:
        return int(self._database.execute(f"SELECT count(*) FROM {source}", given).fetchone()[0])

    def _numbers(self, source: str, given: Any) -> list[int]:
        return [row[0] for row in self._database.execute(f"SELECT rowid FROM {source}", given)]

    def _rows(self, table: str, condition: str, *values: object) -> list[Row]:
        query = f"SELECT {_COLUMNS[table]} FROM {table} AS it WHERE {condition}"
        found = self._database.execute(query, values)
        return [dict(zip(_names(found), row, strict=True)) for row in found]

    def _one(self, table: str, condition: str, *values: object) -> Row | None:
        return next(iter(self._rows(table, condition, *values)), None)


def _names(cursor: sqlite3.Cursor) -> list[str]:
    return [column[0] for column in cursor.description]
