import pytest

from claimline.ports.budget import Budget
from claimline.ports.engine import JudgeRequest, NumberedDocument


def finding(engine, claim, page, language=None):
    document = NumberedDocument(number=1, publisher="", title="", excerpts=(page,))
    request = JudgeRequest(claim=claim, quote=claim, exhibits=(document,), language=language)
    [found] = engine.judge(request, Budget())
    assert found.quote in page
    return found


@pytest.mark.parametrize(
    "claim",
    [
        "El puente de Marrow se abrió en 1980 y es muy largo.",
        "Die Marrow-Brücke wurde 1980 eröffnet und ist sehr lang.",
    ],
)
def test_a_language_that_was_not_measured_gets_no_stance_and_says_why(engine, claim):
    found = finding(engine, claim, claim)
    assert (found.stance, found.declined) == (None, "unmeasured_language")


@pytest.mark.parametrize(
    "claim",
    [
        "Vaccines cause autism",
        "5G causes cancer",
        "Pont de Marrow opened in 1980",
        "José Álvarez de la Peña won in São Paulo",
        "crème brûlée contains eggs",
        "la paz is in bolivia",
        "Pizza originated in Naples",
        "NASA Finds Antarctica is Gaining Ice",
        "GDP fell 3%",
    ],
)
def test_a_short_english_claim_is_not_taken_for_another_language(engine, claim):
    assert finding(engine, claim, "Sheep graze.").declined != "unmeasured_language"


FRENCH = "Le barrage d'Orrin mesure 168 mètres de haut."
ENGLISH = "The Orrin Dam is 168 metres tall."


@pytest.mark.parametrize(
    ("claim", "page", "stance"),
    [
        (FRENCH, "Le barrage d'Orrin est haut de 168 mètres.", "supports"),
        (FRENCH, "Le barrage d'Orrin mesure 95 mètres de haut.", "contradicts"),
        (FRENCH, "Le barrage de Vell mesure 95 mètres de haut.", None),
        (FRENCH, "Selon une rumeur, le barrage d'Orrin mesure 168 mètres de haut.", None),
        (FRENCH, "The Orrin Dam is 551 feet tall.", "supports"),
        (FRENCH, "The Orrin Dam is 95 metres tall.", "contradicts"),
        (FRENCH, "The Vell Dam is 168 metres tall.", None),
        (FRENCH, "Le pont d'Orrin mesure 95 mètres de haut.", None),
        (FRENCH, "The Orrin Tower is 95 metres tall.", None),
        ("Ada Quill est née en 1871.", "La fille d'Ada Quill est née en 1902.", None),
        (ENGLISH, FRENCH, "supports"),
        (ENGLISH, "Le barrage d'Orrin mesure 95 mètres de haut.", "contradicts"),
        (FRENCH, FRENCH, "supports"),
        ("Marlow compte cent douze habitants.", "Marlow compte 112 habitants.", "supports"),
        ("Marlow compte 12 400 habitants.", "Marlow has 12,400 inhabitants.", "supports"),
    ],
)
def test_french_is_judged_alone_and_against_english(engine, claim, page, stance):
    assert finding(engine, claim, page, "en" if claim == ENGLISH else "fr").stance == stance
