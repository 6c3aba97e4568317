"""The one way in which a command writes a file that the user has named.

An output never replaces an input, nor a file that this product did not write. It takes the place
of an earlier output only once it is complete.
"""

import contextlib
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, Literal

from stream_pefhc.errors import SettingsError

Kind = Literal["report", "model", "chart"]

CHART_MARK = "Drawn by stream-pefhc"
"""Goes in a chart's metadata."""

# What shows that a file is an earlier output. PDF has its metadata at the end.
_MARKS: dict[Kind, bytes] = {
    "report": rb"(?s)\A<!doctype html>.*<title>[^<]*stream-pefhc",
    "model": rb'\A\s*\{\s*"format":\s*"stream-pefhc ',
    "chart": CHART_MARK.encode(),
}
_SEARCHED_BYTES = 2**20


class OutputFile:
    """Made before the long work, so that a path that cannot be used is refused at once."""

    def __init__(self, path: Path, flag: str, kind: Kind, inputs: Iterable[str] = ()) -> None:
        self.path = path
        self._name = f"{flag} {path}"
        self._kind = kind
        if path.is_dir() or not path.resolve().parent.is_dir():
            raise SettingsError(f"{self._name}: name a file in a folder that exists")
        for name in inputs:
            if _same_file(path, _input(name)) or path.resolve() == Path(name).resolve():
                raise SettingsError(f"{self._name} is one of the inputs; name another file")
        self._check()

    @contextlib.contextmanager
    def replacing(self) -> Iterator[Path]:
        """Gives the path to write to. If the block fails, the earlier file stays as it was."""
        if self._is_device():
            yield self.path
            return
        target = self.path.resolve()
        draft = target.with_name(f".pefhc-{os.urandom(6).hex()}{self.path.suffix}")
        try:
            draft.touch(exist_ok=False)
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            self._check()  # another file may have taken the name during a long run
            draft.replace(target)
        except OSError as error:
            raise SettingsError(f"{self._name} was not written: {error.strerror}") from None
        finally:
            draft.unlink(missing_ok=True)

    def _is_device(self) -> bool:
        """A pipe, or a name for standard output, is written to and never replaced."""
        return self.path.exists() and (not self.path.is_file() or _same_file(self.path, sys.stdout))

    def _check(self) -> None:
        if self._is_device():
            return
        exists = self.path.exists()
        if exists and self.path.stat().st_size and not self._is_ours():
            raise SettingsError(
                f"{self._name} would replace a file that is not a {self._kind} from pefhc; "
                "name another file for the output, or delete that one first"
            )
        folder = self.path.resolve().parent
        if not os.access(folder, os.W_OK) or (exists and not os.access(self.path, os.W_OK)):
            raise SettingsError(f"{self._name}: it or its folder is read-only; name another file")

    def _is_ours(self) -> bool:
        with self.path.open("rb") as file:
            return bool(re.search(_MARKS[self._kind], file.read(_SEARCHED_BYTES)))


def check_standard_output(inputs: Iterable[str]) -> None:
    """Refuse `pefhc dedup a.csv >> a.csv`, which would read its own output without end."""
    for name in inputs:
        if _same_file(_input(name), sys.stdout):
            shown = "standard input" if name == "-" else name
            raise SettingsError(f"the output is sent to {shown}, an input; send it to another file")


def _input(name: str) -> Path | IO[Any] | None:
    return sys.stdin if name == "-" else Path(name)


def _same_file(*files: Path | IO[Any] | None) -> bool:
    """Whether both are one regular file. A terminal is rightly both input and output."""
    try:
        first, second = (
            file.stat() if isinstance(file, Path) else os.fstat(file.fileno() if file else -1)
            for file in files
        )
    except (OSError, ValueError):
        return False
    return stat.S_ISREG(first.st_mode) and os.path.samestat(first, second)
