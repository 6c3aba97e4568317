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
MINILM = "Xenova/all-MiniLM-L6-v2"
BATCH = 32


def words(text):
    return set(WORD.findall(text.lower()))


def datasketch(texts):
    """Its fastest form, which sets up the permutations once."""
    from datasketch import MinHash, MinHashLSH

    index = MinHashLSH(threshold=JACCARD, num_perm=PERMUTATIONS)
    tokens = ([word.encode() for word in words(text)] for text in texts)
    for number, sketch in enumerate(MinHash.generator(tokens, num_perm=PERMUTATIONS)):
        yield bool(index.query(sketch))
        index.insert(number, sketch)


def rensa(texts):
    from rensa import RMinHash, RMinHashLSH

    index = RMinHashLSH(threshold=JACCARD, num_perm=PERMUTATIONS, num_bands=16)
    for number, text in enumerate(texts):
        sketch = RMinHash(num_perm=PERMUTATIONS, seed=1)
        sketch.update(list(words(text)))
        yield bool(index.query(sketch))
        index.insert(number, sketch)


def minilm(texts):
    """It only encodes, on one thread and in batches of like length. It finds no duplicates."""
    import numpy as np
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    model = hf_hub_download(MINILM, "onnx/model_quantized.onnx")
    session = onnxruntime.InferenceSession(model, options)
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()
    pieces = sorted((each.ids for each in tokenizer.encode_batch_fast(texts)), key=len)
    for start in range(0, len(pieces), BATCH):
        batch = pieces[start : start + BATCH]
        ids = np.array([each + [0] * (len(batch[-1]) - len(each)) for each in batch])
        inputs = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": 0 * ids}
        (session.run(None, inputs)[0] * np.sign(ids)[..., None].astype(np.float32)).sum(axis=1)
    return [False] * len(texts)


PEERS = {peer.__name__: peer for peer in (datasketch, rensa, minilm)}

if __name__ == "__main__":
    records = [orjson.loads(line) for line in Path(sys.argv[2]).read_bytes().splitlines()]
    found = PEERS[sys.argv[1]]([record["text"] for record in records])
    for record, duplicate in zip(records, found, strict=True):
        sys.stdout.buffer.write(orjson.dumps(record | {"duplicate": duplicate}) + b"\n")
