"""What a word can signal to the kernels. A language's cues.txt says which words do."""

(
    # Words with two readings.
    MONTH_OR_MODAL,  # "may"
    ARTICLE_OR_LETTER,  # "a"
    PRONOUN_OR_NUMERAL,  # "I"
    PRONOUN_OR_NAME,  # "who"
    NEGATOR_OR_NUMBER,  # "no"
    ENGLISH_OR_ARTICLE,  # "die"
    # Words that tell how to read their neighbours.
    DEFINITE,  # "the"
    FORM,  # a noun when a number follows: "Form 8.3"
    NEARLY,  # negates a verb: "nearly collide"
    FIRM,  # ends a company's name
    DESK,  # part of a wire desk's label: "GLOBAL MARKETS-"
    LETTERED,  # is followed by a letter: "Class A"
    MORNING,  # after an hour
    AND,  # inside a number: "two hundred and five"
    ABOVE,  # before a number that is a lower bound
    ABOUT,  # before a number that is not exact
) = (1 << bit for bit in range(16))
