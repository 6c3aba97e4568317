"""What a token is, whatever its sentence, and the marks that its sentence gives it."""

(
    # Content words. A TURN changes what is spoken of ("end of", "deputy"), a DENIAL negates it
    # ("fails to"), and the next three set its stage ("mulls").
    WORD,
    TURN,
    DENIAL,
    HEDGE,
    INTENT,
    URGE,
    FILLER,
    PROPER,
    UNKNOWN,
    CODE,
    SCRIPT,  # an ordinary word of a language other than English
    GLYPH,  # one character of a script without spaces
    UNIT,
    CURRENCY,
    MONTH,
    WEEKDAY,
    PERIOD,
    REST,  # stands for all that was cut from a long text
    # Numbers.
    COUNT,
    MONEY,
    PERCENT,
    ORDINAL,
    VAGUE,
    YEAR,
    DAY,
    CLOCK,
    # Function words, which have no stem.
    NEGATOR,
    WILL,
    MAYBE,
    SHOULD,
    QUESTION,
    PREPOSITION,
    BY,
    TO,
    OF,
    JOINER,
    BE,
    POSSESSIVE,
    GRAMMAR,
    FOREIGN,  # of a language other than English
    # These shape their neighbours and are then dropped.
    ARTICLE,
    APPROXIMATE,
    SCALE,
    PERCENT_SIGN,
    MERIDIEM,
    HYPHEN,
    COMMA,
    STOP,
    DASH,
    ELLIPSIS,
    LINK,
    LABEL_END,
    SYMBOL,
    ENDING_START,
) = range(54)


def set_of(*kinds: int) -> int:
    """A set of kinds as one integer with a bit for each, which a kernel tests with `is_a`."""
    return sum(1 << kind for kind in kinds)


TELLING_WORDS = set_of(WORD, TURN, DENIAL, HEDGE, INTENT, URGE)
ORDINARY_WORDS = TELLING_WORDS | set_of(FILLER)
NAMES = set_of(PROPER, UNKNOWN, CODE)
LATIN_WORDS = ORDINARY_WORDS | NAMES
SPELT_WORDS = LATIN_WORDS | set_of(SCRIPT)
WORDS = SPELT_WORDS | set_of(GLYPH)
AMOUNTS = set_of(COUNT, MONEY, PERCENT)
NUMBERS = AMOUNTS | set_of(ORDINAL, VAGUE, YEAR, DAY, CLOCK)
DATES = set_of(MONTH, WEEKDAY, PERIOD, YEAR, DAY, CLOCK)
FACTS = NUMBERS | DATES | set_of(UNIT, CURRENCY, REST)
CONTENT = WORDS | FACTS
NEGATIONS = set_of(NEGATOR, DENIAL)
STAGE_VERBS = set_of(HEDGE, INTENT, URGE)
MODALS = set_of(WILL, MAYBE, SHOULD, QUESTION)
PREPOSITIONS = set_of(PREPOSITION, BY, TO, OF)
GRAMMAR_WORDS = PREPOSITIONS | set_of(JOINER, BE, POSSESSIVE, GRAMMAR)
KEPT = CONTENT | MODALS | GRAMMAR_WORDS | set_of(NEGATOR, FOREIGN)
BREAKS = set_of(HYPHEN, COMMA, STOP, DASH, ELLIPSIS, LINK, LABEL_END, ENDING_START)
PUNCTUATION = BREAKS | set_of(SYMBOL)

ASIDE = 1  # a hashtag or mention outside the sentence, or a desk's label before it
PAUSE = 2  # punctuation comes before it
CLAUSE = 4  # and that punctuation is more than a comma
PASSIVE = 8
ROUNDED = 16  # a number that may stand for a more exact one
LOOSE = 32  # and says so: "about 200"
CUT = 64  # the text breaks off after it, perhaps inside the word
TAGGED = 128  # written with # or @
JOINED = 256  # no space before it
PARTICIPLE = 512
INFLECTED = 1024
SHORT = 2048  # on a first token: the text says too little to be judged
ABOVE = 8192  # a number after "over" or "more than"
FIRM = 4096  # part of a name that ends in "Inc" or the like
ENDING = 16384  # in a short last segment, as after " - ", which may be a publisher's name
FOREIGN_TEXT = 32768  # on every token of a text that is not in English

MAX_TOKENS = 192
NO_VECTOR = 0xFFFF
LETTERS = 12  # how many of a word's letters its token keeps
EXPONENT_BIAS = 64  # a number's `tail` is this plus the power of ten of its last digit
RAREST = 235  # the weight of a word that is found once in five million words, or less

# How a raw number was written, which its `length` holds until its sentence is finished.
SPELT, FEW_DIGITS, THREE_DIGITS, FOUR_DIGITS = 1, 2, 3, 4
