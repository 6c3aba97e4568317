"""What the commands that judge files share."""

from collections.abc import Iterator

from stream_pefhc.engine.engine import Engine
from stream_pefhc.records.items import Item
from stream_pefhc.records.streams import is_regular_file


def read_ahead(
    engine: Engine, files: list[str], batches: Iterator[list[Item]]
) -> Iterator[list[Item]]:
    """Only files are read ahead: a pipe's verdicts must not wait for its next records."""
    return engine.ahead(batches) if all(map(is_regular_file, files)) else batches
