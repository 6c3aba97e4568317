"""A user's own names for things, such as tickers and clubs: `Kelbro Motors = KLB, Kelbro`."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import xxhash

from stream_pefhc.errors import SettingsError
from stream_pefhc.text.cleaning import normalise

MAX_BYTES = 2_000_000
MAX_NAME_LENGTH = 200

_EXAMPLE = "write a name, then '=', then its other names with commas between them"


@dataclass(frozen=True)
class Aliases:
    """Two files that differ only in layout or order give equal objects."""

    names: tuple[tuple[str, ...], ...] = ()
    """The names of each thing, cleaned, and its main name first."""

    @cached_property
    def fingerprint(self) -> int:
        return xxhash.xxh3_64_intdigest(repr(self.names).encode())

    def __hash__(self) -> int:
        return self.fingerprint


NO_ALIASES = Aliases()


def read_aliases(path: str | Path | None) -> Aliases:
    if not path:
        return NO_ALIASES
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise SettingsError(f"{path}: a file of aliases may have {MAX_BYTES:,} bytes at most")
        text = content.decode("utf-8-sig")
    except OSError as error:
        raise SettingsError(f"{path}: cannot read the aliases: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise SettingsError(f"{path}, line {line}: not UTF-8; save the file as UTF-8") from None
    return _gathered(_lines(text, path), path)


def _lines(text: str, path: str | Path) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and names. "# " starts a comment, since "#name" is a hashtag."""
    for number, written in enumerate(text.splitlines(), 1):
        line = normalise(written).casefold()
        if not line or line.startswith("# ") or (line[0] == "#" and "=" not in line):
            continue
        line = line.partition(" # ")[0]
        main, _, others = line.partition("=")
        try:
            fields = [main.strip(' "'), *next(csv.reader([others.strip()], skipinitialspace=True))]
        except csv.Error as error:
            raise SettingsError(f"{path}, line {number}: {error}") from None
        names = [name.strip() for name in fields if name.strip()]
        if len(names) < 2 or not fields[0] or "=" in others or ";" in others:
            raise SettingsError(f"{path}, line {number}: {_EXAMPLE}")
        for name in names:
            if len(name) > MAX_NAME_LENGTH or not any(map(str.isalnum, name)):
                cause = f"a name needs a letter or digit, and {MAX_NAME_LENGTH} characters at most"
                raise SettingsError(f"{path}, line {number}: {name[:40]!r}: {cause}")
        yield number, names


def _gathered(lines: Iterable[tuple[int, list[str]]], path: str | Path) -> Aliases:
    """Lines with one main name add up. A name that stands for two things is refused."""
    owners: dict[str, tuple[str, int]] = {}
    things: dict[str, set[str]] = {}
    for number, names in lines:
        for name in names:
            owner, earlier = owners.setdefault(name, (names[0], number))
            if owner != names[0]:
                cause = f"{name!r} already stands for {owner!r} on line {earlier}"
                raise SettingsError(f"{path}, line {number}: {cause}; keep one of the two")
        things.setdefault(names[0], set()).update(names)
    return Aliases(tuple((main, *sorted(things[main] - {main})) for main in sorted(things)))
