"""Parquet files, through pyarrow, a few rows at a time."""

import contextlib
from collections.abc import Iterator
from typing import Any

from stream_pefhc.errors import InputError
from stream_pefhc.records.grids import Grid, Rows
from stream_pefhc.records.streams import Binary

_ROWS = 1_000
_BUFFER = 2**20


def parquet_grid(file: Binary, types: dict[str, Any] | None = None) -> Grid:
    """Rows are numbered from 1. Each column's type is added to `types`."""
    import pyarrow as pa
    import pyarrow.parquet

    with _reading():
        table = pyarrow.parquet.ParquetFile(file.content, buffer_size=_BUFFER, pre_buffer=False)
        declared = table.schema_arrow
    schema = pa.schema(field.with_type(_readable(field.type)) for field in declared)
    if types is not None:
        types.update(zip(schema.names, schema.types, strict=True))

    def batches() -> Iterator[Rows]:
        first = 1
        with _reading():
            for batch in table.iter_batches(_ROWS, use_threads=False):
                columns = (
                    (column if column.type == type else column.cast(type, safe=False)).to_pylist()
                    for column, type in zip(batch.columns, schema.types, strict=True)
                )
                yield list(enumerate(zip(*columns, strict=True), first))
                first += len(batch)

    return Grid(file.name, schema.names, batches(), batches)


def _readable(type: Any) -> Any:
    """Python's times have no nanoseconds, and plain values convert faster than coded ones."""
    import pyarrow as pa

    if pa.types.is_timestamp(type) and type.unit == "ns":
        return pa.timestamp("us", type.tz)
    return type.value_type if pa.types.is_dictionary(type) else type


@contextlib.contextmanager
def _reading() -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"it cannot be read as Parquet ({cause}); copy or write it again"
        ) from None
