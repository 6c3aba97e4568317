"""A peer doing the job of `pefhc dedup`: python -m benchmarks.speed_peers PEER FILE.jsonl

Each reads the records, decides for each whether it repeats an earlier one, and writes a line.
"""

import sys
from pathlib import Path

import orjson
import regex

WORD = regex.compile(r"\w+")
PERMUTATIONS = 128
JACCARD = 0.7
COSINE = 0.9
BATCH = 512


def words(text):
    return set(WORD.findall(text.lower()))


def _minhash_lsh(sketches):
    from datasketch import MinHashLSH

    index = MinHashLSH(threshold=JACCARD, num_perm=PERMUTATIONS)
    for number, sketch in enumerate(sketches):
        yield bool(index.query(sketch))
        index.insert(number, sketch)


def datasketch(texts):
    """A MinHash for each record as it comes, as in datasketch's LSH example."""
    from datasketch import MinHash

    def sketch(text):
        made = MinHash(num_perm=PERMUTATIONS)
        made.update_batch([word.encode() for word in words(text)])
        return made

    return _minhash_lsh(map(sketch, texts))


def datasketch_bulk(texts):
    """Its fastest form, which sets up the permutations once."""
    from datasketch import MinHash

    tokens = ([word.encode() for word in words(text)] for text in texts)
    return _minhash_lsh(MinHash.generator(tokens, num_perm=PERMUTATIONS))


def rensa(texts):
    from rensa import RMinHash, RMinHashLSH

    index = RMinHashLSH(threshold=JACCARD, num_perm=PERMUTATIONS, num_bands=16)
    for number, text in enumerate(texts):
        sketch = RMinHash(num_perm=PERMUTATIONS, seed=1)
        sketch.update(list(words(text)))
        yield bool(index.query(sketch))
        index.insert(number, sketch)


class StaticEncoder:
    """The mean of the shipped word vectors, in place of SemHash's own encoder and no slower."""

    def __init__(self):
        from stream_pefhc.text.vectors import load_vectors

        self.vectors = load_vectors()

    def encode(self, inputs, **_):
        import numpy as np

        rows = [
            [row for row in map(self.vectors.row, words(text)) if row >= 0] or [0]
            for text in inputs
        ]
        starts = np.cumsum([0, *map(len, rows[:-1])])
        return np.add.reduceat(self.vectors.table[np.concatenate(rows)].astype(np.float32), starts)


def usearch(texts):
    import numpy as np
    from usearch.index import Index

    encoder = StaticEncoder()
    index = Index(ndim=encoder.vectors.table.shape[1], metric="cos")
    for start in range(0, len(texts), BATCH):
        vectors = encoder.encode(texts[start : start + BATCH])
        numbers = np.arange(start, start + len(vectors))
        index.add(numbers, vectors, threads=1)
        found = index.search(vectors, 4, threads=1)
        yield from (
            ((found.keys < numbers[:, None]) & (found.distances <= 1 - COSINE)).any(1).tolist()
        )


def semhash(texts):
    from semhash import SemHash

    kept = set(SemHash.from_records(texts, model=StaticEncoder()).self_deduplicate(COSINE).selected)
    return (text not in kept for text in texts)


PEERS = {peer.__name__: peer for peer in (datasketch, datasketch_bulk, rensa, usearch, semhash)}

if __name__ == "__main__":
    records = [orjson.loads(line) for line in Path(sys.argv[2]).read_bytes().splitlines()]
    found = PEERS[sys.argv[1]]([record["text"] for record in records])
    for record, duplicate in zip(records, found, strict=True):
        sys.stdout.buffer.write(orjson.dumps(record | {"duplicate": duplicate}) + b"\n")
