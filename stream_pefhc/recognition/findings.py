"""What can be found of a pair apart from its scores. A pair's findings are bits of one integer."""

from collections.abc import Iterable

CONFLICTS = ("number", "date", "name", "negation", "opposite", "roles", "stage", "exchange", "rest")
NUMBER, DATE, NAMED, NEGATION, OPPOSED, ROLES, STAGE, EXCHANGE, REST = range(len(CONFLICTS))
"""Each conflict's place in CONFLICTS, which is also the number of its bit."""

UNLIKE, TOO_SHORT, REPEAT, FOREIGN = (1 << len(CONFLICTS) + at for at in range(4))

BLOCKS = (*CONFLICTS, "unlike")
"""The findings that a model may treat as blocking, in the order of their bits."""


def bits_of(names: Iterable[str]) -> int:
    return sum(1 << BLOCKS.index(name) for name in set(names))
