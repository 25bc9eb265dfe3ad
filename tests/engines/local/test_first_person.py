import pytest

from claimline.engines.local.claims.speech import Sentence
from claimline.engines.local.claims.statements import statements_of


def read(text, speaker, language="en"):
    [statement] = statements_of([Sentence(text, 0, 5, False, speaker)], language)
    return statement


@pytest.mark.parametrize(
    ("said", "claim"),
    [
        (
            "I voted against the Aldmere Dam in 2002.",
            "Orrin voted against the Aldmere Dam in 2002.",
        ),
        ("My administration built the ferry.", "Orrin's administration built the ferry."),
        ("I've opened 40 schools since 2010.", "Orrin has opened 40 schools since 2010."),
        ("I employ 3,000 people in Aldmere.", "Orrin employs 3,000 people in Aldmere."),
        ("I think the Aldmere Dam opened in 1936.", "The Aldmere Dam opened in 1936."),
        ("World War I ended in 1918.", "World War I ended in 1918."),
    ],
)
def test_i_and_my_are_the_speaker(said, claim):
    statement = read(said, "ORRIN")
    assert (statement.claim, statement.unknown_subject) == (claim, False)


def test_the_french_first_person_is_the_speaker_too():
    statement = read("J'ai ouvert 40 écoles en 2010.", "Ada Orrin", "fr")
    assert statement.claim == "Ada Orrin a ouvert 40 écoles en 2010."


@pytest.mark.parametrize("speaker", [None, "Speaker 2", "HOST", "Guest Two"])
def test_a_speaker_with_no_name_leaves_the_subject_unknown(speaker):
    assert read("I voted against the Aldmere Dam in 2002.", speaker).unknown_subject


def test_someone_elses_i_and_a_private_feeling_are_not_made_facts_about_the_speaker():
    assert "Orrin" not in (read('Vale wrote, "I lost 40 sheep in 2002."', "ORRIN").claim or "")
    assert read("I love my garden.", "ORRIN").claim is None
