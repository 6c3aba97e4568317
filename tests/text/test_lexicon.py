import json
from pathlib import Path

import pytest

from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.lexicon_kernels import AS_ADJECTIVE, AS_NOUN, AS_VERB, holds

lexicon = load_lexicon()
ANSWERS = Path(__file__).parent.parent / "fixtures" / "wordnet-answers.jsonl"


def check_against(answers):
    assert len({answer["score"] for answer in answers}) > 50
    for answer in answers:
        a, b = lexicon.synset(answer["a"]), lexicon.synset(answer["b"])
        assert lexicon.jiang_conrath(a, b) == pytest.approx(answer["score"], abs=1e-5), answer
        assert sorted(map(lexicon.label, lexicon.ancestors(a))) == sorted(answer["ancestors"])
        lowest = lexicon.common_ancestor(a, b)
        if not answer["common"]:
            assert lowest == -1
            continue
        common = [lexicon.synset(label) for label in answer["common"]]
        assert lowest in common
        assert lexicon.taxonomy.information[lowest] == lexicon.taxonomy.information[common].max()


def test_scores_and_ancestors_are_those_recorded_from_nltk():
    check_against([json.loads(line) for line in ANSWERS.read_text().splitlines()])


def test_scores_and_ancestors_are_those_of_nltk_itself():
    from nltk.corpus import wordnet, wordnet_ic

    from training.lexicon.wordnet_answers import answers

    try:
        wordnet.ensure_loaded()
        wordnet_ic.ensure_loaded()
    except (LookupError, PermissionError) as error:
        pytest.skip(f"NLTK cannot read wordnet and wordnet_ic ({type(error).__name__})")
    check_against(answers(300, seed=1))


@pytest.mark.parametrize(
    ("form", "pos", "lemma", "first"),
    [
        ("bought", AS_VERB, "buy", "buy.v.01"),
        ("saw", AS_VERB, "see", "see.v.01"),
        ("seed", AS_VERB, "seed", "seed.v.01"),
        ("fined", AS_VERB, "fine", "ticket.v.01"),
        ("taping", AS_VERB, "tape", "tape.v.01"),
        ("bused", AS_VERB, "bus", "bus.v.01"),
        ("stopping", AS_VERB, "stop", "stop.v.01"),
        ("step down", AS_VERB, "step down", "leave_office.v.01"),
        ("companies", AS_NOUN, "company", "company.n.01"),
        ("children", AS_NOUN, "child", "child.n.01"),
        ("gas", AS_NOUN, "gas", "gas.n.01"),
        ("bigger", AS_ADJECTIVE, "big", "large.a.01"),
    ],
)
def test_a_form_knows_its_lemma_and_first_sense(form, pos, lemma, first):
    row = lexicon.entry(form)
    assert lexicon.word(lexicon.lemma[row, pos]) == lemma
    assert lexicon.label(lexicon.first_sense[row, pos]) == first
    assert lexicon.label(lexicon.senses(form, pos)[0]) == first


def test_every_row_is_found_by_its_word():
    assert all(lexicon.entry(lexicon.word(row)) == row for row in range(lexicon.row_count))


@pytest.mark.parametrize("word", ["", "zzxqy", "Buy", "buy\n", "சென்னை", "\ud800", "a" * 5000])
def test_an_unknown_word_has_no_row(word):
    assert lexicon.entry(word) == -1
    assert lexicon.senses(word, AS_NOUN) == []


def test_a_missing_part_of_speech_is_marked():
    row = lexicon.entry("acquires")
    assert lexicon.lemma[row, AS_NOUN] == lexicon.first_sense[row, AS_NOUN] == -1
    assert lexicon.counts[row, AS_NOUN] == 0 < lexicon.counts[row, AS_VERB]


def test_only_nouns_with_nouns_and_verbs_with_verbs_are_similar():
    def score(a, b):
        return lexicon.jiang_conrath(lexicon.synset(a), lexicon.synset(b))

    assert score("buy.v.01", "purchase.n.01") == score("large.a.01", "small.a.01") == 0
    assert lexicon.jiang_conrath(-1, -1) == 0


def test_derived_words_are_one_family():
    def family(word):
        return lexicon.family[lexicon.entry(word)]

    assert family("acquired") == family("acquisitions") != family("acquit")
    assert family("china") == family("chinese") != family("japanese")


def test_names_are_marked():
    assert lexicon.proper[lexicon.entry("london")]
    assert not lexicon.proper[lexicon.entry("apple")]


def test_opposites_are_direct_or_through_a_similar_adjective():
    assert "fall" in map(lexicon.word, lexicon.antonyms.at(lexicon.entry("rises")))
    huge, tiny, vast = (lexicon.senses(w, AS_ADJECTIVE)[0] for w in ("huge", "tiny", "vast"))
    assert holds(lexicon.opposites, huge, int(lexicon.head[tiny]))
    assert not holds(lexicon.opposites, huge, int(lexicon.head[vast]))


def test_a_concept_is_a_close_ancestor():
    for synset in range(0, lexicon.synset_count, 97):
        concept = lexicon.concept[synset]
        assert concept in lexicon.ancestors(synset)
        assert lexicon.jiang_conrath(synset, concept) >= 0.2
    jet, plane = (lexicon.senses(word, AS_NOUN)[0] for word in ("jet", "plane"))
    assert lexicon.concept[jet] == lexicon.concept[plane]
