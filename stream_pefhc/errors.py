"""The errors that a user can cause and cure. Each names the place, the cause and the remedy."""


class PefhcError(Exception):
    """The root of them all: the command line prints these without a traceback."""


class SettingsError(PefhcError):
    """A flag, variable or argument has a name or value that cannot be used."""


class InputError(PefhcError):
    """A file or message cannot be read."""


class ModelError(PefhcError):
    """A model file is missing, damaged or made for other features."""


class StateError(PefhcError):
    """The stored state cannot be used as it is, and trying again will not help."""


class UnavailableError(PefhcError):
    """A server is down, unreachable or full. The same call can safely be tried again."""
