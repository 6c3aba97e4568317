"""Settings of the decoder."""

from dataclasses import dataclass

from stream_pefhc.settings.option import option


@dataclass(frozen=True, kw_only=True)
class InputSettings:
    """Input"""

    text_field: str | None = option(None, "the column or dotted path of the text")
    id_field: str | None = option(None, "the column or dotted path of the id")
    time_field: str | None = option(None, "the column or dotted path of the time")
