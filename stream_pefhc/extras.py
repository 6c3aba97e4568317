"""Libraries that only some commands need, and what to tell a user who lacks them."""

import contextlib
from collections.abc import Iterator

from stream_pefhc.errors import SettingsError


@contextlib.contextmanager
def needs(extra: str, purpose: str) -> Iterator[None]:
    """Put around the imports from an extra. `purpose` is the command or flag that asked."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SettingsError(
            f"{purpose} needs {error.name}, which comes with the {extra} extra: "
            f"pip install 'stream-pefhc[{extra}]', or in a checkout pip install '.[{extra}]'"
        ) from None
