"""Build each language's generated.txt, and then stream_pefhc/data/frequencies.npz.

Needs the `data` extra. Run: python -m training.languages.build
"""

import sys

import numpy as np

from stream_pefhc.text import frequencies, wordlists
from training.languages.counts import frequency_arrays
from training.languages.locales import generated_lists

HEADING = "# Written by training/languages/build.py. The other lists in this folder override it.\n"
WIDTH = 100


def lines(field: str, words: list[str]) -> list[str]:
    found = [f"{field}:"]
    for word in words:
        if len(found[-1]) + len(word) >= WIDTH:
            found.append(f"{field}:")
        found[-1] += f" {word}"
    return found if words else []


def main() -> None:
    for code in wordlists.languages():
        listed = [line for each in generated_lists(code).items() for line in lines(*each)]
        if listed:
            text = HEADING + "".join(f"{line}\n" for line in listed)
            (wordlists.FOLDER / code / "generated.txt").write_text(text, encoding="utf-8")
    np.savez(frequencies.PATH, **frequency_arrays(wordlists.languages()))
    print(f"{frequencies.PATH}: {frequencies.PATH.stat().st_size:,} bytes", file=sys.stderr)


if __name__ == "__main__":
    main()
