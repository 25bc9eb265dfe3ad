import pytest

from claimline.language.terms import names, terms


@pytest.mark.parametrize(
    ("one", "other", "language"),
    [
        ("They built the harbours", "building a harbor", "en"),
        ("l’eau qu'il a vendue", "des eaux à vendre", "fr"),
        ("Elle est née", "sa naissance", "fr"),
        ("v přehradě", "přehrada", "cs"),
    ],
)
def test_forms_of_a_word_are_one_term(one, other, language):
    assert terms(one, language) == terms(other, language) != []


def test_a_name_is_found_after_an_elided_word():
    assert names("Le barrage d'Orrin est haut.", "fr") == [{"orrin"}]


def test_a_number_tells_two_names_apart_but_a_figure_is_no_term():
    assert names("Then Apollo 11 landed.") == [{"apollo", "11"}]
    assert terms("On May 19 it gave Orrin 11,000 pumps") == terms("it gave Orrin pumps")
