import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from claimscope.analyzers.morphology import Decomposer, Edit, decompose, runs_of
from claimscope.analyzers.morphology_features import FEATURES, VALUES, letter_features
from claimscope.evaluation.morphology import challenge_test_words, morphology_figures, pair_score
from claimscope.models.morpheme_tagger import MorphemeTagger
from claimscope.training.lexicon import morphology as recipe
from claimscope.training.lexicon.segmentations import align, surface_segmentations
from claimscope.training.lexicon.seq2seq import Guess, guesses, train_seq2seq, vote

SEGMENTATIONS = {
    "coded": ["code", "ed"],
    "happily": ["happy", "ly"],
    "unlocks": ["un", "lock", "s"],
    "valve": ["valve"],
}


@pytest.mark.parametrize(
    ("word", "morphemes"),
    [
        ("extrafilamentary", "extra filament ary"),
        ("Rotating", "rotate ing"),
        ("assemblies", "assembly s"),
        ("self-locking", "self lock ing"),
        ("user’s", "use er 's"),
        ("valve", "valve"),
        ("12", "12"),
        (";", ";"),
    ],
)
def test_words_split_into_dictionary_spellings(word, morphemes):
    assert decompose([word]) == [morphemes.split()]


@given(st.lists(st.text(min_size=1) | st.text("aeiourstnly", min_size=1, max_size=50), max_size=4))
def test_any_word_gets_morphemes_whatever_its_batch(words):
    found = decompose(words)
    assert found == [decompose([word])[0] for word in words]
    assert all(morphemes and all(morphemes) for morphemes in found)


@given(
    st.lists(st.text("abe", min_size=1, max_size=4), min_size=1, max_size=4),
    st.text("abe", max_size=9),
)
def test_aligned_edits_spell_the_morphemes(morphemes, word):
    assert align("".join(morphemes), morphemes)
    if cuts := align(word, morphemes):
        pieces = zip([0, *cuts], cuts, strict=False)
        assert [cuts[end].apply(word[start:end]) for start, end in pieces] == morphemes


def test_the_stem_takes_the_edit():
    assert align("coded", ["code", "ed"]) == {3: Edit(0, "e"), 5: Edit(0, "")}


def test_challenge_words_are_cut_into_runs_of_letters():
    analyses = {"gear-boxes'": [["gear", "-", "box", "es", "'"]]}
    assert surface_segmentations(analyses) == {"gear": ["gear"], "boxes": ["boxe", "s"]}


def test_pair_metric_on_a_worked_example():
    gold = {"cats": [["cat", "+PL"]], "dogs": [["dog", "+PL"]], "bus": [["bus"]]}
    proposed = {"cats": [["cat", "s"]], "dogs": [["dog", "s"]], "bus": [["bu", "s"]]}
    assert pair_score(gold, gold) == (1, 1, 1)
    # Each plural has one right partner of two, and "bus" has none.
    assert pair_score(proposed, gold) == pytest.approx((1 / 3, 1, 0.5))


def test_the_exported_tagger_agrees_with_torch_and_has_learned(tmp_path):
    torch.manual_seed(0)
    lexicon = {"valve": 1, "lock": 3}
    examples, edits = recipe.edit_examples(SEGMENTATIONS)
    network = MorphemeTagger(FEATURES * VALUES, len(edits))
    groups = recipe.by_length(examples, lexicon)
    recipe.pretrain(network, groups, 15)
    challenge = recipe.by_length(recipe.cut_examples({"unlocks": ["un", "lock", "s"]}), lexicon)
    recipe.adapt(network, groups, challenge, 2, 1e-4)
    recipe.save(network, edits, lexicon, tmp_path)

    exported = Decomposer.load(tmp_path)
    assert exported.lexicon == lexicon
    for word, morphemes in SEGMENTATIONS.items():
        features = letter_features(word, lexicon)[None]
        for ours, theirs in zip(
            exported.network(features), network(torch.tensor(features)), strict=True
        ):
            np.testing.assert_allclose(ours, theirs.detach(), atol=0.06)
        assert list(exported.split(word)) == morphemes


def test_seq2seq_learns_to_spell_morphemes():
    found = guesses(train_seq2seq(SEGMENTATIONS, seed=0, epochs=40), SEGMENTATIONS)
    assert {word: list(guess.morphemes) for word, guess in found.items()} == SEGMENTATIONS


def test_unsure_members_vote_for_the_whole_word():
    members = [{"bus": Guess(("bu", "s"), confidence)} for confidence in (0.9, 0.7, 0.6)]
    assert (vote(members, 0.5, "bus"), vote(members, 0.8, "bus")) == (("bu", "s"), ("bus",))


def test_no_test_word_is_trained_on(data):
    held_out = {run for word in challenge_test_words(data) for run in runs_of(word)}
    assert held_out.isdisjoint(recipe.wiktionary_segmentations(data, []))
    assert held_out.isdisjoint(recipe.challenge_segmentations(data))


def test_the_shipped_tagger_beats_the_published_ensemble(data):
    f = morphology_figures(data)[-1]
    assert f.ours > f.published > f.baseline
