"""Control characters are removed from every text, which frees these to mark places in it."""

LINK = "\x01"
LABEL_END = "\x02"
REST = "\x03"
ENDING_START = "\x04"
