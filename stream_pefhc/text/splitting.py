"""Cutting a document into sentences, with NLTK's Punkt. Importing NLTK takes most of a second."""

import functools
import re

from nltk.tokenize.punkt import PunktLanguageVars, PunktParameters, PunktSentenceTokenizer

from stream_pefhc.text import wordlists

# Punkt knows only ".", "?" and "!". A blank line ends a sentence too, and so does a stop of
# another script, which no abbreviation has and no space need follow.
_SURE_END = re.compile(r"\n\s*\n|(?<=[。！？।॥؟۔։።។။])(?![。！？」』”’）\"')])|(?<=[。！？][”’）])")


class _Marks(PunktLanguageVars):  # type: ignore[misc]
    # The quotation marks and brackets that stay with the sentence before. Punkt's own list has "«".
    re_boundary_realignment = re.compile(r"""["')\]}’”»]+?(?:\s+|(?=--)|$)""", re.MULTILINE)


@functools.cache
def _punkt() -> PunktSentenceTokenizer:
    """One set of lists serves every language, in place of a model that would be downloaded."""
    parameters = PunktParameters()
    for code in wordlists.languages():
        rules = wordlists.words("rules", code)
        parameters.abbrev_types.update(rules.get("abbreviation", []))
        parameters.sent_starters.update(rules.get("sentence opener", []))
    return PunktSentenceTokenizer(parameters, lang_vars=_Marks())


def split_sentences(text: str) -> list[str]:
    return [
        sentence.strip() for part in _SURE_END.split(text) for sentence in _punkt().tokenize(part)
    ]
