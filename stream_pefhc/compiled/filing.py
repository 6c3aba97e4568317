"""Where machine code is kept: in the user's cache folder, under a hash of its source."""

import atexit
import functools
import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs

CHECKED = os.environ.get("NUMBA_BOUNDSCHECK", "0") != "0"
"""Whether machine code checks every index, as it does in the tests."""

_ROOT = Path(__file__).parent.parent
_COMPILER = Path(__file__).with_name("machine.py")
_IMPORT = re.compile(
    rb"^(?:import (stream_pefhc[\w.]*)|from (stream_pefhc[\w.]*) import (\([^)]*|.*))", re.MULTILINE
)


def _imported(code: bytes) -> Iterator[Path]:
    """The files of this package that the code imports at its top level."""
    for whole, package, names in _IMPORT.findall(code):
        module = _ROOT.joinpath(*(whole or package).decode().split(".")[1:])
        inside = (module / f"{name}.py" for name in re.findall(r"\w+", names.decode()))
        yield from filter(Path.is_file, [module.with_suffix(".py"), *inside])


@functools.cache
def digest(source: Path) -> str:
    """A hash of a module and all that it imports.

    Numba copies imported kernels and constants into the machine code, but watches only one file.
    """
    code = source.read_bytes()
    return hashlib.sha256(code + str([*map(digest, _imported(code))]).encode()).hexdigest()[:16]


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("stream-pefhc"))


@functools.cache
def writable_folder() -> Path:
    """The user's cache, or one for this run alone where that is read-only."""
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        print(f"pefhc: cannot write to {folder}; set NUMBA_CACHE_DIR", file=sys.stderr)
        folder = Path(tempfile.mkdtemp(prefix="pefhc-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@functools.cache
def _compiler() -> str:
    return hashlib.sha256(_COMPILER.read_bytes()).hexdigest()[:8] + "-checked" * CHECKED


def shelf(source: str) -> Path:
    """The place of a module's machine code within a cache folder, wherever the module lies."""
    return Path(_compiler(), f"{Path(source).stem}-{digest(Path(source))}")
