"""Write docs/settings.md from the settings' own declarations: python scripts/settings_page.py"""

import dataclasses
from pathlib import Path

from stream_pefhc.settings import Settings, specs

INTRODUCTION = """\
# Settings

Each setting has three spellings: the flag `--window-size`, the variable `PEFHC_WINDOW_SIZE` and the
Python keyword `window_size`. A flag wins over its variable. A `PEFHC_*` variable that names no
setting is an error. The Python API reads no variables. `pefhc COMMAND --help` lists those that a
command takes, and `python scripts/settings_page.py` writes this page.

All processes on one Redis namespace must agree on `--window`, `--window-size`, `--method`,
`--senses` and `--cluster-threshold`.
[`pefhc adopt`](operations.md#the-state-in-redis) changes them.
"""


def page() -> str:
    lines = [INTRODUCTION]
    for section in reversed(Settings.__bases__):
        lines += [f"## {section.__doc__}\n", "| flag | default | meaning |", "|---|---|---|"]
        for field in dataclasses.fields(section):
            spec = specs()[field.name]
            choices = f" ({', '.join(spec.choices)})" if spec.choices else ""
            default = f"`{spec.default}`" if spec.default else ""
            lines.append(f"| `{spec.flag}` | {default} | {field.metadata['help']}{choices} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    (Path(__file__).parent.parent / "docs/settings.md").write_text(page())
