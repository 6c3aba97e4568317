"""One hash of all the data that analysis depends on."""

import functools
from pathlib import Path

import xxhash

_DATA = Path(__file__).parent.parent / "data"
_MODELS = ("recogniser", "stories", ".")


@functools.cache
def language_fingerprint(folder: Path = _DATA) -> str:
    """Covers every data file but the notices and the models, so a new one is not missed."""
    fingerprint = xxhash.xxh3_64()
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and path.suffix != ".md" and not name.startswith(_MODELS):
            fingerprint.update(path.read_bytes())
    return fingerprint.hexdigest()
