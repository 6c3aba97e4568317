"""What one sentence has and the other lacks, and where it stands."""

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.relation_kernels import DOUBTFUL, is_related
from stream_pefhc.text import kinds as k
from stream_pefhc.text.kinds import ASIDE
from stream_pefhc.text.sentences import NAME, Array
from stream_pefhc.text.token_kernels import Token, is_a, is_content


@inner
def note(found: Array, conflict: int, i: int, j: int) -> None:
    """`found[conflict]` is a word of each sentence, or -1; for ROLES, two words of the first."""
    if found[conflict, 0] < 0 and found[conflict, 1] < 0:
        found[conflict, 0], found[conflict, 1] = i, j


@inner
def is_missing(link: Token) -> bool:
    """Whether nothing in the other sentence is known to say the same as this word."""
    return is_related(link, DOUBTFUL)


@inner
def is_name(token: Token) -> bool:
    return bool(is_a(token, k.NAMES) or (token.marks & k.FIRM and token.kind != k.FILLER))


@inner
def is_date(token: Token) -> bool:
    return is_a(token, k.DATES)


@inner
def is_lost(side: Side, at: int) -> bool:
    """A word that matters and that the other sentence lacks."""
    token = side.tokens[at]
    matters = is_content(token) and token.kind != k.FILLER and not token.marks & ASIDE
    return matters and is_missing(side.links[at])


@inner
def count_lost(side: Side) -> int:
    lost = 0
    for at in range(len(side.tokens)):
        lost += is_lost(side, at)
    return lost


@inner
def extends_name(side: Side, at: int) -> bool:
    """Whether the word only fills out a name that both have, as "Edward" does "Snowden"."""
    for other in (at - 1, at + 1):
        if 0 <= other < len(side.tokens) and not side.tokens[max(at, other)].marks & k.PAUSE:
            token = side.tokens[other]
            if agrees(side.links[other]) and (is_name(token) or token.tag == NAME):
                return True
    return False


@inner
def next_anchor(side: Side, at: int, step: int) -> int:
    """The nearest paired word in one direction, or the place just outside the sentence."""
    at += step
    while 0 <= at < len(side.tokens):
        if agrees(side.links[at]) and not side.tokens[at].marks & ASIDE:
            break
        at += step
    return at


@inner
def counterpart(a: Side, anchor: int, b: Side) -> int:
    if anchor < 0:
        return -1
    return len(b.tokens) if anchor >= len(a.tokens) else int(a.links[anchor].partner)


@inner
def shared_anchors(a: Side, i: int, b: Side, j: int) -> int:
    """On how many sides, of two, the words stand next to the same paired word."""
    left = counterpart(a, next_anchor(a, i, -1), b) == next_anchor(b, j, -1)
    right = counterpart(a, next_anchor(a, i, 1), b) == next_anchor(b, j, 1)
    return int(left) + int(right)
