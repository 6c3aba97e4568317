"""Which column of a table has which role: by the user's options, by name, or by what it holds."""

from collections.abc import Sequence

from stream_pefhc.errors import InputError
from stream_pefhc.records import cells, names
from stream_pefhc.records.limits import shown
from stream_pefhc.records.names import Choice
from stream_pefhc.settings.inputs import InputSettings

SAMPLE_ROWS = 200

_BODY_WORDS = 12
_LONGEST_HEADLINE = 25
_ENOUGH_ROWS = 20

Columns = list[list[str]]
"""The first cells of each column, as text."""


def position(header: Sequence[str], wanted: str, flag: str) -> int:
    """Of the column that an option names, or numbers from 1."""
    if found := names.find(header, [wanted]):
        return found[0]
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(header):
        return int(wanted) - 1
    raise InputError(f"it has no column {wanted!r} for {flag} (it has: {names.listed(header)})")


def choose_columns(header: Sequence[str], sample: Columns, settings: InputSettings) -> Choice:
    """Raises InputError if no column holds the text, or if several might."""
    choice = names.choose(header, settings.split_sentences)
    options = {role: getattr(settings, f"{role}_field") for role in names.ROLES}
    if options["text"]:
        text = position(header, options["text"], "--text-field")
        choice = choice._replace(text=text, body=None)
    else:
        choice = _with_text(choice, header, sample, settings.split_sentences)
    texts = sample[choice.text or 0]
    choice = _with_unnamed(choice, header, sample)
    if choice.id is not None and _repeats(sample[choice.id], texts, 2):
        choice = choice._replace(id=None)  # it names an author or a category, and not the row
    chosen = {
        role: None if wanted == "none" else position(header, wanted, f"--{role}-field")
        for role, wanted in options.items()
        if wanted and role != "text"
    }
    return choice._replace(**chosen)  # type: ignore[arg-type]


def _with_text(choice: Choice, header: Sequence[str], sample: Columns, documents: bool) -> Choice:
    if choice.doubtful and choice.text is not None and choice.body is not None:
        titles, bodies = sample[choice.text], sample[choice.body]
        headlines = cells.reads_as_headline(cells.usual_words(titles), cells.usual_words(bodies))
        # A thread's title stands beside each of its posts.
        if any(bodies) and (not headlines or _repeats(titles, bodies, 5)):
            return choice._replace(text=choice.body, body=None)
    named = (choice.id, choice.time, choice.day, choice.source, choice.link)
    if choice.text is not None and (choice.english or cells.holds_prose(sample[choice.text])):
        if documents or cells.usual_words(articles := sample[choice.text]) <= cells.ARTICLE_WORDS:
            return choice
        # The articles' headlines may be under any name, such as `subject` or `name`.
        beside = [
            at
            for at, held in enumerate(sample)
            if at not in named
            and 4 <= cells.usual_words(held) <= _LONGEST_HEADLINE
            and not names.OTHER_THING.search(header[at])
            and cells.holds_prose(held)
            and not _repeats(held, articles, 2)
        ]
        return choice._replace(text=beside[0], body=choice.text) if len(beside) == 1 else choice
    prose = [at for at, held in enumerate(sample) if at not in named and cells.holds_prose(held)]
    if not prose and choice.text is not None:
        return choice
    if len(sample) == 1 and not cells.holds_values(sample[0]):
        return choice._replace(text=0, body=None)
    # An outlet's or a category's name may be as long as a headline, but it keeps coming back.
    varied = [at for at in prose if not any(_repeats(sample[at], sample[o], 3) for o in prose)]
    by_length = sorted((cells.usual_words(sample[at]), at) for at in varied)
    if len(by_length) > 1:
        (least, _), (second, _), (most, _) = by_length[0], by_length[1], by_length[-1]
        if documents and most >= 3 * by_length[-2][0]:
            del by_length[:-1]
        elif 4 <= least <= _LONGEST_HEADLINE and second >= max(2 * least, _BODY_WORDS):
            del by_length[1:]
    if len(by_length) == 1:
        return choice._replace(text=by_length[0][1], body=None)
    if not varied:
        raise InputError(
            "no column has a text's usual name or holds sentences; name or number it with "
            f"--text-field (it has: {names.listed(header)})"
        )
    candidates = (
        f"--text-field {at + 1} for {shown(header[at])} ({shown(next(filter(None, sample[at])))})"
        for at in varied[:6]
    )
    raise InputError(f"several columns may be the text; pass {', or '.join(candidates)}")


def _with_unnamed(choice: Choice, header: Sequence[str], sample: Columns) -> Choice:
    """Find a time whose name is not understood, and in a table without names, the id."""
    taken = (choice.text, choice.body, choice.id, choice.source, choice.link)
    free = [at for at in range(len(sample)) if at not in taken]
    headless = list(header) == unnamed(len(header))
    if choice.time is None:
        own = (at for at in free if not names.OTHER_THING.search(header[at]))
        found = [at for at in own if cells.holds_dates(sample[at], choice.english)]
        found += [at for at in free if headless and cells.holds_numeric_times(sample[at])]
        # Beside usual names, several unusual ones are likely the dates of other things.
        if len(found) == 1 or (found and not choice.english):
            choice = choice._replace(time=found[0])
    if headless:
        ids = (at for at in free if at != choice.time and cells.holds_ids(sample[at]))
        choice = choice._replace(id=next(ids, None))
    return choice


def _repeats(column: Sequence[str], other: Sequence[str], times: int) -> bool:
    """Whether, over enough rows to tell, `other` has that many times as many different cells."""
    rows = [(cell, beside) for cell, beside in zip(column, other, strict=True) if cell.strip()]
    different = len({cell for cell, _ in rows}), len({beside for _, beside in rows})
    return len(rows) >= _ENOUGH_ROWS and different[0] * times <= different[1]


def unnamed(width: int) -> list[str]:
    """The names of the columns of a table that has no header."""
    return [f"column_{number}" for number in range(1, width + 1)]


def unique_names(header: Sequence[str]) -> list[str]:
    """A name for each column that no other has, so that none is lost from a record."""
    keys: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        while not name or name in keys:
            name = f"{name or 'column'}_{number}"
        keys[name] = None
    return list(keys)
