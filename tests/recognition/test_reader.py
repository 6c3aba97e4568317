"""The second reader."""

import numpy as np

from stream_pefhc.recognition.reader import DOUBT, FOLDER, load_reader
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.recognition.word_pieces import WordPieces
from stream_pefhc.text.analysis import Analyser
from training.recogniser import events


def test_it_fits_in_35_megabytes():
    assert 0 < sum(path.stat().st_size for path in FOLDER.iterdir()) <= 35_000_000


def test_words_are_split_as_bert_splits_them():
    pieces = WordPieces(FOLDER / "vocab.txt")
    vocabulary = (FOLDER / "vocab.txt").read_text("utf-8").split("\n")
    found = [vocabulary[id] for id in pieces.of_text("Café's embeddings, 12%")]
    assert found == ["cafe", "'", "s", "em", "##bed", "##ding", "##s", ",", "12", "%"]


def test_it_tells_a_rewording_from_a_reaction():
    first = "Finance minister steps down amid budget row"
    reworded = load_reader().margins(first, "Finance minister quits over budget dispute")
    reaction = load_reader().margins(first, "Opposition cheers as finance minister steps down")
    assert reworded[0] > max(reaction[0], 0) + 1


def test_a_long_pair_is_left_to_the_first_model():
    scores = np.array([0.6, 0.7])
    assert load_reader().review("storm " * 100, "gale " * 100, scores) is scores


def test_it_changes_only_doubtful_english_scores():
    for language, changes in (("en", True), ("de", False)):
        written = events.read_events(events.FOLDER / f"{language}.txt")[:8]
        a, b, _ = zip(*(pair for event in written for pair in events.pairs_of(event)), strict=True)
        fast, full = (Recogniser.load(fast=each).judge(Analyser(), a, b) for each in (True, False))
        both = np.array(fast[:2])
        doubtful = ((both >= DOUBT[0]) & (both < DOUBT[1])).any(axis=0)
        changed = fast.covered != full.covered
        assert changed.any() == changes
        assert not changed[~doubtful].any()


def test_it_never_raises_a_pair_that_differs_only_in_order():
    a, b = "Storm moves from Leeds to York at dawn", "At dawn storm moves to York from Leeds"
    assert load_reader().margins(a, b).min() > 0
    assert load_reader().review(a, b, np.array([0.5, 0.5])).tolist() == [0.5, 0.5]
