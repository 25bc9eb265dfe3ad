from types import SimpleNamespace

import pytest

from claimline.errors import BadInput
from claimline.pipeline.claim_check import check_claim
from claimline.ports.budget import Budget


@pytest.mark.parametrize(
    ("claim", "language"),
    [
        ("Le pont de Marrow a été ouvert en 1980 et il est très long", "French"),
        ("El puente de Marrow se abrió en 1980 y es muy largo", "Spanish"),
        ("Die Marrow-Brücke wurde 1980 eröffnet und ist sehr lang", "German"),
    ],
)
def test_a_foreign_claim_is_refused_before_any_search(engine, claim, language):
    with pytest.raises(BadInput, match=f"claim is in {language}") as refusal:
        check_claim(claim, SimpleNamespace(engine=engine), Budget())
    assert refusal.value.code == "unsupported_language"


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
def test_a_short_english_claim_is_never_refused(engine, claim):
    assert engine.require_language(claim) is None
