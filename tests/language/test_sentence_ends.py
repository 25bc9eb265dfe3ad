import pytest

from claimline.language.sentences import sentences


@pytest.mark.parametrize("word", ["me", "no", "ill", "art", "ore", "May", "Fed"])
def test_a_word_that_is_also_an_abbreviation_can_end_a_sentence(word):
    said = [f"They spoke of {word}.", "Researchers used a rule."]
    assert sentences(" ".join(said)) == said


def test_the_same_letters_before_a_number_end_none():
    assert len(sentences("It is in art. 5 and fig. 2 of the act.")) == 1
