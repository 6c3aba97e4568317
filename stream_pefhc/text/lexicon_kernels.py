"""WordNet's relations, for use inside other kernels."""

from typing import NamedTuple

from stream_pefhc.compiled import inner
from stream_pefhc.text.sentences import Array

AS_NOUN, AS_VERB, AS_ADJECTIVE, AS_ADVERB = range(4)


class Ragged(NamedTuple):
    """List `i` is `values[starts[i] : starts[i + 1]]`. Both arrays are int32."""

    starts: Array
    values: Array

    def at(self, index: int) -> Array:
        return self.values[self.starts[index] : self.starts[index + 1]]


class Taxonomy(NamedTuple):
    """What Jiang-Conrath needs, by synset."""

    starts: Array
    ancestors: Array
    """Each synset's ancestors, itself included, in order of id."""
    information: Array
    """Eq. 4.3, from SemCor with add-one smoothing; 1e6 if uncounted, 0 outside nouns and verbs."""
    part: Array


@inner
def holds(lists: Ragged, index: int, value: int) -> bool:
    for at in range(lists.starts[index], lists.starts[index + 1]):
        if lists.values[at] == value:
            return True
    return False


@inner
def common_ancestor(taxonomy: Taxonomy, a: int, b: int) -> int:
    """The most informative ancestor of both, the deeper one in a tie; -1 if there is none."""
    starts, ancestors, information, _ = taxonomy
    i, j = starts[a], starts[b]
    best, most = -1, -1.0
    while i < starts[a + 1] and j < starts[b + 1]:
        x, y = ancestors[i], ancestors[j]
        if x == y and (
            information[x] > most
            or (
                information[x] == most
                and starts[x + 1] - starts[x] > starts[best + 1] - starts[best]
            )
        ):
            best, most = x, information[x]
        i += x <= y
        j += y <= x
    return best


@inner
def jiang_conrath(taxonomy: Taxonomy, a: int, b: int) -> float:
    """Eq. 4.2, capped at 1. It is 0 across parts of speech and for a missing sense (-1)."""
    if a < 0 or b < 0:
        return 0.0
    if a == b:
        return 1.0
    information = taxonomy.information
    if taxonomy.part[a] != taxonomy.part[b] or information[a] == 0 or information[b] == 0:
        return 0.0
    distance: float = information[a] + information[b]
    ancestor = common_ancestor(taxonomy, a, b)
    if ancestor >= 0:
        distance -= 2 * information[ancestor]
    return 1.0 / max(distance, 1.0)
