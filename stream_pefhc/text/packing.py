"""Raw tokens as bytes, in the layout of TOKEN.

Until a token is tagged, its `sense` holds `code`, the tagger's number for the word.
"""

import struct

from stream_pefhc.text import kinds
from stream_pefhc.text.kinds import NO_VECTOR, RAREST
from stream_pefhc.text.spelling import hash_of

WEIGHTS = {
    kinds.FILLER: 36,
    kinds.CODE: 220,
    kinds.CURRENCY: 50,
    kinds.UNIT: 90,
    kinds.MONTH: 110,
    kinds.NEGATOR: 100,
    kinds.MAYBE: 60,
    kinds.SHOULD: 60,
    kinds.QUESTION: 30,
    kinds.REST: RAREST,
}
"""The kinds whose weight does not depend on how rare the word is."""

_FUNCTION_WEIGHT = 16
_NUMBER_WEIGHT = 170
_TAG_WEIGHT = 130

_WORD = struct.Struct("<12sIiiHHBBBB").pack
_FUNCTION = struct.Struct("<8sIIiiHHBBBB").pack
_NUMBER = struct.Struct("<dIIiiHHBBBB").pack
_JOINED_AT = 27  # the byte whose lowest bit is the mark JOINED


def content_word(
    letters: bytes,
    stem: str,
    kind: int,
    rarity: int,
    code: int,
    marks: int,
    entry: int = -1,
    vector: int = -1,
) -> bytes:
    weight = WEIGHTS.get(kind, rarity)
    if marks & kinds.TAGGED and kind != kinds.PROPER:
        weight = min(weight, _TAG_WEIGHT)
    size = len(letters) if len(letters) < 255 else 255
    return _WORD(
        letters, hash_of(stem), code, entry, vector & NO_VECTOR, marks, 0, kind, size, weight
    )


def glyph(text: str, rarity: int, code: int, marks: int) -> bytes:
    return _WORD(
        text.encode(), hash_of(text), code, -1, NO_VECTOR, marks, 0, kinds.GLYPH, 1, rarity
    )


def function_word(word: str, kind: int, code: int, marks: int) -> bytes:
    """Also for punctuation."""
    weight = WEIGHTS.get(kind, _FUNCTION_WEIGHT)
    return _FUNCTION(
        word.encode(), hash_of(word), 0, code, -1, NO_VECTOR, marks, 0, kind, 0, weight
    )


def number(value: float, places: int, kind: int, form: int, code: int, marks: int) -> bytes:
    """`form` is SPELT or another of the forms in text/kinds.py, and is kept as the length."""
    power, stem = kinds.EXPONENT_BIAS - places, hash_of(f"{kind} {float(value)}")
    return _NUMBER(value, power, stem, code, -1, NO_VECTOR, marks, 0, kind, form, _NUMBER_WEIGHT)


def spelt_number(value: float, kind: int, code: int, marks: int) -> bytes:
    return number(value, int(value % 1 > 0), kind, kinds.SPELT, code, marks)


def joined(packed: bytes, is_joined: bool = True) -> bytes:
    """The same tokens, with the mark JOINED of the first set or cleared."""
    marks = packed[_JOINED_AT] & 0xFE | is_joined
    return b"%b%c%b" % (packed[:_JOINED_AT], marks, packed[_JOINED_AT + 1 :])


def identities(packed: bytes) -> list[int]:
    """`token_kernels.identity` of each packed token."""
    fields = memoryview(packed).cast("I")
    return [stem or tail for tail, stem in zip(fields[2::8], fields[3::8], strict=True)]
