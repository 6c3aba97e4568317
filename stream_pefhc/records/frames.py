"""Data frames, series and arrays to rows. narwhals speaks to pandas, Polars and Arrow alike."""

import sys
from typing import Any

import numpy as np

from stream_pefhc.errors import InputError
from stream_pefhc.records.columns import unnamed
from stream_pefhc.records.grids import Grid

_LIBRARIES = ("pandas", "polars", "pyarrow", "modin", "cudf")


def as_frame(data: Any) -> Any:
    """The narwhals frame or series of `data`, or None if it is neither."""
    if type(data) is list or not any(library in sys.modules for library in _LIBRARIES):
        return None
    import narwhals as nw

    pandas = sys.modules.get("pandas")
    if pandas and isinstance(data, pandas.Index | pandas.api.extensions.ExtensionArray):
        data = pandas.Series(data)
    elif pandas and isinstance(data, pandas.DataFrame) and not data.columns.is_unique:
        raise InputError("two of the frame's columns have one name; rename or drop one")
    elif (arrow := sys.modules.get("pyarrow")) and isinstance(data, arrow.Array):
        data = arrow.chunked_array([data])
    frame = nw.from_native(data, pass_through=True, allow_series=True)
    if isinstance(frame, nw.LazyFrame):
        return frame.collect()
    return frame if isinstance(frame, nw.DataFrame | nw.Series) else None


def contents(data: Any) -> Grid | list[Any] | None:
    """A table's rows, or a series' values with None for those missing. None for anything else."""
    if isinstance(data, np.ndarray):
        rows = data.tolist()
        if data.ndim == 1 and not data.dtype.names:
            return [present(value) for value in rows]
        if data.ndim != (1 if data.dtype.names else 2):
            raise InputError(f"an array of records has one or two dimensions, not {data.ndim}")
        header = list(data.dtype.names or unnamed(data.shape[1]))
        return _grid(header, [[*map(present, row)] for row in rows])
    if (frame := as_frame(data)) is None:
        return None
    if not hasattr(frame, "columns"):
        return _values(frame)
    header = [str(name) for name in frame.columns]
    if list(frame.columns) == list(range(len(header))):
        header = unnamed(len(header))  # as pandas reads a file that has no header
    columns = list(map(_values, frame.iter_columns()))
    if frame.implementation.is_pandas_like():
        index = frame.to_native().index  # which may hold the ids or the times
        for name in (each for each in index.names if type(each) is str and each not in header):
            header.append(name)
            columns.append([*map(present, index.get_level_values(name))])
    return _grid(header, list(zip(*columns, strict=True)))


def _grid(header: list[str], rows: list[Any]) -> Grid:
    if not header:
        return Grid("row", ["text"], [])
    return Grid("row", header, [list(enumerate(rows))])


def _values(series: Any) -> list[Any]:
    return [*map(present, series.to_list())]


def present(value: Any) -> Any:
    """None for NaN and for pandas's NA and NaT, and Python's own value for one of numpy's."""
    if value is None or type(value) is str:
        return value
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]")
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if type(value).__name__ in ("NAType", "NaTType") or (type(value) is float and value != value):
        return None
    return value
