"""Numba kernels, compiled once and kept in the user's cache folder."""

import functools
import hashlib
import importlib
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import caching, event

Function = TypeVar("Function", bound=Callable[..., Any])

config: Any = numba.config  # filled in at import, so it has no declared attributes

_ROOT = Path(__file__).parent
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
    options = f"{numba.__version__} {config.BOUNDSCHECK} {list(map(digest, _imported(code)))}"
    return hashlib.sha256(code + options.encode()).hexdigest()[:16]


@functools.cache
def _cache_folder() -> Path:
    """The user's cache, or one for this run alone where there is no writable home."""
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("stream-pefhc"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        print(f"pefhc: cannot write to {folder}; set NUMBA_CACHE_DIR", file=sys.stderr)
        return Path(tempfile.mkdtemp(prefix="pefhc-"))
    return folder


class ContentLocator(caching.UserProvidedCacheLocator):
    """Files kernels by their source alone, so a read-only or moved install finds them too."""

    def __init__(self, function: Callable[..., Any], source: str) -> None:
        self._py_file = source
        self._lineno = function.__code__.co_firstlineno
        self._cache_path = str(_cache_folder() / f"{Path(source).stem}-{digest(Path(source))}")

    def get_source_stamp(self) -> str:
        return self._cache_path

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> "ContentLocator":
        return cls(py_func, py_file)


class _Announcer(event.Listener):
    """Explains the pause of a first run."""

    announced = False

    def on_start(self, compilation: event.Event) -> None:
        module = compilation.data["dispatcher"].py_func.__module__ or ""
        if not self.announced and module.startswith("stream_pefhc"):
            self.announced = True
            print("pefhc: compiling for this machine; later runs skip this", file=sys.stderr)

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())


def _spare_linear_algebra() -> None:
    """Numba imports all of scipy.linalg just to see whether it is there, a fifth of a short run.

    It wants it for `np.convolve` and `np.correlate`, which work without it and no kernel uses.
    """
    name = "scipy.linalg.cython_blas"
    if name not in sys.modules:
        sys.modules[name] = cast(Any, None)  # makes importing it fail at once
        try:
            importlib.import_module("numba.np.arraymath")
        finally:
            del sys.modules[name]


_spare_linear_algebra()


def _compile(function: Function, **options: Any) -> Function:
    others = config.CACHE_LOCATOR_CLASSES
    config.CACHE_LOCATOR_CLASSES = f"{__name__}.{ContentLocator.__name__}"
    try:
        options["no_cfunc_wrapper"] = True
        jit = numba.njit(cache=True, nogil=True, error_model="numpy", **options)
        return cast(Function, jit(function))
    finally:
        config.CACHE_LOCATOR_CLASSES = others


def kernel(function: Function) -> Function:
    """Compile a function that may allocate and return arrays."""
    return _compile(function, _nrt=True)


def inner(function: Function) -> Function:
    """Compile a function that only reads and fills the arrays that it is given.

    It does no reference counting, which otherwise costs more than a small function's own work,
    and it is inlined into its callers, to which every array would pass as seven words.
    """
    return _compile(function, _nrt=False, forceinline=not config.BOUNDSCHECK)
