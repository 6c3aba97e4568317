"""The detail features: what sort of thing each sentence tells that the other does not."""

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.difference_kernels import extends_name, is_lost, is_name
from stream_pefhc.recognition.features.lexical import letters_found
from stream_pefhc.recognition.features.tally import Row, few
from stream_pefhc.recognition.relation_kernels import BROADER, NEAR, ROUNDING, cosine
from stream_pefhc.text import kinds as k
from stream_pefhc.text.sentences import NAME, NOUN, VERB, Array
from stream_pefhc.text.token_kernels import is_a, is_content, is_number

OF_PAIR: dict[str, str] = {}
OF_SIDE = {
    "weight": "the weight of all its content words",
    "glyphs": "share of its tokens that are single characters of a script without spaces",
    "name_weight_lost": "the weight of its names without a partner",
    "verb_weight_lost": "the weight of its verbs without a partner",
    "noun_weight_lost": "the weight of its nouns without a partner",
    "fuller_names": "words without a partner that only fill out a shared name",
    "modifiers_lost": "weight without a partner right before a paired word",
    "phrases_lost": "words without a partner that follow a preposition",
    "label_lost": "weight in an opening clause that has no paired word",
    "closing_lost": "weight without a partner after the last paired word",
    "run_lost": "the most words in a row without a partner",
    "stretches_lost": "how many such runs there are",
    "unexplained": "lost weight, less each word's best cosine with a word of the other",
    "most_unexplained": "the same, of the one word for which it is greatest",
    "near_weight": "the weight of its words that are paired by vectors alone",
    "letters_lost": "lost weight, less the share of each word's trigrams that the other has",
    "sharper": "figures that are more exact than their partners",
    "vague_lost": "words such as 'dozens' without a partner",
    "tags_lost": "the weight of its hashtags and mentions without a partner",
    "broken_off": "it breaks off with an ellipsis",
    "asks": "it has a question mark",
    "denials_lost": "its negating words without a partner",
    "modals_lost": "its words such as 'will', 'may' and 'mulls' without a partner",
    "grammar_lost": "its function words without a partner",
    "clauses": "how many clauses it has",
    "ending": "the weight of an ending that was left out, since it recurs in the stream",
    "ending_lost": "weight without a partner in an ending that was not left out",
}


@inner
def _places(side: Side, out: Row) -> None:
    """Where the words without a partner stand."""
    run = longest = stretches = 0
    pending, begun = 0.0, False
    for at in range(len(side.tokens)):
        token = side.tokens[at]
        if token.marks & k.CLAUSE and not begun:
            out.label_lost = pending
        if is_lost(side, at):
            stretches += run == 0
            run, pending = run + 1, pending + token.weight / 255
            longest = max(longest, run)
            out.phrases_lost += at > 0 and is_a(side.tokens[at - 1], k.PREPOSITIONS)
            if at + 1 < len(side.tokens) and agrees(side.links[at + 1]):
                out.modifiers_lost += is_content(side.tokens[at + 1]) * token.weight / 255
        elif is_content(token) and agrees(side.links[at]):
            run, pending, begun = 0, 0.0, True
    out.closing_lost, out.run_lost, out.stretches_lost = few(pending), few(longest), few(stretches)
    out.label_lost = few(out.label_lost)


@inner
def _lost_word(side: Side, at: int, other: Side, vectors: Array, grams: Array, out: Row) -> None:
    token = side.tokens[at]
    weight, closest = token.weight / 255, 0.0
    for j in range(len(other.tokens) if token.vector != k.NO_VECTOR else 0):
        closest = max(closest, cosine(vectors, token, other.tokens[j]))
    out.unexplained += weight * (1 - closest)
    out.most_unexplained = max(out.most_unexplained, weight * (1 - closest))
    out.letters_lost += weight * (1 - letters_found(token, grams))
    out.near_weight += weight * (side.links[at].relation == NEAR)
    out.vague_lost += token.kind == k.VAGUE
    out.tags_lost += weight * bool(token.marks & k.TAGGED)
    out.ending_lost += weight * bool(token.marks & k.ENDING)
    if is_name(token) or token.tag == NAME:
        fuller = extends_name(side, at)
        out.fuller_names += fuller
        out.name_weight_lost += weight * (not fuller)
    out.verb_weight_lost += weight * (token.tag == VERB)
    out.noun_weight_lost += weight * (token.tag == NOUN)


@inner
def of_side(side: Side, other: Side, vectors: Array, grams: Array, out: Row) -> None:
    """`grams` is the other sentence's set of letter trigrams."""
    _places(side, out)
    for at in range(len(side.tokens)):
        token, link = side.tokens[at], side.links[at]
        out.broken_off = max(out.broken_off, bool(token.marks & k.CUT))
        out.glyphs += (token.kind == k.GLYPH) / len(side.tokens)
        out.asks = max(out.asks, token.kind == k.QUESTION)
        if token.marks & k.ASIDE:
            out.tags_lost += (not agrees(link)) * token.weight / 255
            continue
        out.weight += is_content(token) * token.weight / 255
        out.clauses += bool(token.marks & k.CLAUSE)
        if is_lost(side, at):
            _lost_word(side, at, other, vectors, grams, out)
        if is_number(token) and (link.relation == ROUNDING or link.relation == BROADER):
            partner = other.tokens[link.partner]
            out.sharper += bool(partner.marks & k.LOOSE) and not token.marks & k.LOOSE
        if link.partner < 0:
            out.denials_lost += is_a(token, k.NEGATIONS)
            out.modals_lost += is_a(token, k.MODALS | k.STAGE_VERBS) and token.kind != k.QUESTION
            out.grammar_lost += not is_content(token)
    out.weight, out.unexplained = few(out.weight / 2), few(out.unexplained)
    out.letters_lost, out.grammar_lost = few(out.letters_lost), few(out.grammar_lost)
    out.name_weight_lost, out.tags_lost = few(out.name_weight_lost), few(out.tags_lost)
    out.noun_weight_lost, out.clauses = few(out.noun_weight_lost), few(out.clauses)
    out.verb_weight_lost, out.near_weight = few(out.verb_weight_lost), few(out.near_weight)
    out.modifiers_lost, out.phrases_lost = few(out.modifiers_lost), few(out.phrases_lost)
    out.fuller_names, out.ending_lost = few(out.fuller_names), few(out.ending_lost)
