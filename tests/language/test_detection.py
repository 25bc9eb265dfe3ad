import pytest

from claimline.language import detect, name_of


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Franz Liszt a vécu de 1811 à 1886.", "fr"),
        ("LE BARRAGE EST HAUT", "fr"),
        ("François Dupré was born in Besançon.", "en"),
        ("Der Damm wurde 1961 eröffnet.", "de"),
        ("東京は日本の首都です。", "ja"),
        ("大坝于1961年开放。", "zh"),
    ],
)
def test_a_sentence_is_told_by_its_words_whatever_was_expected(text, code):
    assert {detect(text, expected) for expected in (None, "en", "fr")} == {code}


@pytest.mark.parametrize("text", ["", "1936", "Paris", "OK"])
def test_text_too_slight_to_tell_is_in_the_expected_language(text):
    assert [detect(text, expected) for expected in (None, "en", "fr")] == [None, "en", "fr"]


def test_a_language_is_named_in_english_or_by_its_code():
    assert (name_of("fr-CA"), name_of("qq")) == ("French", 'the language with the code "qq"')


@pytest.mark.parametrize("unit", ["metres", "kilometres", "centimetres"])
@pytest.mark.parametrize("said", ["Lake Imber is 64 {} deep.", "Mont Verre measures 12 {} across."])
def test_a_short_english_sentence_is_never_french(said, unit):
    assert detect(said.format(unit), "en") == "en"
    assert detect(said.format(unit)) in ("en", None)


def test_one_small_word_of_french_tells_a_short_sentence():
    assert detect("Gbagbo est un concurrent de Ouattara.", "en") == "fr"
