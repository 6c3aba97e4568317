"""The top stories, ranked and written for a person to read."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Literal

from stream_pefhc.stories.events import Fact, Story
from stream_pefhc.stories.summary import weight
from stream_pefhc.stories.wording import flaws, unwrapped

Order = Literal["size", "growth"]

_HOUR = 3600.0
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_MARKUP = re.compile(r"([\\`*_\[\]<>#|~&!$])")


def _seconds(time: str | None) -> float:
    return datetime.fromisoformat(time).timestamp() if time else 0.0


def top(stories: Iterable[Story], count: int, by: Order) -> list[Story]:
    """By growth, a story's pace counts half for each hour that it has been silent."""
    stories = list(stories)
    now = max((_seconds(story["last_time"]) for story in stories), default=0.0)

    def rank(story: Story) -> tuple[float, ...]:
        last = _seconds(story["last_time"])
        pace = story["growth"] * 0.5 ** ((now - last) / _HOUR) if last else story["growth"]
        return (story["size"], last) if by == "size" else (pace, last, story["size"])

    return sorted(stories, key=rank, reverse=True)[:count]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def mentions(story: Story, words: Sequence[str]) -> bool:
    """Whether each word begins a word in the story's facts, or stands in unspaced text."""
    text = _folded(" ".join(fact["text"] for fact in story["facts"]))
    return all(re.search(rf"(?<![a-z0-9]){re.escape(_folded(word))}", text) for word in words)


def _line(text: str) -> str:
    """One line that cannot steer a terminal."""
    return _UNPRINTABLE.sub(" ", text).strip()


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _period(first: str, last: str) -> str:
    """Two midnights are taken for dates without a time of day."""
    dated = first[11:19] == last[11:19] == "00:00:00"
    first, last = (time[: 10 if dated else 16].replace("T", " ") for time in (first, last))
    until = "" if first == last else f" to {last[11:] if first[:10] == last[:10] else last}"
    return first + until + " UTC" * (not dated)


def _about(story: Story) -> str:
    facts = len(story["facts"]) + story["left_out"]["facts"]
    parts = [f"{_counted(story['size'], 'record')}, {_counted(facts, 'fact')}"]
    if story["first_time"] and story["last_time"]:
        parts.append(_period(story["first_time"], story["last_time"]))
    if story["sources"]:
        others = len(story["sources"][3:]) + story["left_out"]["sources"]
        parts.append(", ".join(story["sources"][:3]) + f" and {others:,} more" * (others > 0))
    return "; ".join(parts)


def _shown(story: Story, count: int) -> list[Fact]:
    """The latest update, and the facts that were told most and are least alike, in their order."""
    facts, keywords = story["facts"], set(map(_folded, story["keywords"]))
    words = [set(re.findall(r"\w+", _folded(unwrapped(fact["text"])))) for fact in facts]
    merits = {
        at: weight(fact["repeats"] + 1, bool(fact["updates"]), fact["superseded"])
        * (1 + len(words[at] & keywords) / 8)
        / (1 + flaws(fact["text"]) / 4)
        / (1 + fact["superseded"])
        for at, fact in enumerate(facts)
    }
    standing = [at for at, fact in enumerate(facts) if fact["updates"] and not fact["superseded"]]
    if standing:
        merits[standing[-1]] = 2 * max(merits.values())
    chosen: list[int] = []
    while merits and len(chosen) < count:
        chosen.append(best := max(merits, key=merits.__getitem__))
        del merits[best]
        for at in merits:
            alike = len(words[at] & words[best]) / (len(words[at] | words[best]) or 1)
            merits[at] *= 1 - alike
    return [facts[at] for at in sorted(chosen)]


def _notes(fact: Fact) -> str:
    notes = [f"told {fact['repeats'] + 1:,} times"] * (fact["repeats"] > 0)
    notes += ["update"] * bool(fact["updates"]) + ["superseded"] * fact["superseded"]
    return f" ({', '.join(notes)})" if notes else ""


def _escaped(text: str) -> str:
    """Markdown that shows the text as it is, even at the start of a list's item."""
    return re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", _MARKUP.sub(r"\\\1", _line(text)))


def write_digest(stories: Sequence[Story], facts: int, markdown: bool) -> Iterator[str]:
    """Its lines. A story of one fact is told by its title alone."""
    plain, indent = (_escaped, "") if markdown else (_line, "   ")
    for place, story in enumerate(stories, 1):
        rest = len(story["facts"]) + story["left_out"]["facts"]
        title, about = plain(unwrapped(story["title"] or "")), plain(_about(story))
        yield from [""] * (place > 1)
        yield from [f"## {title}", "", about] if markdown else [f"{place}. {title}", indent + about]
        if rest > 1 and facts:
            shown = _shown(story, facts)
            yield from [""] * markdown
            for fact in shown:
                yield f"{indent}- {plain(unwrapped(fact['text']))}{_notes(fact)}"
            if rest > len(shown):
                yield f"{indent}- and {_counted(rest - len(shown), 'more fact')}"
