"""Settings of the decoder."""

import io
from dataclasses import dataclass
from typing import Literal

from stream_pefhc.settings.option import option

TimeFormat = Literal["auto", "day-first", "month-first", "seconds", "milliseconds", "spreadsheet"]


def _encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise ValueError(name) from None
    return name


@dataclass(frozen=True, kw_only=True)
class EncodingSettings:
    """Files"""

    encoding: str = option(
        "utf-8-sig", "the encoding of files, such as cp1252 or utf-16", parse=_encoding
    )


@dataclass(frozen=True, kw_only=True)
class InputSettings(EncodingSettings):
    """Input"""

    input_format: Literal["auto", "lines", "json", "table", "feed"] = option(
        "auto", "what files hold; by default it is told from their name and first lines"
    )
    text_field: str | None = option(
        None, "the text's column, by name or by number from 1, or its dotted path"
    )
    id_field: str | None = option(
        None, "the column or dotted path of the id; `none` names records by their place"
    )
    time_field: str | None = option(
        None, "the column or dotted path of the time; `none` ignores times"
    )
    source_field: str | None = option(
        None, "the column or dotted path of the publisher; `none` ignores publishers"
    )
    scope_field: str | None = option(
        None, "records match only within one value of this field, such as a customer or a topic"
    )
    keep: str | None = option(
        None, "your fields to carry to every event under `fields`, parted by commas"
    )
    order: Literal["time", "given"] = option(
        "time", "the order in which files' records are judged; a pipe's is always as given"
    )
    time_format: TimeFormat = option(
        "auto", "how to read a time that could mean two things, such as 01/02/2024 or 45292"
    )
    key_as_id: bool = option(False, "a Kafka message without an id of its own takes its key")
    split_sentences: bool = option(
        False, "each text is a document: judge its sentences, with the ids ID#1, ID#2 and so on"
    )

    @property
    def scoped(self) -> bool:
        return self.scope_field not in (None, "none")

    @property
    def kept(self) -> list[str]:
        return [name for name in map(str.strip, (self.keep or "").split(",")) if name]
