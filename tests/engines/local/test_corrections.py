import pytest

from claimline.engines.local.claims.speech import spoken_sentences
from claimline.engines.local.claims.statements import statements_of
from claimline.method.report.transcript import Segment

SLIP = "The Marrow Bridge opened in 1984"


def claims(spoken):
    statements = statements_of(spoken_sentences([Segment(start=0, end=8, text=spoken)]))
    assert " ".join(statement.quote for statement in statements) == spoken
    return [statement.claim for statement in statements if statement.claim]


@pytest.mark.parametrize(
    "repair",
    [
        ", sorry, 1974.",
        ", I mean 1974.",
        ", I mean, 1974.",
        ", or rather in 1974.",
        ", no wait, 1974.",
        " — no, 1974.",
        ", um, sorry, 1994, no, 1974.",
        ". Sorry, I meant 1974.",
        ". Actually, it was 1974.",
        " i mean 1974",
        " sorry 1974",
    ],
)
def test_the_corrected_figure_is_the_claim(repair):
    assert claims(SLIP + repair) == ["The Marrow Bridge opened in 1974."]


@pytest.mark.parametrize(
    ("spoken", "claim"),
    [
        ("The Orrin Dam is 186 metres tall, sorry, 168.", "The Orrin Dam is 168 metres tall."),
        ("The Orrin Dam cost $3 million, I mean 4.", "The Orrin Dam cost $4 million."),
        ("The Vell Dam, sorry, the Orrin Dam opened in 1936.", "The Orrin Dam opened in 1936."),
        ("Ada Quill died in Marlow, or rather Orrinby.", "Ada Quill died in Orrinby."),
    ],
)
def test_a_repair_keeps_the_rest_of_the_sentence(spoken, claim):
    assert claims(spoken) == [claim]


@pytest.mark.parametrize(
    "spoken",
    [
        f"{SLIP}, no wait, ten years before that.",
        f"{SLIP}. No, wait. 1974.",
        f"{SLIP}. Actually, it opened in 1974.",
        f"{SLIP}. Scratch that.",
        "Rents in Marlow rose, I mean fell.",
        "Rents in Marlow rose, sorry, fell by 12 percent in 2020.",
    ],
)
def test_a_slip_with_no_clear_repair_is_not_claimed(spoken):
    assert claims(spoken) == []


@pytest.mark.parametrize(
    ("spoken", "claim"),
    [
        ("The Orrin Dam is, I mean, 168 metres tall.", "The Orrin Dam is 168 metres tall."),
        ("Ada Quill said sorry in 1990.", "Ada Quill said sorry in 1990."),
        ("Ada Quill wrote in 1990 that she was truly sorry.",) * 2,
        (f"{SLIP}. Sorry about the noise.", f"{SLIP}."),
        ("Marlow had 40 buses and no trams in 1990.", "Marlow had 40 buses and no trams in 1990."),
        (
            "The Orrin Dam cost $3 million rather than 4.",
            "The Orrin Dam cost $3 million rather than 4.",
        ),
    ],
)
def test_the_same_words_in_another_use_correct_nothing(spoken, claim):
    assert claims(spoken) == [claim]
