"""The tagger's network: gated recurrent passes, each adding what it saw to the words' embeddings.

Layers are flat and their sizes are constants, which lets the compiler keep a layer's sums in
vector registers. With shapes read at run time the same code is several times slower.
"""

import numpy as np

from stream_pefhc.compiled import inner, kernel, lanes, prefetch
from stream_pefhc.text.sentences import MARK, Array

WIDTH = 32
"""Of a word's embedding and of a pass's state."""
TAGS = MARK + 1

_ROW = 2 * WIDTH
_ONE, _HALF = np.float32(1), np.float32(0.5)
_PER_STEP = np.float32(1 / 127)


@inner
def _step(layer: Array, x: Array, sums: Array) -> None:
    """`x` is a word and then the state, which this moves on. `sums` are gates, then proposals."""
    for j in lanes(_ROW):
        sums[j] = layer[_ROW * _ROW + j]
    for block in range(_ROW // 8):
        i, at = 8 * block, 8 * block * _ROW
        a, b, c, d = x[i], x[i + 1], x[i + 2], x[i + 3]
        e, f, g, h = x[i + 4], x[i + 5], x[i + 6], x[i + 7]
        for j in lanes(_ROW):
            ab = a * layer[at + j] + b * layer[at + _ROW + j]
            cd = c * layer[at + 2 * _ROW + j] + d * layer[at + 3 * _ROW + j]
            ef = e * layer[at + 4 * _ROW + j] + f * layer[at + 5 * _ROW + j]
            gh = g * layer[at + 6 * _ROW + j] + h * layer[at + 7 * _ROW + j]
            sums[j] += (ab + cd) + (ef + gh)
    for j in lanes(_ROW):
        sums[j] /= _ONE + abs(sums[j])
    for j in lanes(WIDTH):
        x[WIDTH + j] += (_HALF + _HALF * sums[j]) * (sums[WIDTH + j] - x[WIDTH + j])


@inner
def _choose(output: Array, word: Array, sums: Array) -> int:
    for tag in lanes(TAGS):
        sums[tag] = output[WIDTH * TAGS + tag]
    for j in range(WIDTH):
        value = word[j]
        for tag in lanes(TAGS):
            sums[tag] += value * output[j * TAGS + tag]
    best = 0
    for tag in range(TAGS):
        if sums[tag] > sums[best]:
            best = tag
    return best


@kernel
def best_tags(
    codes: Array, starts: Array, embeddings: Array, passes: Array, output: Array
) -> Array:
    """A layer is a row of weights for each input, then the biases. Even passes run backward."""
    tags = np.zeros(len(codes), np.uint8)
    longest = 0
    for sentence in range(len(starts) - 1):
        longest = max(longest, starts[sentence + 1] - starts[sentence])
    words = np.empty((longest, WIDTH), np.float32)
    x = np.empty(_ROW, np.float32)
    sums = np.empty(_ROW, np.float32)
    for sentence in range(len(starts) - 1):
        first = starts[sentence]
        length = starts[sentence + 1] - first
        for i in range(length):
            prefetch(embeddings, codes[min(first + length + i, len(codes) - 1)])
            code = codes[first + i]
            for j in range(WIDTH):
                words[i, j] = np.float32(embeddings[code, j]) * _PER_STEP
        for number in range(len(passes)):
            layer = passes[number]
            for j in lanes(WIDTH):
                x[WIDTH + j] = 0
            for step in range(length):
                word = words[step if number % 2 else length - 1 - step]
                for j in lanes(WIDTH):
                    x[j] = word[j]
                _step(layer, x, sums)
                for j in lanes(WIDTH):
                    word[j] += x[WIDTH + j]
        for i in range(length):
            tags[first + i] = _choose(output, words[i], sums)
    return tags
