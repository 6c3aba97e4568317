import numpy as np

from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.senses import lesk_senses, parent_sense

lexicon = load_lexicon()


def senses_of(verb, *texts):
    words = [word for text in texts for word in text.split()]
    starts = np.cumsum([0, *(len(text.split()) for text in texts)])
    entries = np.array([lexicon.entry(word) for word in words])
    senses = lesk_senses(lexicon, entries, starts, np.array([word == verb for word in words]))
    return [lexicon.label(sense) for sense in senses if sense >= 0]


def test_each_sentence_is_its_own_context():
    found = senses_of("fired", "soldiers fired bullets", "the boss fired workers")
    assert found == ["fire.v.02", "displace.v.03"]


def test_without_evidence_the_first_sense_stands():
    assert senses_of("fired", "zzxqy fired") == ["open_fire.v.01"]


def test_a_word_that_is_no_verb_gets_no_sense():
    assert senses_of("zzxqy", "they zzxqy") == senses_of("london", "they london") == []


def test_the_ancestor_is_the_parent_unless_another_sense_overlaps_more():
    propel, fling = lexicon.synset("propel.v.01"), lexicon.synset("fling.v.01")
    assert parent_sense(lexicon, propel, [propel, fling]) == propel
    shoot, dismiss = lexicon.synset("fire.v.02"), lexicon.synset("displace.v.03")
    assert parent_sense(lexicon, shoot, [dismiss]) == dismiss
