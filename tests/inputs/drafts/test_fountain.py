"""Of a screenplay, the dialogue is said, each line under its own number."""

import pytest

from claimline.inputs.captions import read_captions

CLAIM = "The weir is 9 metres tall."


def said(text):
    segments = read_captions(text, "a.fountain").segments
    return [(each.written.line, each.speaker, each.text) for each in segments]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"ANA (cont'd)\n{CLAIM}", 2),
        (f"@ANA\n(after a\nlong pause)\n{CLAIM}", 4),
        (f"    ANA ^\n    {CLAIM}", 2),
        ("ANA\nThe _weir is ***9* metres**_ tall.", 2),
        ("ANA\nThe weir [[or is it\na dam?]] is 9 metres tall.", 2),
        (f"ANA\n/* The weir\n\nis wet. */{CLAIM}", 4),
        (f"Title: Weirs\nAuthor:\n    Ana Vell\n\nANA\n{CLAIM}", 6),
        (f"!LOUD\nA bell rings 3 times.\n\nTITLE  \nIt rang.\n\nANA\n{CLAIM}", 8),
    ],
)
def test_only_the_words_of_dialogue_are_said(text, line):
    assert said(text) == [(line, "ANA", CLAIM)]


@pytest.mark.parametrize(
    "unsaid", ["INT. WEIR - DAY", ".FLASHBACK", "CUT TO:", "> FADE OUT", "===", "= It is tall."]
)
def test_with_no_dialogue_the_action_is_said_but_no_scene_heading_or_transition(unsaid):
    assert said(f"{unsaid}\n\n{CLAIM}") == [(3, None, CLAIM)]


def test_a_star_that_marks_no_emphasis_stays():
    assert said("ANA\nIt is 5 * 3 * 2, or \\*30\\*.") == [(2, "ANA", "It is 5 * 3 * 2, or *30*.")]
