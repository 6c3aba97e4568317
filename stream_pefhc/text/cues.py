"""What a word can signal to the kernels. A language's cues.txt says which words do."""

(
    # Words with two readings.
    MONTH_OR_MODAL,  # "may"
    ARTICLE_OR_LETTER,  # "a"
    PRONOUN_OR_NUMERAL,  # "I"
    PRONOUN_OR_NAME,  # "who"
    NEGATOR_OR_NUMBER,  # "no"
    PARTICLE,  # part of the verb when it ends a clause: "nimmt ab"
    DISCLAIMER,  # takes back the text that it heads: "TEST:"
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
    ADDRESS,  # speaks to whoever is mentioned: "you"
) = (1 << bit for bit in range(18))
