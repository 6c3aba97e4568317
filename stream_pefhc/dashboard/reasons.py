"""Why two records were judged as they were, worked out when the page needs to say."""

from collections.abc import Sequence

from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.recognition.scoring import Scorer
from stream_pefhc.settings import Settings
from stream_pefhc.text.aliases import read_aliases
from stream_pefhc.text.analysis import Analyser

_AT_ONCE = 2000


class Reasons:
    def __init__(self, settings: Settings) -> None:
        self._scorer: Scorer = Recogniser.load(settings.model, settings.threshold, settings.fast)
        self._analyser = Analyser(settings.senses, read_aliases(settings.aliases))

    def of(self, pairs: Sequence[tuple[str, str, str]]) -> dict[str, list[str]]:
        """Each pair is its name, the earlier text and the later."""
        found: dict[str, list[str]] = {}
        for start in range(0, len(pairs), _AT_ONCE):
            names, earlier, later = zip(*pairs[start : start + _AT_ONCE], strict=True)
            explained = self._scorer.explain(self._analyser, earlier, later)
            found |= {name: each.reasons() for name, each in zip(names, explained, strict=True)}
        return found
