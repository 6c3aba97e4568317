"""Write docs/features.md from the features' own declarations: python scripts/features_page.py"""

from pathlib import Path

from stream_pefhc.recognition.features.catalogue import MODULES

INTRODUCTION = """\
# Features

These are what the [first model](model-card.md) sees of a pair, and the names that
`pefhc train --features` takes. `python scripts/features_page.py` writes this page.

A name that ends in `_*` is measured for each of the two texts. `_first` and `_second` are the
earlier and the later text's own values; `_min` and `_max` are the lesser and the greater. A word's
weight is its rarity, and its partner is the word that it is aligned with in the other text. Counts
are capped at 9 and given as square roots. The rarity family needs a stream, so `pefhc train` leaves
it out.
"""


def page() -> str:
    lines = [INTRODUCTION]
    for family, module in MODULES.items():
        meanings = module.OF_PAIR | {f"{name}_*": what for name, what in module.OF_SIDE.items()}
        lines += [f"## {family.title()}\n", "| feature | meaning |", "|---|---|"]
        lines += [*(f"| `{name}` | {meaning} |" for name, meaning in meanings.items()), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    (Path(__file__).parent.parent / "docs/features.md").write_text(page())
