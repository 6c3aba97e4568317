"""A file or pipe as text that arrives in pieces, in bounded memory."""

import codecs
import contextlib
import importlib
import io
import os
import re
import select
import stat
import sys
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any, Literal, NamedTuple

from stream_pefhc.errors import InputError
from stream_pefhc.records import limits

HEAD_LINES = 50
_CHUNK = 2**18
_ENDLESS = 16 * limits.MAX_MESSAGE
_COMPRESSIONS = {
    b"\x1f\x8b": "gzip",
    b"\xfd7zXZ\0": "lzma",
    b"\x28\xb5\x2f\xfd": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
    **{b"BZh%d%b" % (n, block): "bz2" for n in range(1, 10) for block in (b"1AY&", b"\x17rE8")},
}
_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_UTF_16_MARKS = ("\udcff\udcfe", "\udcfe\udcff")
_BINARY = "it is binary or UTF-16; unpack or convert it, or pass --encoding utf-16"
_OFFICE_DOCUMENT = "it is an office document but not a workbook; save it as plain text in UTF-8"
_IN_X_ARCHIVE = re.compile(r"(?:^|/)data/(?:tweets?(?:-part\d+)?|js/tweets/\w+)\.js$")


class Binary(NamedTuple):
    """A table that is not text. Its content can seek."""

    name: str
    format: Literal["parquet", "workbook"]
    content: Any


class Stream:
    """`text` has arrived and is not yet used. It starts on line `line`, and lines end in \\n."""

    def __init__(self, name: str, binary: Any, encoding: str, pipe: Any = None) -> None:
        self.name = name
        self.text = ""
        self.line = 1
        self.ended = False
        self.bytes_read = 0
        self._binary = binary
        self._pipe = pipe
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)

    @property
    def suffix(self) -> str:
        path = PurePath(self.name.lower())
        return (path.with_suffix("") if path.suffix in _COMPRESSED_SUFFIXES else path).suffix

    @property
    def is_pipe(self) -> bool:
        return self._pipe is not None

    def would_wait(self) -> bool:
        if self._pipe is None or self.ended:
            return False
        try:
            return not select.select([self._pipe], [], [], 0)[0]
        except (OSError, ValueError):
            return True

    def read(self) -> None:
        """Waits for more text, and takes what has come."""
        try:
            chunk = self._binary.read1(_CHUNK)
            self.text += self._decoder.decode(chunk, final=not chunk)
        except UnicodeError:
            raise InputError("it is not in the encoding that --encoding names") from None
        except Exception as error:  # each decompressor has errors of its own
            raise InputError(
                f"it is damaged or cut short after line {self.line - 1:,} ({error}); "
                "copy or fetch it again"
            ) from None
        self.bytes_read += len(chunk)
        self.ended = not chunk

    def head(self) -> list[str]:
        """The lines that have arrived, from the first that is not blank."""
        while True:
            blank = len(self.text) - len(self.text.lstrip())
            self.drop(self.text.rfind("\n", 0, blank) + 1)
            if self.ended or "\n" in self.text or len(self.text) > limits.MAX_MESSAGE:
                break
            self.read()
        if self.text.count("\0", 0, 100) > 3 or self.text.startswith(_UTF_16_MARKS):
            raise InputError(_BINARY)
        *lines, rest = self.text.split("\n", HEAD_LINES)
        return lines or ([] if self.ended and not rest.strip() else [rest])

    def drop(self, count: int) -> None:
        self.line += self.text.count("\n", 0, count)
        self.text = self.text[count:]

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """Whole lines as they arrive, with the first one's number. One too long is cut short."""
        while True:
            lines = self.text.split("\n")
            self.text = lines.pop()
            too_long = len(self.text) > limits.MAX_MESSAGE
            if too_long or (self.ended and self.text):
                lines.append(self.text)
            self.line += len(lines)
            yield self.line - len(lines), lines
            if self.ended:
                return
            if too_long:
                self._skip_line()
            else:
                self.read()

    def _skip_line(self) -> None:
        give_up_at = self.bytes_read + _ENDLESS
        while "\n" not in self.text and not self.ended:
            if self.bytes_read > give_up_at:
                raise InputError(f"line {self.line - 1:,} does not end; put one record on a line")
            self.text = ""
            self.read()
        self.text = self.text.partition("\n")[2]


def name_of(path: str | os.PathLike[str]) -> str:
    return "stdin" if path == "-" else os.fsencode(path).decode(errors="backslashreplace")


def open_streams(path: str | os.PathLike[str], encoding: str) -> Iterator[Stream | Binary]:
    """What a file holds, or each file in a zip archive. `-` is standard input."""
    if path == "-" and sys.stdin is None:
        raise InputError("it is closed; pipe records in, or name a file")
    with contextlib.ExitStack() as stack:
        try:
            file: Any = sys.stdin.buffer if path == "-" else stack.enter_context(_open(Path(path)))
            if not hasattr(file, "peek"):
                file = io.BufferedReader(file)
            file.peek(8)
        except OSError as error:
            raise InputError(f"{error.strerror or error}; check the path") from None
        yield from _unpacked(name_of(path), file, encoding, None if _is_file(file) else file)


def is_regular_file(path: str | os.PathLike[str]) -> bool:
    """Whether it can be read twice. One that is missing fails in the same way each time."""
    if path == "-":
        return sys.stdin is not None and sys.stdin.seekable() and _is_file(sys.stdin.buffer)
    try:
        mode = Path(path).stat().st_mode
    except (OSError, ValueError):
        return True
    # On some systems, each opening of /dev/stdin goes on where the last one stopped.
    return (stat.S_ISREG(mode) or stat.S_ISDIR(mode)) and not os.fspath(path).startswith("/dev/")


def _unpacked(
    name: str, file: Any, encoding: str, pipe: Any = None, nested: bool = False
) -> Iterator[Stream | Binary]:
    magic = file.peek(8)
    if not magic:
        return
    with contextlib.ExitStack() as stack:
        if not magic.startswith((b"PAR1", b"\xd0\xcf\x11\xe0", b"PK\x03\x04")):
            for start, module in _COMPRESSIONS.items():
                if magic.startswith(start):
                    file = stack.enter_context(importlib.import_module(module).open(file))
            yield Stream(name, file, encoding, pipe)
            return
        if pipe is not None:
            file = stack.enter_context(_saved(pipe))
        if magic.startswith(b"PK"):
            yield from _members(name, file, encoding, nested)
        else:
            yield Binary(name, "parquet" if magic.startswith(b"PAR1") else "workbook", file)


@contextlib.contextmanager
def _saved(pipe: Any) -> Iterator[Any]:
    """These formats keep their index at the end, so all of a pipe must come first."""
    import shutil
    import tempfile

    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(pipe, copy)
        copy.seek(0)
        yield copy


def _open(path: Path) -> io.BufferedReader:
    if path.is_dir():
        raise InputError(f"it is a folder; name the files in it, as in {name_of(path / '*')}")
    if str(path).startswith(("http:", "https:")) and not path.exists():
        raise InputError("links are not fetched; pipe it in, as in `curl URL | pefhc dedup -`")
    return path.open("rb")


def _is_file(file: Any) -> bool:
    try:
        return stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    except OSError:
        return True


def _members(name: str, file: Any, encoding: str, nested: bool) -> Iterator[Stream | Binary]:
    import zipfile

    try:
        with zipfile.ZipFile(file) as archive:
            held = archive.namelist()
            if "content.xml" in held or any(each.startswith("xl/workbook.") for each in held):
                file.seek(0)
                yield Binary(name, "workbook", file)
                return
            if {"[Content_Types].xml", "mimetype"} & set(held):
                raise InputError(_OFFICE_DOCUMENT)
            if nested:
                raise InputError(f"{name} is an archive within an archive; unzip it first")
            members = [
                member
                for member in archive.infolist()
                if not member.is_dir() and not PurePath(member.filename).name.startswith(".")
            ]
            # X's archive also holds pictures, private messages and the program that shows them.
            for member in [m for m in members if _IN_X_ARCHIVE.search(m.filename)] or members:
                with archive.open(member) as binary:
                    yield from _unpacked(f"{name}/{member.filename}", binary, encoding, nested=True)
    except (zipfile.BadZipFile, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"the archive cannot be opened ({error}); unzip it first") from None
