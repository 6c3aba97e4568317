"""What the Python interface gives back."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from stream_pefhc.engine.events import Pair
from stream_pefhc.errors import InputError
from stream_pefhc.output.columns import event_types, names_beside
from stream_pefhc.records.grids import as_text


@dataclass(frozen=True, slots=True)
class Result:
    """A record's verdict, and its pairs with earlier records, the best first."""

    id: str
    text: str
    status: Literal["new", "duplicate", "deleted", "skipped"]
    """`deleted` where the id has been forgotten, and `skipped` where a row's text is missing.

    Such a record is neither judged nor kept.
    """
    group: str
    duplicate_of: str | None = None
    score: float | None = None
    pairs: tuple[Pair, ...] = ()
    story: str | None = None
    """The id of the record that began its story, as known on arrival. None if it was not judged."""
    updates: str | None = None
    """The earlier record whose fact it changes or sharpens."""
    relation: Literal["same", "covered"] | None = None
    scope: str | None = None
    fields: dict[str, Any] | None = None
    """The user's own, as `keep` or `fields` gave them."""
    revised: Literal["released", "regrouped", "corrected"] | None = None
    """Why the verdict is no longer the one that the record first got."""

    @property
    def is_duplicate(self) -> bool:
        return self.status == "duplicate"


class Results(list[Result]):
    """One for each record or row, in the order in which they were given."""

    def __init__(self, results: Iterable[Result] = (), frame: Any = None) -> None:
        """`frame` is the narwhals frame or series that held the records."""
        super().__init__(results)
        self._frame = frame

    def to_frame(self) -> Any:
        """The input's columns and then the verdict's, in the input's library and with its index."""
        import narwhals as nw

        if (frame := self._frame) is None:
            raise InputError(
                "the records were no frame or series; make one, as in pandas.DataFrame(results)"
            )
        if isinstance(frame, nw.Series):
            frame = frame.alias(frame.name or "text").to_frame()
        types = event_types("verdicts")
        del types["text"]
        ids = [result.id for result in self]
        if "id" in frame.columns and list(map(as_text, frame["id"].to_list())) == ids:
            del types["id"]
        # pandas 2 would turn None into "None" if it were told that a column holds strings.
        strings = None if frame.implementation.is_pandas_like() else nw.String
        columns = [
            nw.new_series(
                name,
                [getattr(result, field) for result in self],
                nw.Float64 if types[field] is float else strings,
                backend=frame.implementation,
            )
            for field, name in names_beside(frame.columns, types).items()
        ]
        return frame.with_columns(columns).to_native()
