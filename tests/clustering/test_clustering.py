import itertools
import json
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_pefhc.clustering.candidates import choose_members, cluster_pairs
from stream_pefhc.clustering.grouping import form_groups, similar_senses
from stream_pefhc.clustering.hierarchy import (
    Hierarchy,
    Memberships,
    build_hierarchy,
    carry_up,
    share_out,
)
from stream_pefhc.clustering.nouns import NounGroups, divide, join_groups, merged_memberships
from stream_pefhc.clustering.nouns_kernels import noun_similarity
from stream_pefhc.clustering.tree import cluster_tree
from stream_pefhc.clustering.verbs import NO_VERB, verb_memberships
from stream_pefhc.errors import SettingsError, StateError
from stream_pefhc.settings import Settings
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.lexicon_kernels import AS_NOUN, AS_VERB
from stream_pefhc.text.sentences import NOUN, TOKEN, VERB, Sentences

lexicon = load_lexicon()
COMMON_VERBS = np.flatnonzero((lexicon.part == AS_VERB) & (lexicon.taxonomy.information < 8.5))


def first(word, pos=AS_VERB):
    return [*lexicon.senses(word, pos), -1][0]


def analysed(*texts):
    """Words in capitals are verbs, and the others nouns."""
    words = [word for text in texts for word in text.split()]
    tokens = np.zeros(len(words), TOKEN)
    tokens["stem"] = [zlib.crc32(word.encode()) for word in words]
    tokens["tag"] = [VERB if word.isupper() else NOUN for word in words]
    tokens["sense"] = [first(w.lower(), AS_VERB if w.isupper() else AS_NOUN) for w in words]
    starts = np.cumsum([0, *(len(text.split()) for text in texts)])
    return Sentences(tokens, starts, np.arange(len(texts), dtype=np.uint64))


def clustered(*texts, wsd=False):
    sentences, rows = analysed(*texts), np.arange(len(texts))
    hierarchy = build_hierarchy(lexicon, verb_memberships(sentences, rows)[1], 0.2, wsd)
    return sentences, rows, hierarchy


def pairs_of(*texts, fresh_from=0, **options):
    sentences, rows, hierarchy = clustered(*texts)
    found = cluster_pairs(lexicon, sentences, rows, fresh_from, hierarchy, Settings(**options))
    return list(zip(*(side.tolist() for side in found), strict=True))


def test_a_sentence_is_shared_equally_among_its_main_verbs():
    sentences = analysed("dog", "dog RUN", "RUN JUMP RUN EAT", "ZZXQY dog")
    rows, senses, degrees = verb_memberships(sentences, np.array([3, 2, 1, 0]))
    assert dict(zip(zip(rows, senses, strict=True), degrees, strict=True)) == {
        (0, NO_VERB): 1,
        (1, first("run")): 1,
        (2, first("run")): 0.5,
        (2, first("jump")): 0.25,
        (2, first("eat")): 0.25,
        (3, NO_VERB): 1,
    }


@pytest.mark.parametrize(
    ("threshold", "groups"), [(0.4, [{1, 4}, {3, 5}]), (0.2, [{2, 1, 3, 4}, {3, 2, 5}])]
)
def test_the_groups_of_figure_4_7(threshold, groups):
    matrix = np.array(
        [
            [1.0, 0.3, 0.15, 0.4, 0.05],
            [0.3, 1.0, 0.2, 0.3, 0.1],
            [0.15, 0.2, 1.0, 0.18, 0.5],
            [0.4, 0.3, 0.18, 1.0, 0.15],
            [0.05, 0.1, 0.5, 0.15, 1.0],
        ]
    )
    similar = {i + 1: frozenset(np.flatnonzero(matrix[i] >= threshold) + 1) for i in range(5)}
    assert form_groups(similar) == groups


def test_the_memberships_of_figure_4_8():
    fling, impel, displace = 1, 2, 3
    links = share_out(np.array([fling] * 2), np.array([impel, displace]), np.array([0.354, 0.198]))
    assert links.degree == pytest.approx([0.641, 0.359], abs=5e-4)
    sentence = carry_up(Memberships(np.array([0]), np.array([fling]), np.array([0.5])), links)
    assert sentence.cluster.tolist() == [impel, displace]
    assert sentence.degree == pytest.approx([0.3205, 0.1795], abs=5e-4)


def test_the_overlapping_groups_of_figure_4_10():
    """The figure gives no scores, so these are neighbours that lead to its groups."""
    nearest = {
        1: (3, 0), 2: (3, 6), 3: (1, 0), 4: (3, 6), 5: (0, 0), 6: (7, 0),
        7: (6, 0), 8: (6, 10), 9: (10, 6), 10: (11, 0), 11: (10, 0),
    }  # fmt: skip
    joined = join_groups(np.array(list(nearest.values())) - 1)
    groups = [set(np.nonzero(joined == g)[0] + 1) for g in np.unique(joined[joined >= 0])]
    assert groups == [{1, 2, 3, 4}, {5}, {2, 4, 6, 7, 8, 9}, {8, 9, 10, 11}]


@pytest.mark.parametrize("threshold", [0.1, 0.15, 0.2, 0.5])
def test_similar_senses_are_those_of_the_full_matrix(threshold):
    senses = np.union1d(COMMON_VERBS[::9], [first("be"), first("have"), first("restrict")])
    assert similar_senses(lexicon.taxonomy, senses, threshold) == {
        a: {b for b in senses if lexicon.jiang_conrath(a, b) >= threshold} for a in senses
    }


def test_similar_verbs_merge_under_their_lowest_common_ancestor():
    _, _, hierarchy = clustered("BUY", "ACQUIRE", "SLEEP")
    assert hierarchy.tops(first("buy")) == hierarchy.tops(first("acquire"))
    assert hierarchy.tops(first("buy")) == {lexicon.synset("get.v.01"): 1}
    assert hierarchy.tops(first("sleep")) == {first("sleep"): 1}
    assert hierarchy.tops(first("swim")) == {first("swim"): 1}
    assert (hierarchy.verb_count, hierarchy.merged_count) == (3, 2)


def test_a_group_without_a_common_ancestor_stays_unmerged():
    be, say = first("be"), first("say")
    assert lexicon.jiang_conrath(be, say) >= 0.15
    assert build_hierarchy(lexicon, np.array([be, say]), 0.15, False).merged_count == 2


def test_a_hierarchy_survives_storage_and_agrees_with_its_table():
    hierarchy = build_hierarchy(lexicon, COMMON_VERBS, 0.2, True)
    stored = Hierarchy.from_bytes(hierarchy.to_bytes())
    starts, tops = stored.table(lexicon.synset_count)
    assert len(starts) == lexicon.synset_count + 1
    assert any(len(hierarchy.tops(sense)) > 1 for sense in COMMON_VERBS)
    for sense in [0, *COMMON_VERBS]:
        assert stored.tops(sense) == hierarchy.tops(sense)
        assert set(tops[starts[sense] : starts[sense + 1]]) == hierarchy.tops(sense).keys()
    with pytest.raises(StateError, match="damaged"):
        Hierarchy.from_bytes(hierarchy.to_bytes()[:-1])


def test_noun_similarity_averages_the_best_matches():
    sentences = analysed("zzxqy dog", "cat zzxqy RUN", "zzxqy", "RUN", "JUMP")
    dog_cat = lexicon.jiang_conrath(first("dog", AS_NOUN), first("cat", AS_NOUN))
    expected = {(0, 1): (1 + dog_cat) / 2, (0, 2): 0.5, (2, 0): 1, (0, 3): 0, (3, 0): 0, (3, 4): 1}
    for (x, y), score in expected.items():
        assert noun_similarity(lexicon.taxonomy, sentences, x, y) == pytest.approx(score)


WORDS = ["BUY", "ACQUIRE", "TAKE", "THROW", "FLING", "MOVE", "SAY", "TELL", "RUN", "ZZXQY"]
WORDS += ["dog", "cat", "firm", "company", "river", "zzxqy"]
corpora = st.lists(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join), max_size=40)


@settings(max_examples=60, deadline=None)
@given(corpora, st.booleans())
def test_a_sentences_memberships_sum_to_one_at_every_stage(texts, wsd):
    sentences, rows, _ = clustered(*texts)
    senses = np.append(verb_memberships(sentences, rows)[1], COMMON_VERBS[::3])
    merged = merged_memberships(sentences, rows, build_hierarchy(lexicon, senses, 0.2, wsd))
    groups = divide(lexicon, sentences, merged, 0.2)
    for stage in (verb_memberships(sentences, rows), merged, groups):
        assert np.bincount(stage[0], stage[-1], len(texts)) == pytest.approx(np.ones(len(texts)))

    places = np.unique([groups.row, groups.cluster], axis=1, return_counts=True)[1]
    assert (places <= 2).all()
    spans = itertools.pairwise(groups.starts())
    found = [{(groups.cluster[a], row) for row in groups.row[a:b]} for a, b in spans]
    assert not any(a <= b for a, b in itertools.permutations(found, 2))


def test_candidates_need_both_a_similar_verb_and_related_nouns():
    texts = "car BUY", "river BUY", "car SLEEP", "automobile ACQUIRE"
    assert pairs_of(*texts) == pairs_of(*texts, fresh_from=3) == [(3, 0)]
    assert pairs_of(*texts, fresh_from=4) == pairs_of() == []


def test_a_partner_is_found_far_away_in_a_large_cluster():
    others = [f"n{index} BUY" for index in range(1000)]
    assert pairs_of("jet BUY", *others, "plane BUY") == [(1001, 0)]


def test_identical_sentences_give_linearly_many_pairs_and_none_is_left_out():
    pairs = pairs_of(*["dog RUN"] * 2000)
    assert len(pairs) < 32 * 2000
    assert {later for later, _ in pairs} == set(range(1, 2000))


def test_sentences_with_the_same_nouns_are_one_group_however_many():
    (cluster,) = tree_of(*["dog RUN", "river RUN"] * 500)["clusters"]
    assert [group["size"] for group in cluster["groups"]] == [500, 500]


def test_members_are_chosen_by_rank_or_by_cut_off():
    degrees = np.array([1, 0.2, 0.5, 0.1, 0.5, 0.25, 1, 0.1, 0.3])
    groups = NounGroups(np.arange(9), np.repeat([0, 1, 2], [6, 2, 1]), np.zeros(9), degrees)
    assert choose_members(groups, Settings(members="top-half")).row.tolist() == [0, 2, 4, 6, 7, 8]
    assert choose_members(groups, Settings(min_membership=0.5)).row.tolist() == [0, 2, 4, 6]


def tree_of(*texts, **limits):
    def describe(row):
        return str(row), texts[row]

    return cluster_tree(lexicon, *clustered(*texts), Settings(), describe, **limits)


def test_the_tree_shows_verbs_groups_and_memberships():
    tree = tree_of("car BUY", "automobile ACQUIRE SLEEP", "river BUY", "dog", max_clusters=1)
    assert json.loads(json.dumps(tree)) == tree
    assert (tree["sentences"], tree["cluster_count"]) == (4, 3)
    (cluster,) = tree["clusters"]
    assert (cluster["label"], cluster["size"], cluster["group_count"]) == ("get.v.01", 3, 2)
    assert cluster["verbs"][0] == {"label": "buy.v.01", "size": 2, "membership": 1}
    assert cluster["groups"][0]["nouns"][0] == "car"
    assert [(m["id"], m["membership"]) for m in cluster["groups"][0]["members"]] == [
        ("0", 1),
        ("1", 0.5),
    ]


@pytest.mark.parametrize(
    ("verb", "labels"),
    [("Bought", ["get.v.01"]), ("buy.v.01", ["get.v.01"]), ("NO_VERB", ["NO_VERB"]), ("swim", [])],
)
def test_the_tree_can_be_narrowed_to_a_verb(verb, labels):
    tree = tree_of("car BUY", "car ACQUIRE", "SLEEP", "dog", verb=verb)
    assert [cluster["label"] for cluster in tree["clusters"]] == labels


def test_the_tree_refuses_what_is_no_verb():
    with pytest.raises(SettingsError, match="not a verb"):
        tree_of("dog", verb="london")
