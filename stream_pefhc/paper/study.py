"""What the papers' experiments share: the corpora, the fitted recogniser and the settings."""

import dataclasses
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
from tqdm import tqdm

from stream_pefhc.errors import InputError
from stream_pefhc.evaluation.pairs import LabelledPairs, read_pairs
from stream_pefhc.paper import corpora
from stream_pefhc.paper.published import RIGOROUS, System, Variant
from stream_pefhc.recognition.features.catalogue import FAMILIES
from stream_pefhc.recognition.training import Fitted, Recipe, train
from stream_pefhc.settings import Settings

DEFAULT = "Default method"
STRICTER = "Default method, stricter threshold"
SHIPPED = "Default method, shipped recogniser"
LEXICAL_ONLY = f"{RIGOROUS}, lexical features"

_STRICTER_RECALL = 0.82  # of the training paraphrases, in held-out folds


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

    def fit(self, corpus: str, recipe: Recipe) -> Fitted:
        pairs = self.pairs(corpus)
        self.announce(f"fitting {recipe.classifier} on {len(pairs.labels):,} {corpus} pairs")
        recipe = dataclasses.replace(recipe, seed=self.seed, progress=sys.stderr.isatty())
        try:
            return train(pairs.texts_a, pairs.texts_b, pairs.labels, recipe)
        except InputError as error:
            raise InputError(f"{self.paths([corpus])[corpus]}: {error}") from None

    def settings(self, system: System) -> Settings:
        """A variant clusters the whole corpus once, and takes all its candidates from that."""
        if system == SHIPPED:
            return Settings()
        if system == LEXICAL_ONLY:
            return dataclasses.replace(self.settings(RIGOROUS), model=self._lexical_model)
        model, stricter = self._msrp_model
        if not isinstance(system, Variant):
            return Settings(model=model, threshold=stricter if system == STRICTER else None)
        return Settings(
            model=model, method="paper", routes="regroup", regroup_every=10**12, **system._asdict()
        )

    @cached_property
    def _msrp_model(self) -> tuple[str, float]:
        """Its file, with the threshold of best accuracy, and a stricter threshold."""
        fitted = self.fit("msrp-train", Recipe(genetic=True))
        paraphrases = fitted.held_out[np.array(self.pairs("msrp-train").labels)]
        return self._save(fitted, "msrp"), float(np.quantile(paraphrases, 1 - _STRICTER_RECALL))

    @cached_property
    def _lexical_model(self) -> str:
        return self._save(
            self.fit("msrp-train", Recipe(features=tuple(FAMILIES["lexical"]))), "lexical"
        )

    def _save(self, fitted: Fitted, name: str) -> str:
        path = self._scratch / f"{name}.json"
        fitted.model.save(path)
        return str(path)

    @staticmethod
    def announce(step: str) -> None:
        tqdm.write(f"pefhc: {step}", file=sys.stderr)
