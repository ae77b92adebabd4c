import pytest

from claimscope.analyzers.pos import tag
from claimscope.evaluation.pos import accuracy, treebank


@pytest.mark.parametrize(
    "marked",
    [
        "A clamp comprising/VERB a jaw , said/DET jaw having/VERB teeth on one side thereof/ADV .",
        "The clamp according to/ADP claim/NOUN 1 , further/ADV comprising/VERB : means/NOUN for "
        "closing/VERB said/DET jaws , wherein/ADV said/DET means/NOUN includes/VERB a spring .",
        "Said/DET metal is selected/VERB from the group consisting/VERB of tin and lead/NOUN .",
        "She said/VERB that it means/VERB nothing , and they claim/VERB otherwise .",
    ],
)
def test_claim_idiom_and_the_same_words_in_plain_english(marked):
    words, _, expected = zip(*(token.partition("/") for token in marked.split()), strict=True)
    [tags] = tag([words])
    assert [found if wanted else "" for found, wanted in zip(tags, expected, strict=True)] == list(
        expected
    )


def test_sentences_keep_their_places_and_do_not_affect_each_other():
    sentences = [[], ["Gears", "turn", "slowly", "."], [], ["a", "gear"], ["€" * 300]]
    tags = tag(sentences)
    assert list(map(len, tags)) == list(map(len, sentences))
    assert tags == [tag([sentence])[0] for sentence in sentences]
    assert tag([]) == []


def test_meets_its_target_on_the_treebank(data):
    gold = treebank(data, "test")
    assert accuracy(gold, tag([sentence.words for sentence in gold])) >= 0.95
