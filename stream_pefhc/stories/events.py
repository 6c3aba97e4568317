"""The story event, and how it is made from a summary."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np

from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.records.times import format_time
from stream_pefhc.stories.changes import EVIDENCE, FIGURES, evidence
from stream_pefhc.stories.summary import Summary, Told
from stream_pefhc.stories.update_model import updating
from stream_pefhc.stories.wording import flaws
from stream_pefhc.text import kinds
from stream_pefhc.text.analysis import Analyser, Words
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.sentences import VERB, Sentences

_KEYWORDS = 8
_SOURCES = 10
_LONGEST_RUN = 6
"""The most characters in a key word of a script without spaces."""
_TELLING = kinds.WORDS & ~kinds.set_of(kinds.FILLER)


class Fact(TypedDict):
    group: str
    id: str
    text: str
    time: str | None
    repeats: int
    updates: str | None
    superseded: bool
    verb_cluster: str
    fields: NotRequired[dict[str, Any]]


class LeftOut(TypedDict):
    facts: int
    sources: int


class Story(TypedDict):
    story: str
    title: str | None
    keywords: list[str]
    size: int
    sources: list[str]
    first_time: str | None
    last_time: str | None
    growth: int
    facts: list[Fact]
    left_out: LeftOut
    closed: bool
    merged_into: str | None
    scope: NotRequired[str]


class Outline(NamedTuple):
    """What a story's event is made from."""

    story: str
    summary: Summary
    closed: bool
    merged_into: str | None = None


class _Reading(NamedTuple):
    """A fact's analysed wording."""

    tokens: list[tuple[int, int, int, int, int]]
    """The stem, kind, weight, tag and sense of each."""
    words: Words


def describe(analyser: Analyser, outlines: Sequence[Outline]) -> list[Story]:
    texts = [fact.text for outline in outlines for fact in outline.summary.facts]
    sentences, words = analyser.analyse_with_words(texts)
    _supersede(outlines, texts, sentences)
    tokens, starts, _ = sentences
    fields = (tokens[name].tolist() for name in ("stem", "kind", "weight", "tag", "sense"))
    rows = list(zip(*fields, strict=True))
    readings = map(_Reading, (rows[a:b] for a, b in pairwise(starts.tolist())), words)
    return [_story(each, list(islice(readings, len(each.summary.facts)))) for each in outlines]


def _supersede(outlines: Sequence[Outline], texts: Sequence[str], sentences: Sentences) -> None:
    """A verdict names one fact, but a new toll also replaces the old toll's other wordings."""
    places = [
        (each.summary.facts, at) for each in outlines for at in range(len(each.summary.facts))
    ]
    tokens, starts, _ = sentences
    counts = np.append(0, (np.int64(FIGURES) >> tokens["kind"] & 1).cumsum())[starts]
    figures = np.diff(counts).tolist()
    rows = [
        (row - at + before, row)
        for row, (facts, at) in enumerate(places)
        if facts[at].updates and figures[row]
        for before in range(at)
        if figures[row - at + before] and facts[before].group != facts[at].updates
    ]
    if not rows:
        return
    earlier, later = np.array(rows).T
    replaced = updating(Pairs(texts, sentences, earlier, later))
    # A report can also come late, when the story has had a higher toll already. A toll that is
    # revised down is no such report.
    outdated = updating(Pairs(texts, sentences, later, earlier))
    signs = dict(zip(EVIDENCE, evidence(outdated).T, strict=True))
    rising = (signs["toll_rose"] > 0) & (signs["revises"] >= 0)
    for row in {*replaced.first.tolist(), *outdated.first[rising].tolist()}:
        facts, at = places[row]
        facts[at] = facts[at]._replace(superseded=True)


def _story(outline: Outline, readings: list[_Reading]) -> Story:
    summary, facts = outline.summary, outline.summary.facts
    stems = [
        {stem: weight for stem, kind, weight, _, _ in reading.tokens if _TELLING >> kind & 1}
        for reading in readings
    ]
    scores = _scores(facts, stems)
    title = _title(facts, stems, scores) if facts else None
    in_order = readings if title is None else [readings[title], *readings]
    first, last = map(format_time, summary.times) if summary.times else (None, None)
    sources = summary.main_sources(_SOURCES)
    story = Story(
        story=outline.story,
        title=None if title is None else facts[title].text,
        keywords=_keywords(in_order, scores),
        size=summary.size,
        sources=sources,
        first_time=first,
        last_time=last,
        growth=summary.minutes.total(),
        facts=list(map(_fact, facts, readings)),
        left_out=LeftOut(
            facts=summary.fact_count - len(facts), sources=len(summary.sources) - len(sources)
        ),
        closed=outline.closed or not summary.size,
        merged_into=outline.merged_into,
    )
    if summary.scope is not None:
        story["scope"] = summary.scope
    return story


def _fact(told: Told, reading: _Reading) -> Fact:
    verb = next((sense for *_, tag, sense in reading.tokens if tag == VERB and sense >= 0), None)
    fact = Fact(
        group=told.group,
        id=told.id,
        text=told.text,
        time=None if told.time is None else format_time(told.time),
        repeats=told.size - 1,
        updates=told.updates,
        superseded=told.superseded,
        verb_cluster="NO_VERB" if verb is None else load_lexicon().label(verb),
    )
    if told.fields is not None:
        fact["fields"] = told.fields
    return fact


def _scores(facts: Sequence[Told], stems: Sequence[dict[int, int]]) -> dict[int, float]:
    """How much each word says of the story: by its rarity, and by the facts that have it."""
    scores: dict[int, float] = {}
    uses = Counter[int]()
    for fact, weights in zip(facts, stems, strict=True):
        told = 1 + math.log(fact.size)
        uses.update(weights.keys())
        for stem, weight in weights.items():
            scores[stem] = scores.get(stem, 0.0) + told * weight
    shared = {stem: score for stem, score in scores.items() if uses[stem] > 1}
    return shared or scores


def _title(facts: Sequence[Told], stems: Sequence[dict[int, int]], scores: dict[int, float]) -> int:
    """The fact that has the story's main words, is often told, reads well and still holds."""

    def merit(at: int) -> float:
        fact = facts[at]
        central = sum(scores.get(stem, 0.0) for stem in stems[at]) / math.sqrt(len(stems[at]) + 12)
        standing = 0.25 if fact.superseded else 1.0
        return central * math.pow(fact.size, 0.25) * standing / (1 + flaws(fact.text) / 3)

    return max(range(len(facts)), key=merit)


def _keywords(readings: Sequence[_Reading], scores: dict[int, float]) -> list[str]:
    """The words with the highest scores, each as it is first written.

    Where a token is one character, neighbours that both score make one word.
    """
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)[: 3 * _KEYWORDS]
    places: dict[int, tuple[_Reading, int]] = {}
    for reading in reversed(readings):
        places |= {token[0]: (reading, at) for at, token in enumerate(reading.tokens)}
    keywords: dict[str, str] = {}
    used: set[int] = set()
    for stem in ranked:
        if len(keywords) == _KEYWORDS:
            break
        if stem not in used:
            reading, at = places[stem]
            first, last = (
                _run(reading, at, scores) if reading.tokens[at][1] == kinds.GLYPH else (at, at)
            )
            used.update(token[0] for token in reading.tokens[first : last + 1])
            word = reading.words.phrase(first, last)
            keywords.setdefault(word.casefold().lstrip("#"), word)
    return [word for word in keywords.values() if word]


def _run(reading: _Reading, at: int, scores: dict[int, float]) -> tuple[int, int]:
    """The characters around `at` whose pairs are about as common in the story as its own."""
    tokens = reading.tokens
    least = scores[tokens[at][0]] * 0.8

    def holds(place: int) -> bool:
        return tokens[place][1] == kinds.GLYPH and scores.get(tokens[place][0], 0.0) >= least

    runs = (list(run) for _, run in groupby(range(len(tokens)), holds))
    run = next(run for run in runs if at in run)
    follows = run[-1] + 1 < len(tokens) and tokens[run[-1] + 1][1] == kinds.GLYPH
    return run[0], min(run[-1] + follows, run[0] + _LONGEST_RUN - 1)
