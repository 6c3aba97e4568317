"""Every table of the two papers, each worked out only when it is asked for."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import NamedTuple

from stream_pefhc.paper import published
from stream_pefhc.paper.chart import Panel
from stream_pefhc.paper.corpora import GroupedTexts, read_grouped
from stream_pefhc.paper.msrp_study import MsrpStudy
from stream_pefhc.paper.report import Table
from stream_pefhc.paper.study import Study
from stream_pefhc.paper.tamil_study import TamilStudy
from stream_pefhc.paper.video_study import CLIPS, VideoStudy, distinct_verb_clips
from stream_pefhc.paper.word_study import threshold_table

_MSRP = ("msrp-train", "msrp-test")
_VIDEOS = ("msrp-train", "videos")
_TAMIL = ("tamil-train", "tamil-test")
_WORDS = ("verbs", "nouns")


class Experiment(NamedTuple):
    corpora: tuple[str, ...]
    table: Callable[[], Table]


class Reproduction:
    def __init__(self, study: Study) -> None:
        self._study = study
        self.experiments = {
            "thresholds": Experiment(_WORDS, lambda: threshold_table(study.paths(_WORDS))),
            "4.1": Experiment(_MSRP, lambda: self._msrp.counts_table()),
            "4.2": Experiment(_MSRP, lambda: self._msrp.precision_table()),
            "4.3": Experiment(_MSRP, lambda: self._msrp.recall_table()),
            "4.4": Experiment(
                _VIDEOS, lambda: self._some_clips.table("4.4", published.CLIPS_BY_VARIANT, {})
            ),
            "4.5": Experiment(
                _VIDEOS,
                lambda: self._some_clips.table(
                    "4.5", published.CLIPS_BY_BASELINE, published.CLIPS_PARTITION
                ),
            ),
            "4.6": Experiment(
                _VIDEOS,
                lambda: self._all_clips.table(
                    "4.6", published.ALL_CLIPS, published.ALL_CLIPS_PARTITION
                ),
            ),
            "tamil-2": Experiment(_TAMIL, lambda: self._tamil.classes_table()),
            "tamil-3": Experiment(_TAMIL, lambda: self._tamil.confusion_table()),
            "tamil-4": Experiment(_TAMIL, lambda: self._tamil.rates_table()),
        }

    def panels(self, tables: Collection[str]) -> dict[str, Panel]:
        """Figure 4.11, for the corpora of those tables."""
        panels = {}
        if {"4.1", "4.2", "4.3"}.intersection(tables):
            panels["MSRP: precision, %"] = self._msrp.panel()
        if {"4.4", "4.5"}.intersection(tables):
            printed = published.CLIPS_BY_VARIANT | published.CLIPS_BY_BASELINE
            panels["Video dataset 1: V-measure, %"] = self._some_clips.panel(printed)
        if "4.6" in tables:
            panels["Video dataset 2: V-measure, %"] = self._all_clips.panel(published.ALL_CLIPS)
        return panels

    @cached_property
    def _msrp(self) -> MsrpStudy:
        return MsrpStudy(self._study)

    @cached_property
    def _tamil(self) -> TamilStudy:
        return TamilStudy(self._study)

    @cached_property
    def _videos(self) -> GroupedTexts:
        return read_grouped(self._study.paths(["videos"])["videos"])

    @cached_property
    def _some_clips(self) -> VideoStudy:
        corpus = distinct_verb_clips(self._videos, CLIPS, self._study.seed)
        return VideoStudy(self._study, "video dataset 1", corpus)

    @cached_property
    def _all_clips(self) -> VideoStudy:
        return VideoStudy(self._study, "video dataset 2", self._videos)
