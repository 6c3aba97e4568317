"""What the papers' experiments share: the corpora, the fitted recogniser and the settings."""

import dataclasses
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from tqdm import tqdm

from stream_pefhc.errors import InputError
from stream_pefhc.evaluation import corpora
from stream_pefhc.evaluation.pairs import LabelledPairs, read_pairs
from stream_pefhc.evaluation.published import Variant
from stream_pefhc.recognition.model import Model
from stream_pefhc.recognition.training import Recipe, train
from stream_pefhc.settings import Settings

DEFAULT = "Default method"


class Study:
    """`scratch` holds the MSRP recogniser, whose weights may not ship."""

    def __init__(self, folder: Path, scratch: Path, seed: int) -> None:
        self._folder, self._scratch, self.seed = folder, scratch, seed

    def paths(self, names: Iterable[str]) -> dict[str, Path]:
        return {name: corpora.find(self._folder, name) for name in names}

    def pairs(self, *names: str) -> LabelledPairs:
        pairs = read_pairs(list(self.paths(names).values()))
        if pairs.rejected:
            raise corpora.refusal(pairs.rejected[0])
        return pairs

    def fit(self, corpus: str, recipe: Recipe) -> Model:
        pairs = self.pairs(corpus)
        self.announce(f"fitting {recipe.classifier} on {len(pairs.labels):,} {corpus} pairs")
        recipe = dataclasses.replace(recipe, seed=self.seed, progress=sys.stderr.isatty())
        try:
            return train(pairs.texts_a, pairs.texts_b, pairs.labels, recipe).model
        except InputError as error:
            raise InputError(f"{self.paths([corpus])[corpus]}: {error}") from None

    @cached_property
    def msrp_model(self) -> Model:
        return self.fit("msrp-train", Recipe(genetic=True))

    @cached_property
    def default(self) -> Settings:
        """The product's settings, with the MSRP recogniser."""
        path = self._scratch / "msrp.json"
        self.msrp_model.save(path)
        return Settings(model=str(path))

    def settings(self, system: Variant | str) -> Settings:
        """A variant clusters the whole corpus once, and takes all its candidates from that."""
        if not isinstance(system, Variant):
            return self.default
        return dataclasses.replace(
            self.default, method="paper", routes="regroup", regroup_every=10**12, **system._asdict()
        )

    @staticmethod
    def announce(step: str) -> None:
        tqdm.write(f"pefhc: {step}", file=sys.stderr)
