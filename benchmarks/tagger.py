"""The tagger's accuracy on tweets, its reach on headlines, and its speed.

python benchmarks/tagger.py DATA_DIR
"""

import argparse
import csv
import lzma
import re
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import conllu
import numpy as np

from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import AUX, NAME, NOUN, VERB
from stream_pefhc.text.tagger import load_tagger


def coded(sentences: list[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    code = load_tagger().code
    codes = np.array([code(word.lower()) for words in sentences for word in words], np.int32)
    return codes, np.cumsum([0, *map(len, sentences)])


def print_f1(name: str, found: np.ndarray, right: np.ndarray) -> None:
    both = (found & right).sum()
    precision, recall = both / found.sum(), both / right.sum()
    f1 = 2 * both / (found.sum() + right.sum())
    print(f"{name}: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")


def tweebank(path: Path) -> None:
    """The treebank's own tokens and tags. It writes links as URL1, URL2 and so on."""
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        tweets = list(conllu.parse_incr(lines))
    words = [
        ["http://t.co" if t["form"].startswith("URL") else t["form"] for t in s] for s in tweets
    ]
    tags = load_tagger().tag(*coded(words))
    right = np.array([token["upos"] for tweet in tweets for token in tweet])
    plain = np.array([word[0] not in "@#" for tweet in words for word in tweet])
    print_f1("tweebank-test, main verbs", tags == VERB, right == "VERB")
    for name, tag, universal in (("nouns", NOUN, "NOUN"), ("names", NAME, "PROPN")):
        print_f1(f"  {name} without @ or #", tags[plain] == tag, right[plain] == universal)


def headlines(path: Path) -> None:
    """Through the whole analyser, as the engine sees them."""
    with path.open(encoding="utf-8", newline="") as table:
        texts = [row["TITLE"] for row in csv.DictReader(table)]
    analyser = Analyser()
    sentences = analyser.analyse(texts)
    tags = sentences.tokens["tag"]
    each = np.split(tags, sentences.starts[1:-1])
    print(f"news.csv without a main verb: {np.mean([VERB not in found for found in each]):.1%}")
    neither = np.mean([VERB not in found and AUX not in found for found in each])
    print(f"  without an auxiliary or copula either: {neither:.1%}")
    for case in (str.lower, str.upper, str.title):
        again = analyser.analyse([case(text) for text in texts]).tokens["tag"]
        print(f"  the same tags in {case.__name__} case: {np.array_equal(tags, again)}")
    speed([re.findall(r"\w+|\S", text.lower()) for text in texts])


def speed(sentences: list[list[str]]) -> None:
    def least_microseconds(job: Callable[[], object]) -> float:
        return min(timeit.repeat(job, timer=time.process_time, number=1, repeat=20)) * 1e6

    tagger, (codes, starts) = load_tagger(), coded(sentences)
    tagging = least_microseconds(lambda: tagger.tag(codes, starts)) / len(sentences)
    print(f"tag: {tagging:.1f} µs a headline of {len(codes) / len(sentences):.1f} tokens")
    words = {word for sentence in sentences for word in sentence}
    coding = least_microseconds(lambda: list(map(tagger.code, words))) / len(words)
    print(f"code: {coding:.2f} µs a distinct word")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR", help="holds tagged/ and streams/")
    data = parser.parse_args().data
    tweebank(data / "tagged/tweebank-test.conllu.xz")
    headlines(data / "streams/news.csv")


if __name__ == "__main__":
    main()
