"""Holds output to the JSON Schemas that the package publishes."""

import json
from importlib.resources import files

from jsonschema import Draft202012Validator


def schema(name):
    return json.loads(files("stream_pefhc").joinpath(f"schemas/{name}.schema.json").read_bytes())


def _closed(part):
    """Readers must allow for new fields, but none may be written that the schema leaves out."""
    if not isinstance(part, dict):
        return part
    closed = {key: _closed(value) for key, value in part.items()}
    return closed | {"additionalProperties": False} if "required" in part else closed


def assert_valid(name, events):
    assert events, f"there is no {name} event to check"
    validator = Draft202012Validator(_closed(schema(name)))
    for event in events:
        validator.validate(event)
