"""One frozen object behind the flags, the `PEFHC_*` variables and the reference page."""

import dataclasses
import difflib
import functools
import os
import re
import typing
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal

from stream_pefhc.errors import SettingsError
from stream_pefhc.settings.engine import (
    ClusterSettings,
    EngineSettings,
    NameSettings,
    RecogniserSettings,
    StoreSettings,
)
from stream_pefhc.settings.inputs import InputSettings
from stream_pefhc.settings.option import duration, spell_duration
from stream_pefhc.settings.services import KafkaSettings, WorkerSettings

_PREFIX = "PEFHC_"
_SERVICE_LINK = re.compile(
    r"\w+_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)=.*"
    r"|\w+_PORT=(tcp|udp|sctp)://.*"
)
"""Kubernetes sets such variables for each service, and a service may be named pefhc or pefhc-x."""
_SWITCH = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("0", "false", "no", "off"), False
)


@dataclass(frozen=True, kw_only=True)
class Settings(
    WorkerSettings,
    KafkaSettings,
    StoreSettings,
    ClusterSettings,
    EngineSettings,
    NameSettings,
    RecogniserSettings,
    InputSettings,
):
    """Every setting, checked when it is made."""

    def __post_init__(self) -> None:
        for spec in specs().values():
            spec.check(getattr(self, spec.name))
        if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,99}", self.namespace, re.ASCII):
            raise SettingsError(
                f"namespace {self.namespace!r} cannot name a topic: "
                "use up to 100 letters, digits, dots, dashes and underscores"
            )


@dataclass(frozen=True)
class Spec:
    """A setting as the command line and the environment see it."""

    field: "dataclasses.Field[Any]"
    kind: type
    choices: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def variable(self) -> str:
        return _PREFIX + self.name.upper()

    @property
    def default(self) -> str:
        """As a user would type it; empty where there is none."""
        value: Any = self.field.default
        if value is None or value is False:
            return ""
        return spell_duration(value) if self.field.metadata["parse"] is duration else str(value)

    def parse(self, text: str) -> Any:
        try:
            if self.kind is bool:
                return _SWITCH[text.lower()]
            return (self.field.metadata["parse"] or self.kind)(text)
        except (KeyError, ValueError):
            raise self._refusal(text, self.field.metadata["help"]) from None

    def check(self, value: Any) -> None:
        if value is None and self.field.default is None:
            return
        if not isinstance(value, (int, float) if self.kind is float else self.kind):
            raise self._refusal(value, f"it takes a value of type {self.kind.__name__}")
        if self.choices and value not in self.choices:
            raise self._refusal(value, "choose from " + ", ".join(self.choices))
        if (within := self.field.metadata["within"]) and not within[0] <= value <= within[1]:
            raise self._refusal(value, f"it must be from {within[0]:,} to {within[1]:,.0f}")

    def _refusal(self, value: Any, remedy: str) -> SettingsError:
        shown = "that value" if self.field.metadata["secret"] else repr(value)
        return SettingsError(f"{self.flag} ({self.variable}) cannot be {shown}: {remedy}")


@functools.cache
def specs() -> dict[str, Spec]:
    found = {}
    for field in dataclasses.fields(Settings):
        parts = typing.get_args(field.type)
        if typing.get_origin(field.type) is Literal:
            found[field.name] = Spec(field, str, parts)
        else:
            found[field.name] = Spec(
                field, typing.cast(type, parts[0] if parts else field.type), ()
            )
    return found


def load_settings(flags: Mapping[str, str], environment: Mapping[str, str]) -> Settings:
    """Flags win over variables, and an empty variable counts as unset."""
    by_variable = {spec.variable: spec for spec in specs().values()}
    given = {}
    for variable, text in environment.items():
        if _SERVICE_LINK.fullmatch(f"{variable}={text}"):
            continue
        if variable in by_variable:
            if text:
                given[by_variable[variable].name] = text
        elif variable.startswith(_PREFIX):
            raise _unknown(variable, by_variable)
    return settings_from(given | dict(flags))


def settings_from(keywords: Mapping[str, Any]) -> Settings:
    """From Python values, or from text as a flag would take it. None means the default."""
    values = {}
    for name, value in keywords.items():
        if name not in specs():
            raise _unknown(name, specs())
        if isinstance(value, timedelta):
            value = value.total_seconds()
        if value is not None:
            textual = isinstance(value, str | os.PathLike)
            values[name] = specs()[name].parse(os.fspath(value)) if textual else value
    return Settings(**values)


def _unknown(name: str, known: Iterable[str]) -> SettingsError:
    (nearest,) = difflib.get_close_matches(name, known, n=1, cutoff=0)
    return SettingsError(f"{name} is not a setting; did you mean {nearest}?")
