"""The conflict features: each conflict that was found, and weaker signs of the same things."""

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.difference_kernels import is_name
from stream_pefhc.recognition.features.tally import Row, few
from stream_pefhc.recognition.findings import (
    CONFLICTS,
    DATE,
    EXCHANGE,
    NAMED,
    NEGATION,
    NUMBER,
    OPPOSED,
    REST,
    ROLES,
    STAGE,
)
from stream_pefhc.recognition.relation_kernels import (
    OPPOSITE,
    SAME,
)
from stream_pefhc.recognition.stance_kernels import ASKED, FUTURE, POSSIBLE, URGED
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.token_kernels import is_content, is_number

OF_PAIR = {
    **{f"{name}_conflict": f"there is a conflict of this kind: {name}" for name in CONFLICTS},
    "numbers_shared": "numbers with a partner",
    "names_shared": "names with a partner",
    "negators_lost": "negating words without a partner",
    "hedges_lost": "words of stage without a partner",
    "opposites": "opposite words, wherever they stand",
    "future_differs": "only one sentence puts the event in the future",
    "certainty_differs": "only one sentence gives it as possible or urged",
    "question_differs": "only one sentence asks",
    "gaps": "places between the same paired words where each sentence has words of its own",
    "gap_weight": "the weight in those places, on the lighter side",
    "gap_names": "how far those words are names",
    "gap_opening": "the sentences open with such a place",
    "gap_nouns": "such places that hold nouns",
    "gap_verbs": "such places that hold verbs",
    "gap_closeness": "the best cosine of the two words in such a place",
    "rivals": "each has its own noun or name of one sort, by WordNet",
}
OF_SIDE = {
    "numbers_lost": "numbers without a partner",
    "dates_lost": "dates and periods without a partner",
    "names_lost": "names, codes and unknown words without a partner",
    "tagged_names_lost": "doubtful names, and parts of shared ones, without a partner",
    "turns_lost": "words such as 'end' and 'appeal' without a partner",
    "grave_lost": "words such as 'killed' and 'arrested' without a partner",
}


@inner
def of_pair(a: Side, bits: int, tallies: Array, signs: Row, out: Row) -> None:
    out.number_conflict, out.date_conflict = bits >> NUMBER & 1, bits >> DATE & 1
    out.name_conflict, out.exchange_conflict = bits >> NAMED & 1, bits >> EXCHANGE & 1
    out.negation_conflict, out.opposite_conflict = bits >> NEGATION & 1, bits >> OPPOSED & 1
    out.roles_conflict, out.stage_conflict = bits >> ROLES & 1, bits >> STAGE & 1
    out.rest_conflict = bits >> REST & 1
    numbers = names = opposites = 0
    for i in range(len(a.tokens)):
        x, link = a.tokens[i], a.links[i]
        numbers += agrees(link) and is_number(x)
        names += link.relation == SAME and is_name(x) and not out.foreign
        opposites += link.relation == OPPOSITE and is_content(x)
    out.numbers_shared, out.names_shared, out.opposites = few(numbers), few(names), few(opposites)
    out.negators_lost = few(tallies[0].negators + tallies[1].negators)
    out.hedges_lost = few(tallies[0].hedges + tallies[1].hedges)
    stages = int(signs.stages)
    out.future_differs = stages == FUTURE
    out.certainty_differs = stages & (POSSIBLE | URGED) != 0 and stages & ASKED == 0
    out.question_differs = stages & ASKED != 0
    out.gaps, out.gap_weight, out.gap_names = few(signs.gaps), few(signs.weight), few(signs.names)
    out.gap_opening, out.gap_closeness = few(signs.opening), few(signs.closeness)
    out.gap_nouns, out.gap_verbs = few(signs.nouns), few(signs.verbs)
    out.rivals = few(signs.rivals)


@inner
def of_side(tally: Row, out: Row) -> None:
    out.numbers_lost, out.dates_lost = few(tally.numbers), few(tally.dates)
    out.names_lost, out.tagged_names_lost = few(tally.names), few(tally.tagged)
    out.turns_lost, out.grave_lost = few(tally.turns), few(tally.grave)
