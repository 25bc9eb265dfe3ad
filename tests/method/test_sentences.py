import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.evidence.split_text import SplitText
from claimline.language.sentences import sentence_spans, sentences

ENGLISH = [
    ["It spent approx. 40 million on pumps."],
    ["The dam is 40 m.", "It opened in 1961."],
    ["It weighs 12 t.", "A crane lifts it.", "It boils at 100 °C.", "The lid stays on."],
    ["Dr. Roy met John F. Kennedy in St. Louis.", "He left."],
    ["The town is old.", "40 museums opened."],
    ["the dam opened.", "it leaks."],
]
FRENCH = [
    ["M. Dupont a payé env. 40 euros.", "Mme. Roy aussi."],
    ["Il est né en 50 av. J.-C. à Rome.", "Il meurt en 20 apr. J.-C.", "Son fils règne."],
    ["Le mur fait 40 m.", "L'eau monte."],
    ["La ville a 300 hab. et un pont.", "Il date du 3 janv. 1961."],
]


@pytest.mark.parametrize("expected", ENGLISH + FRENCH)
def test_only_a_full_stop_that_ends_a_sentence_cuts_when_no_language_is_given(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize("expected", FRENCH)
def test_naming_the_language_gives_the_same_sentences(expected):
    assert sentences(" ".join(expected), "fr") == expected


def test_a_line_break_ends_a_sentence_even_after_an_abbreviation():
    assert sentences("Cost, approx.\n40 pumps") == ["Cost, approx.", "40 pumps"]


def test_the_sentences_of_the_first_release_can_still_be_had():
    assert SplitText(ENGLISH[0][0], mended=False).run(1, 1) == "40 million on pumps."


PIECES = ["M.", "approx.", "40", "m.", "It", "av.", "J.-C.", "é", "\n", "?", "»", "\u00a0"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_sentences_hold_all_of_the_text_once_and_in_order(text):
    pieces = [text[start:end] for start, end in sentence_spans(text)]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
