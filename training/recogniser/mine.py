"""List near neighbours from the news and tweet streams, to be labelled as training pairs.

    python -m training.recogniser.mine DATA_DIR news
    python -m training.recogniser.mine DATA_DIR news --contrast --count 3000
    python -m training.recogniser.mine DATA_DIR tweets

mined-news.tsv and mined-tweets.tsv hold model-labelled pairs from these lists, and name each text
by its id in the stream. Debatable pairs were dropped, as were some easy paraphrases among the
news, so the share of each label is not the stream's. Stories and events that the test sets draw
on are left out whole, since a model could learn their names and facts.
"""

import argparse
import csv
import html
import json
import lzma
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

DAY = 86_400
EVENT_CORE = 7 * DAY
EVENT_TAIL = 60 * DAY
EVENT_WORD_TEXTS = 4
MIN_WORDS = 4
RARE_WORD_TEXTS = 8
NEIGHBOURS = 12
PAIRS_PER_TEXT = 2
PAIRS_PER_PHRASE = 6
PHRASE_WORDS = 4
# Lowest cosine, highest cosine and share of the list. Near copies teach little, so get few places.
BANDS = ((0.75, 0.93, 0.12), (0.6, 0.75, 0.25), (0.45, 0.6, 0.35), (0.3, 0.45, 0.28))
NOT_WORDING = re.compile(r"https?:\S*|@\w+|\bRT\b")


class Text(NamedTuple):
    id: str
    text: str
    wording: str
    time: float
    story: str = ""


def wording(text: str) -> str:
    """The words alone, as handles and links differ between the streams and the pair files."""
    return " ".join(re.findall(r"\w+", NOT_WORDING.sub(" ", html.unescape(text)).lower()))


def read_pairs(path: Path) -> set[frozenset[str]]:
    rows = path.read_text(encoding="utf-8").rstrip("\n").split("\n")[1:]
    return {frozenset(map(wording, row.split("\t")[1:])) for row in rows}


def read_wordings(path: Path) -> set[str]:
    return {text for pair in read_pairs(path) for text in pair}


def usable_news(data: Path) -> list[Text]:
    with (data / "streams/news.csv").open(encoding="utf-8", newline="") as file:
        news = [
            Text(r["ID"], r["TITLE"], wording(r["TITLE"]), int(r["TIMESTAMP"]) / 1000, r["STORY"])
            for r in csv.DictReader(file)
        ]
    tested = read_wordings(data / "pairs/news.test.tsv")
    held_out = {headline.story for headline in news if headline.wording in tested}
    return [headline for headline in news if headline.story not in held_out]


def usable_tweets(data: Path) -> list[Text]:
    """The stream does not name events, so they are inferred, erring toward leaving tweets out.

    Every tweet within a week of a test tweet goes. So does one within 60 days that has a word
    which is common in the test set and absent from the training set.
    """
    with lzma.open(data / "streams/tweets.jsonl.xz", "rt", encoding="utf-8") as file:
        tweets = [
            Text(r["id"], r["text"], wording(r["text"]), r["time"]) for r in map(json.loads, file)
        ]
    tested = read_wordings(data / "pairs/tweets.test.tsv")
    trained = read_wordings(data / "pairs/tweets.train.tsv")
    counts = Counter(word for text in tested for word in set(text.split()))
    event_words = {word for word, count in counts.items() if count >= EVENT_WORD_TEXTS}
    event_words -= {word for text in trained for word in text.split()}
    test_times = np.array([tweet.time for tweet in tweets if tweet.wording in tested])

    def is_clear(tweet: Text) -> bool:
        margin = EVENT_CORE if event_words.isdisjoint(tweet.wording.split()) else EVENT_TAIL
        return bool(np.abs(test_times - tweet.time).min() > margin)

    return list(filter(is_clear, tweets))


def neighbours(texts: list[Text]) -> dict[tuple[int, int], float]:
    vectoriser = TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+")
    vectors = vectoriser.fit_transform([text.wording for text in texts])
    distances, rows = (
        NearestNeighbors(n_neighbors=NEIGHBOURS, metric="cosine").fit(vectors).kneighbors()
    )
    return {
        (min(a, b), max(a, b)): 1 - distance
        for a in range(len(texts))
        for b, distance in zip(rows[a].tolist(), distances[a].tolist(), strict=True)
    }


def contrasting(
    texts: list[Text], cosines: dict[tuple[int, int], float]
) -> dict[tuple[int, int], float]:
    """Keep the pairs in which each text has a figure or a rare word that the other lacks."""
    words = [set(text.wording.split()) for text in texts]
    counts = Counter(word for text in words for word in text)
    telling = [{w for w in text if w.isdigit() or counts[w] <= RARE_WORD_TEXTS} for text in words]
    return {
        (a, b): cosine
        for (a, b), cosine in cosines.items()
        if telling[a] - words[b] and telling[b] - words[a]
    }


def phrases(text: Text) -> set[tuple[str, ...]]:
    words = text.wording.split()
    return {tuple(words[i : i + PHRASE_WORDS]) for i in range(len(words) - PHRASE_WORDS + 1)}


def sample(
    texts: list[Text], known: set[frozenset[str]], count: int, contrast: bool, rng: random.Random
) -> Iterator[tuple[Text, Text]]:
    """Fill each band of similarity, with a cap on the pairs that share a text or a template.

    A pair of which one text only adds words to the other is nearly always a retweet, so most of
    those are passed over.
    """
    distinct = list({t.wording: t for t in texts if len(t.wording.split()) >= MIN_WORDS}.values())
    cosines = neighbours(distinct)
    if contrast:
        cosines = contrasting(distinct, cosines)
    text_uses: Counter[Text] = Counter()
    phrase_uses: Counter[tuple[str, ...]] = Counter()
    for low, high, share in BANDS:
        band = sorted(pair for pair, cosine in cosines.items() if low <= cosine < high)
        rng.shuffle(band)
        places = round(count * share)
        for left, right in band:
            a, b = distinct[left], distinct[right]
            shared = phrases(a) & phrases(b)
            if (
                frozenset((a.wording, b.wording)) in known
                or max(text_uses[a], text_uses[b]) >= PAIRS_PER_TEXT
                or any(phrase_uses[phrase] >= PAIRS_PER_PHRASE for phrase in shared)
                or (shared in (phrases(a), phrases(b)) and rng.random() < 0.75)
            ):
                continue
            text_uses.update((a, b))
            phrase_uses.update(shared)
            yield a, b
            places -= 1
            if places <= 0:
                break


def main() -> None:
    streams = {"news": usable_news, "tweets": usable_tweets}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("stream", choices=streams)
    parser.add_argument("--count", type=int, default=1800, help="most pairs to list")
    parser.add_argument("--contrast", action="store_true", help="favour different facts")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    rng = random.Random(args.seed)
    texts = streams[args.stream](args.data)
    known = read_pairs(args.data / f"pairs/{args.stream}.train.tsv")
    pairs = list(sample(texts, known, args.count, args.contrast, rng))
    rng.shuffle(pairs)
    print("id_a", "id_b", "text_a", "text_b", sep="\t")
    for a, b in pairs:
        print(a.id, b.id, " ".join(a.text.split()), " ".join(b.text.split()), sep="\t")
    print(f"{len(pairs)} pairs from {len(texts)} usable texts", file=sys.stderr)


if __name__ == "__main__":
    main()
