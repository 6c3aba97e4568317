"""Record NLTK's own answers for a sample of WordNet, so that the tests need none of its data.

Run: python -m training.lexicon.wordnet_answers
"""

import json
import random
from pathlib import Path
from typing import Any

from nltk.corpus import wordnet, wordnet_ic

PATH = Path(__file__).parents[2] / "tests" / "fixtures" / "wordnet-answers.jsonl"


def answers(count: int, seed: int) -> list[dict[str, Any]]:
    """Two pairs in three are relatives, since a random pair nearly always scores about 0.05."""
    chance = random.Random(seed)
    frequencies = wordnet_ic.ic("ic-semcor-add1.dat")
    found = []
    for pos in "nv":
        words = sorted(word for word in wordnet.all_lemma_names(pos) if word.isalpha())
        for index in range(count):
            word = chance.choice(words)
            a = chance.choice(wordnet.synsets(word, pos))
            ancestors = sorted(a.common_hypernyms(a))
            b = chance.choice(
                ancestors if index % 3 else wordnet.synsets(chance.choice(words), pos)
            )
            if index % 3 == 2:
                b = chance.choice([b, *sorted(b.hyponyms())])
            found.append(
                {
                    "a": a.name(),
                    "b": b.name(),
                    "score": round(min(a.jcn_similarity(b, frequencies), 1), 6),
                    "ancestors": [ancestor.name() for ancestor in ancestors],
                    "common": sorted(ancestor.name() for ancestor in a.common_hypernyms(b)),
                }
            )
    return found


if __name__ == "__main__":
    PATH.write_text("".join(json.dumps(answer) + "\n" for answer in answers(90, seed=0)))
