from pathlib import Path

import pytest

from stream_pefhc.records.files import read_files
from stream_pefhc.records.notes import Notes
from stream_pefhc.settings.inputs import InputSettings


class Reading(list):
    """The items of some files, with what the reader said about them."""

    def __init__(self, paths, **options):
        self.said = []
        self.notes = Notes(self.said.append)
        batches = read_files(paths, InputSettings(**options), self.notes)
        super().__init__(item for batch in batches for item in batch)

    def each(self, name):
        return [getattr(item, name) for item in self]


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Reads a file with this content. With no content, it reads files that are there already."""
    monkeypatch.chdir(tmp_path)

    def read(content, *names, **options):
        if content is not None:
            Path(names[0]).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Reading(names, **options)

    return read
