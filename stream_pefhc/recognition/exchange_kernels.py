"""One word or name in the place of another.

A gap is a stretch between the same two paired words in which each sentence has words of its own.
"""

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.difference_kernels import (
    counterpart,
    extends_name,
    is_lost,
    is_missing,
    is_name,
    next_anchor,
    note,
)
from stream_pefhc.recognition.findings import EXCHANGE, NAMED
from stream_pefhc.recognition.relation_kernels import ECHO, SAME, Language, cosine
from stream_pefhc.recognition.subject_kernels import find_other_subjects
from stream_pefhc.text import kinds as k
from stream_pefhc.text.kinds import ASIDE, CLAUSE, CUT, TAGGED
from stream_pefhc.text.lexicon_kernels import common_ancestor
from stream_pefhc.text.sentences import NAME, NOUN, VERB, Array
from stream_pefhc.text.token_kernels import Token, is_a, is_content

_LONGEST_NAME = 4
_HEAVY = 0.5
_FORMULA = 6  # so many words in a row are a formula, and what differs beside it is its slot
_RIVAL_INFORMATION = 3.5


@inner
def _survey(side: Side, start: int, end: int) -> tuple[int, int, int, int, float]:
    """Of the words between two anchors: how many are lost, how surely one is a name (0 to 2),
    the one that stands for them, how many clauses they run over, and their weight."""
    lost = named = clauses = 0
    chief, weight = -1, 0.0
    for at in range(start + 1, end):
        token = side.tokens[at]
        if is_lost(side, at):
            clauses += lost == 0 or bool(token.marks & CLAUSE)
            lost, weight = lost + 1, weight + token.weight / 255
            doubtful = token.marks & (CUT | TAGGED) and token.kind != k.PROPER
            sureness = 2 if is_name(token) and not doubtful else int(token.tag == NAME)
            if sureness >= named and not (named and sureness == named):
                named, chief = sureness, at
        elif not (lost or token.marks & ASIDE or agrees(side.links[at])):
            spare = side.links[at].relation == ECHO or is_missing(side.links[at])
            if spare and (chief < 0 or is_content(token)):
                chief = at
    return lost, named, chief, clauses, weight


@inner
def are_rivals(language: Language, x: Token, y: Token) -> bool:
    """Two things of one sort, such as gold and silver, or a wedding and a funeral."""
    if x.sense < 0 or y.sense < 0 or x.tag == VERB or y.tag == VERB:
        return False
    ancestor = common_ancestor(language.taxonomy, x.sense, y.sense)
    if ancestor < 0 or ancestor == x.sense or ancestor == y.sense:
        return False
    return bool(language.taxonomy.information[ancestor] >= _RIVAL_INFORMATION)


@inner
def _takes_place(side: Side, at: int, name: Token) -> bool:
    """Whether a word that is not lost still fills the slot of the other sentence's lost word."""
    token = side.tokens[at]
    if side.links[at].relation == ECHO:
        return bool(token.stem != name.stem and token.kind != k.FILLER)
    if token.kind == k.FILLER:
        return bool(token.tag == name.tag or is_name(name) or name.tag == NAME)
    return bool((is_name(name) or name.length <= 2) and token.kind in (k.GRAMMAR, k.FOREIGN))


@inner
def _find_gaps(
    language: Language, a: Side, b: Side, lost: int, foreign: bool, found: Array, signs: Token
) -> bool:
    """Says whether the paired words are in one order.

    `lost` counts both sentences' lost words. Where all lie in small gaps and the rest is in one
    order, the two are a template, and even words that vectors call close make different news."""
    run = _longest_run(a)
    longest = 8 if a.tokens[0].kind == k.GLYPH else 4 if run > _FORMULA + 1 else 2
    unverbed_i = unverbed_j = -1
    start, slots, first_i, first_j, template, reworded = -1, 0, -1, -1, True, False
    while start < len(a.tokens):
        end = next_anchor(a, start, 1)
        their_start, their_end = counterpart(a, start, b), counterpart(a, end, b)
        reworded |= end < len(a.tokens) and a.links[end].relation != SAME
        if next_anchor(b, their_start, 1) != their_end:
            template &= 0 <= their_start < their_end and agrees(b.links[their_start + 1])
        elif end > start + 1 and their_end > their_start + 1:
            mine, named, i, clauses, weight = _survey(a, start, end)
            theirs, their_named, j, their_clauses, their_weight = _survey(b, their_start, their_end)
            x, y = a.tokens[max(i, 0)], b.tokens[max(j, 0)]
            if mine and theirs:
                if (
                    run >= _FORMULA
                    and _is_code(a.tokens[start + 1])
                    and _is_code(b.tokens[their_start + 1])
                ):
                    note(found, NAMED, start + 1, their_start + 1)
                if foreign:
                    named = their_named = 2 * int(x.kind == y.kind == k.PROPER)
                signs.gaps += 1
                signs.weight += min(weight, their_weight)
                signs.names += (named + their_named) / 4
                signs.opening += start < 0
                signs.nouns += x.tag == y.tag == NOUN
                signs.verbs += x.tag == y.tag == VERB
                signs.closeness = max(signs.closeness, cosine(language.vectors, x, y))
                compact = max(mine, theirs) <= _LONGEST_NAME and clauses == their_clauses == 1
                heavy = min(weight, their_weight) >= _HEAVY and (
                    mine + theirs > 2 or named or their_named
                )
                if heavy and not (_has_verb(a, start, end) or _has_verb(b, their_start, their_end)):  # noqa: SIM102
                    if clauses == their_clauses == 1 and not (x.marks | y.marks) & (
                        CLAUSE | TAGGED
                    ):
                        unverbed_i, unverbed_j = i, j
                if min(named, their_named) and compact and not _is_credit(a, i, end, b, j, lost):
                    note(found, NAMED, i, j)
            if (mine and theirs) or (
                min(i, j) >= 0
                and max(mine, theirs)
                and (_takes_place(b, j, x) if mine else _takes_place(a, i, y))
            ):
                cut_short = (x.marks | y.marks) & CUT and end == len(a.tokens) and not named
                small = max(mine, theirs) <= longest + bool(named or their_named)
                if small and not (cut_short and (x.marks ^ y.marks) & CUT):
                    lost, slots = lost - mine - theirs, slots + 1
                    if first_i < 0:
                        first_i, first_j = i, j
        else:
            reworded |= end > start + 1 or their_end > their_start + 1
        start = end
    if template and not lost and (slots == 1 or (slots == 2 and not reworded)):
        named = not foreign and (is_name(a.tokens[first_i]) or is_name(b.tokens[first_j]))
        note(found, NAMED if named else EXCHANGE, first_i, first_j)
    if unverbed_i >= 0 and not foreign and run >= _FORMULA:
        note(found, EXCHANGE, unverbed_i, unverbed_j)
    return template


@inner
def _is_code(token: Token) -> bool:
    """A few letters after a dash or colon, such as a ticker, in any language."""
    return is_name(token) and bool(token.length <= 4 and token.marks & CLAUSE)


@inner
def _has_verb(side: Side, start: int, end: int) -> bool:
    for at in range(start + 1, end):  # noqa: SIM110
        if side.tokens[at].tag == VERB and is_lost(side, at):
            return True
    return False


@inner
def _own_name(side: Side) -> int:
    """A lost name in a clause that has paired words, or else opening the text; or -1."""
    name, paired = -1, False
    for at in range(len(side.tokens)):
        token = side.tokens[at]
        if token.marks & CLAUSE:
            name, paired = -1, False
        paired |= agrees(side.links[at])
        named = (is_name(token) or token.tag == NAME) and not token.marks & (TAGGED | CUT)
        if (
            named
            and is_a(token, k.LATIN_WORDS)
            and is_lost(side, at)
            and not (at == 0 and extends_name(side, at))
        ):
            name = at
        if name >= 0 and (paired or (name == 0 and is_name(token))):
            return name
    return -1


@inner
def _longest_run(side: Side) -> int:
    """The most words in a row that both sentences have."""
    longest = run = 0
    for at in range(len(side.tokens)):
        link = side.links[at]
        follows = at > 0 and side.links[at - 1].partner == link.partner - 1
        run = (run * follows + 1) * (link.relation == SAME)
        longest = max(longest, run)
    return longest


@inner
def _is_credit(a: Side, i: int, end: int, b: Side, j: int, lost: int) -> bool:
    """Whether two closing names may be no more than the texts' sources."""
    return (
        end == len(a.tokens) and lost > 4 and bool((a.tokens[i].marks | b.tokens[j].marks) & CLAUSE)
    )


@inner
def find_exchanges(
    language: Language,
    a: Side,
    b: Side,
    fewer: int,
    more: int,
    foreign: bool,
    found: Array,
    signs: Token,
) -> None:
    """`fewer` and `more` count the two sentences' lost words."""
    in_order = _find_gaps(language, a, b, fewer + more, foreign, found, signs)
    if not foreign:
        i, j = _own_name(a), _own_name(b)
        if min(i, j) >= 0:
            note(found, NAMED, i, j)
        signs.routine = find_other_subjects(a, b, fewer, in_order, language.sets, found)
    for i in range(len(a.tokens)):
        x = a.tokens[i]
        for j in range(len(b.tokens) if is_a(x, k.LATIN_WORDS) and is_missing(a.links[i]) else 0):
            y = b.tokens[j]
            if (
                not is_a(y, k.LATIN_WORDS)
                or not is_missing(b.links[j])
                or k.FILLER in (x.kind, y.kind)
            ):
                continue
            known = x.kind == y.kind == k.PROPER
            if (x.marks | y.marks) & ASIDE:
                if known and fewer == 0 and more <= 1 and are_rivals(language, x, y):
                    note(found, NAMED, i, j)
                continue
            rivals = are_rivals(language, x, y)
            signs.rivals = max(signs.rivals, rivals * (1 + known))
            if more == 1 and x.tag == y.tag == NOUN and x.kind == y.kind == k.WORD and not foreign:
                note(found, EXCHANGE, i, j)
            if known or (is_name(x) and is_name(y) and not foreign):
                mine, theirs = extends_name(a, i), extends_name(b, j)
                alone = mine == theirs and (known or not mine)
                sure = known or not (x.marks | y.marks) & (CUT | TAGGED)
                if alone and sure and fewer <= 2 and more <= 2 + known * 2:
                    note(found, NAMED, i, j)
