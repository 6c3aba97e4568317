"""Find the tweets and headlines that say the same thing in other words."""

from typing import TYPE_CHECKING, Any

from stream_pefhc.errors import PefhcError

if TYPE_CHECKING:
    from stream_pefhc.api import Comparison, Deduplicator, Result, Results, compare

__all__ = ["Comparison", "Deduplicator", "PefhcError", "Result", "Results", "compare"]


def __getattr__(name: str) -> Any:
    """Import the interface when it is first used, so that `pefhc --help` loads no numba."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from stream_pefhc import api

    return getattr(api, name)
