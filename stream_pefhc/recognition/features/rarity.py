"""The rarity features: how unusual the shared and the lost words are in this very stream.

A formula such as "admissions brochure" is rare in a language and common in one feed. Each word's
count in the window is blended with its shipped frequency, which alone serves in an empty window.
"""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.difference_kernels import is_lost
from stream_pefhc.recognition.features.tally import Row, few
from stream_pefhc.text.kinds import ASIDE
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.token_kernels import Token, is_content

OF_PAIR = {
    "stream_size": "how many texts the counts come from, as a capped logarithm",
    "recent": "both records have times, at most two days apart",
    "distant": "both records have times, further apart than that",
}
RECENT_DAYS = 2
"""Like wording is far more often one event within this time, and a recurring formula beyond it."""
OF_SIDE = {
    "stream_cover": "share of its weight that is aligned, with rarity counted in the stream",
    "stream_shared": "that aligned weight",
    "stream_rarest_shared": "its rarest word with a partner, by the stream",
    "stream_lost": "its weight without a partner, by the stream",
    "stream_rarest_lost": "its rarest word without a partner, by the stream",
    "stream_commonest_lost": "its commonest word without a partner, by the stream",
    "unseen_lost": "its words without a partner that no other text in the window has",
    "unseen_shared": "its words with a partner that no other text in the window has",
    "formula": "share of its paired words that at least 1 in 200 other texts has",
}

_IMAGINED = 300
"""The shipped frequencies count as much as this many texts of the stream."""
_ENOUGH = 8192
"""From this many texts on, the size of the window makes no difference."""


@inner
def _rarity(token: Token, others: float, texts: float) -> float:
    """From 0, for a word in every text, to 1, for one in a few thousand."""
    shipped = 0.5 * np.exp(token.weight / -19)
    rate = (others + _IMAGINED * shipped) / (texts + _IMAGINED)
    return float(-np.log(rate + 1 / _ENOUGH) / np.log(_ENOUGH))


@inner
def of_side(side: Side, others: Array, texts: float, out: Row) -> None:
    """`others` has, for each token, how many of the window's `texts` have it, the pair aside."""
    total = covered = lost = 0.0
    unseen_lost = unseen_shared = paired = formula = 0
    out.stream_commonest_lost = 1
    for at in range(len(side.tokens)):
        token, link = side.tokens[at], side.links[at]
        if not is_content(token) or token.marks & ASIDE:
            continue
        rarity = _rarity(token, others[at], texts)
        unseen = texts >= _IMAGINED and others[at] * _ENOUGH < texts
        total, covered = total + rarity**2, covered + rarity**2 * link.strength
        if agrees(link):
            out.stream_rarest_shared = max(out.stream_rarest_shared, rarity)
            paired, unseen_shared = paired + 1, unseen_shared + unseen
            formula += 200 * others[at] >= max(texts, 2 * _IMAGINED)
        elif is_lost(side, at):
            out.stream_rarest_lost = max(out.stream_rarest_lost, rarity)
            out.stream_commonest_lost = min(out.stream_commonest_lost, rarity)
            lost, unseen_lost = lost + rarity**2, unseen_lost + unseen
    out.stream_cover, out.formula = covered / max(total, 0.001), formula / max(paired, 1)
    out.stream_shared, out.stream_lost = few(covered), few(lost)
    out.unseen_lost, out.unseen_shared = few(unseen_lost), few(unseen_shared)


@inner
def of_pair(texts: float, out: Row) -> None:
    out.stream_size = np.log1p(min(texts, _ENOUGH) / _IMAGINED)
