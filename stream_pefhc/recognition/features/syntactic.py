"""The syntactic features: how the paired words are ordered, and where the others stand."""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.difference_kernels import (
    is_date,
    is_name,
)
from stream_pefhc.recognition.features.tally import Row, few
from stream_pefhc.recognition.role_kernels import (
    LIST_SWAP,
    LOOSE_SWAP,
    VOICE_SWAP,
    roles_at,
    swap_at,
)
from stream_pefhc.text import kinds as k
from stream_pefhc.text.sentences import NAME, VERB, Array
from stream_pefhc.text.token_kernels import Token, is_a, is_content, is_number

OF_PAIR = {
    "crossings": "share of paired words' pairs that are in the other order",
    "runs": "how many runs the paired words fall into",
    "moved": "paired content words outside the longest run in common order",
    "list_swaps": "words that change places in a list or around a word like 'meets'",
    "voice_swaps": "words that change places around a passive, or a converse such as 'sells'",
    "loose_swaps": "words that change places, with other changes nearby",
    "like_swaps": "words that take the place of another of their own tag",
    "name_swaps": "names and numbers that take the place of another",
    "new_neighbours": "paired content words with another neighbour on both sides",
    "new_prepositions": "paired words that follow another preposition",
    "tag_changes": "paired words with another tag",
    "roles_kept": "doers and done-tos that paired verbs share, through passives",
    "roles_changed": "doers that become done-tos, or the reverse",
    "verbs_paired": "a main verb has a partner",
    "function_lost": "function words without a partner",
}
OF_SIDE = {
    "verbs_lost": "main verbs without a partner",
    "nouns_lost": "nouns without a partner",
    "opening_lost": "weight without a partner before the first paired word",
    "middle_lost": "weight without a partner between paired words",
    "clause_lost": "weight in clauses that have no paired word",
    "has_verb": "it has a verb with words before it",
    "subject_lost": "share of those words without a partner",
}


@inner
def _class_of(token: Token) -> int:
    if is_number(token) or is_date(token):
        return -1
    return NAME if is_name(token) else int(token.tag)


@inner
def _is_listed(side: Side, at: int) -> bool:
    return at > 0 and bool(side.tokens[at - 1].kind == k.JOINER)


@inner
def _order(a: Side, b: Side, order: Array, count: int, sets: Array, out: Row) -> None:
    places, there, here, chain = order[0], order[1], order[2], order[3]
    crossings = runs = voices = lists = loose = like = names = strangers = content = longest = 0
    for r in range(count):
        token = a.tokens[places[r]]
        chain[r] = 0
        for earlier in range(r):
            if there[earlier] > there[r]:
                crossings += 1
            else:
                chain[r] = max(chain[r], chain[earlier])
        chain[r] += is_content(token)
        content, longest = content + is_content(token), max(longest, chain[r])
        slot = there[r - 1] + 1 if r else 0
        next_slot = there[r + 1] - 1 if r + 1 < count else count - 1
        if slot == there[r] and next_slot == there[r]:
            continue
        runs += slot != there[r]
        swap = swap_at(a, b, order, count, r, sets)[0]
        lists, loose = lists + (swap == LIST_SWAP), loose + (swap == LOOSE_SWAP)
        voices += swap == VOICE_SWAP
        if swap == VOICE_SWAP:
            continue
        strangers += slot != there[r] and next_slot != there[r] and is_content(token)
        if slot != there[r] and slot < count and is_content(token) and not _is_listed(a, places[r]):
            usurper = a.tokens[places[here[slot]]]
            if _class_of(usurper) == _class_of(token) and not _is_listed(a, places[here[slot]]):
                like += 1
                names += _class_of(token) == NAME or _class_of(token) < 0
    out.crossings = np.sqrt(2 * crossings / max(count * (count - 1), 1))
    out.runs, out.moved, out.new_neighbours = few(runs), few(content - longest), few(strangers)
    out.list_swaps, out.voice_swaps, out.loose_swaps = few(lists), few(voices), few(loose)
    out.like_swaps, out.name_swaps = few(like), few(names)


@inner
def _preposition(side: Side, at: int) -> int:
    for earlier in range(at - 1, max(at - 4, -1), -1):
        token = side.tokens[earlier]
        if is_a(token, k.PREPOSITIONS):
            return int(token.tail)
        if token.tag == VERB or side.tokens[earlier + 1].marks & k.PAUSE:
            break
    return 0


@inner
def of_pair(
    a: Side, b: Side, order: Array, count: int, sets: Array, tallies: Array, out: Row
) -> None:
    _order(a, b, order, count, sets, out)
    prepositions = tags = kept = changed = verbs = 0
    for i in range(len(a.tokens)):
        x, j = a.tokens[i], a.links[i].partner
        if agrees(a.links[i]) and is_content(x):
            mine, theirs = _preposition(a, i), _preposition(b, j)
            prepositions += mine != theirs and mine != 0 and theirs != 0
            tags += _class_of(x) != _class_of(b.tokens[j])
            if is_a(x, k.TELLING_WORDS) and (x.tag == VERB or b.tokens[j].tag == VERB):
                same, first, second = roles_at(a, b, i)
                kept, changed, verbs = kept + same, changed + (first >= 0) + (second >= 0), 1
    out.new_prepositions, out.tag_changes = few(prepositions), few(tags)
    out.roles_kept, out.roles_changed, out.verbs_paired = few(kept), few(changed), verbs
    out.function_lost = few(tallies[0].function + tallies[1].function)


@inner
def of_side(tally: Row, out: Row) -> None:
    out.verbs_lost, out.nouns_lost = few(tally.verbs), few(tally.nouns)
    out.opening_lost, out.middle_lost = few(tally.opening), few(tally.middle)
    out.clause_lost = few(tally.clause)
    out.has_verb, out.subject_lost = tally.subject, few(tally.subject_lost)
