"""The names and meanings of the features, in the order in which the kernels give them.

A name that ends in `_min` or `_max` is the lesser or greater of the two sentences' values, so no
feature depends on which text comes first. Models refer to features by name: add, never rename.
"""

import difflib

from stream_pefhc.errors import SettingsError
from stream_pefhc.recognition.difference_kernels import CONFLICTS


def _both(name: str, meaning: str) -> dict[str, str]:
    return {f"{name}_min": meaning, f"{name}_max": meaning}


LEXICAL = {
    "jaccard": "shared words over all words (Tamil paper, Eq. 1)",
    "dice": "twice the shared words over the two sentences' words (Eq. 2)",
    "word_distance": "Euclidean distance of the word counts (Eq. 5)",
    "cosine": "cosine of the word counts (Eq. 8)",
    "word_order": "Jaccard of the ordered pairs of words (Eq. 11)",
    "bigrams": "Dice of word bigrams",
    "trigrams": "Dice of word trigrams",
    "edit_distance": "word edits over the greater length",
    "subsequence": "the longest common subsequence over the lesser length",
    "longest_run": "the longest common run of words over the lesser length",
    **_both("letter_trigrams", "share of a sentence's letter trigrams that the other has"),
    **_both("length", "logarithm of the number of words"),
    "foreign": "the texts are not in English",
    "cut": "a text breaks off with an ellipsis",
}
SYNTACTIC = {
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
    **_both("verbs_lost", "main verbs without a partner"),
    **_both("nouns_lost", "nouns without a partner"),
    **_both("opening_lost", "weight without a partner before the first paired word"),
    **_both("middle_lost", "weight without a partner between paired words"),
    **_both("clause_lost", "weight in clauses that have no paired word"),
    **_both("has_verb", "it has a verb with words before it"),
    **_both("subject_lost", "share of those words without a partner"),
    "function_lost": "function words without a partner",
}
SEMANTIC = {
    **_both("cover", "share of a sentence's weight that is aligned; weight is rarity"),
    **_both("same_cover", "share of its weight that the other has in the same words"),
    **_both("rare_cover", "as `cover`, without numbers and dates, and stressing rare words"),
    "rarest_shared": "the rarest word with a partner",
    **_both("weight_lost", "its weight without a partner"),
    **_both("rarest_lost", "its rarest word without a partner"),
    **_both("words_lost", "its content words without a partner, fillers aside"),
    "weight_shared": "the weight that is aligned",
    "synonyms": "words paired by WordNet or the thesaurus",
    "near_words": "words paired by vectors or likeness alone",
    "vector_cosine": "cosine of the sentences' summed vectors",
    "lost_cosine": "the same, of the words without a sure partner",
    "verb_similarity": "best Jiang-Conrath score of two main verbs",
    "aside_lost": "weight of hashtags and labels without a partner",
    "all_paired": "every content word of both, fillers aside, has a partner",
}
CONFLICT = {
    **{f"{name}_conflict": f"there is a conflict of this kind: {name}" for name in CONFLICTS},
    **_both("numbers_lost", "numbers without a partner"),
    **_both("dates_lost", "dates and periods without a partner"),
    **_both("names_lost", "names, codes and unknown words without a partner"),
    **_both("tagged_names_lost", "doubtful names, and parts of shared ones, without a partner"),
    "numbers_shared": "numbers with a partner",
    "names_shared": "names with a partner",
    "negators_lost": "negating words without a partner",
    "hedges_lost": "words of stage without a partner",
    "opposites": "opposite words, wherever they stand",
    **_both("turns_lost", "words such as 'end' and 'appeal' without a partner"),
    **_both("grave_lost", "words such as 'killed' and 'arrested' without a partner"),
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
    "routine": "how much of the shared wording is that of routine company notices",
}

FAMILIES = {"lexical": LEXICAL, "syntactic": SYNTACTIC, "semantic": SEMANTIC, "conflict": CONFLICT}
FEATURES = tuple(name for family in FAMILIES.values() for name in family)
TAMIL_PAPER = ("jaccard", "dice", "word_distance", "cosine", "word_order")

BLOCKS = (*CONFLICTS, "unlike")
"""The findings that a model may treat as blocking, in the order of their bits."""


def chosen_features(names: str) -> tuple[str, ...]:
    """From a list of features and families, parted by commas."""
    known: dict[str, tuple[str, ...]] = {name: (name,) for name in FEATURES}
    known |= {"tamil-paper": TAMIL_PAPER}
    known |= {name: tuple(family) for name, family in FAMILIES.items()}
    chosen: list[str] = []
    for name in map(str.strip, names.split(",")):
        if name not in known:
            (nearest,) = difflib.get_close_matches(name, known, n=1, cutoff=0)
            raise SettingsError(f"--features: {name!r} is no feature; did you mean {nearest}?")
        chosen += known[name]
    return tuple(dict.fromkeys(chosen))
