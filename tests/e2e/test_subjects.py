"""A fictional talk that moves between look-alike subjects, through the command and the models."""

import json

import pytest

from tests.support.command import claims

PAGES = {
    "Marrow Bridge": "The Marrow Bridge is a suspension bridge over the River Alder. "
    "It opened in 1932. The bridge is 503 metres long. It was designed by Ada Quill.",
    "Tessin Bridge": "The Tessin Bridge is a suspension bridge over the River Orla. "
    "It opened in 1967. The bridge is 1,210 metres long. It was designed by Tom Vell.",
    "Osric I": "Osric I was King of Vellmark. He was born in 1402. "
    "He founded the University of Marlow. The king died in 1461.",
    "Osric II": "Osric II was King of Vellmark. He was born in 1433. "
    "He built the castle of Orrinby. The king died in 1499.",
    "Halden Motors": "Halden Motors is a maker of buses. It was founded in 1921. "
    "The company employs 4,000 people. It is based in Marlow.",
    "Corbin Motors": "Corbin Motors is a maker of tractors. It was founded in 1958. "
    "The company employs 12,500 people. It is based in Orrinby.",
}
# Each false line states the other subject's fact. None marks what is no claim.
TALK = [
    ("Now, the Marrow Bridge.", None),
    ("It opened in 1932.", True),
    ("The bridge is 1,210 metres long.", False),
    ("And it was designed by Ada Quill.", True),
    ("Okay, let's move on to the Tessin Bridge.", None),
    ("It opened in 1932.", False),
    ("The bridge is 1,210 metres long.", True),
    ("It was designed by Ada Quill.", False),
    ("Next up, Osric I.", None),
    ("He was born in 1402.", True),
    ("He built the castle of Orrinby.", False),
    ("The king died in 1499.", False),
    ("Now Osric II.", None),
    ("He was born in 1402.", False),
    ("He built the castle of Orrinby.", True),
    ("The king died in 1499.", True),
    ("So, Halden Motors.", None),
    ("It was founded in 1958.", False),
    ("The company employs 4,000 people.", True),
    ("It is based in Marlow.", True),
    ("What about Corbin Motors?", None),
    ("Well, it was founded in 1958.", True),
    ("The company employs 4,000 people.", False),
]
APART = 5


@pytest.fixture
def library(tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    for title, text in PAGES.items():
        (folder / f"{title}.md").write_text(f"# {title}\n\n{text}\n")
    return "--library", folder, "--trust-library", "--offline"


def talk(path, lines):
    times = (divmod(APART * number, 60) for number in range(len(lines)))
    path.write_text(
        "".join(f"[{m:02}:{s:02}] {line}\n" for (m, s), line in zip(times, lines, strict=True))
    )
    return path


def test_swapped_facts_get_no_false_colour_and_most_true_ones_are_green(
    claimline, library, tmp_path
):
    path = talk(tmp_path / "talk.txt", [line for line, _ in TALK])
    found = claims(claimline("check", path, *library, "--json").json)
    colours = {True: [], False: [], None: []}
    for passage in found:
        colours[TALK[int(passage["start"] // APART)][1]].append(passage["colour"])
    assert not colours[None]
    assert "orange" not in colours[True] and "green" not in colours[False]
    assert colours[True].count("green") >= 8
    assert colours[False].count("orange") >= 5


def test_eval_talk_says_where_each_claim_was_lost(claimline, library, tmp_path):
    expected = [
        ("It opened in 1896.", "true", None, "unknown_subject"),
        ("The Marrow Bridge opened in 1932.", "true", "Marrow Bridge", "right"),
        ("The Tessin Bridge opened in 1967.", "false", "Tessin Bridge", "wrong_colour"),
        ("The Quarn Tunnel is 9 kilometres long.", "true", "Quarn Tunnel", "page_not_retrieved"),
        ("I just love that view.", "true", None, "not_picked"),
    ]
    path = talk(tmp_path / "talk.txt", [claim for claim, *_ in expected])
    (tmp_path / "claims.jsonl").write_text(
        "\n".join(json.dumps({"claim": c, "label": k, "page": p}) for c, k, p, _ in expected)
    )
    figures = claimline("eval", "talk", path, *library, "--json").json
    assert [each["outcome"] for each in figures["claims"]] == [row[-1] for row in expected]
    assert figures["labels"]["green"]["precision"]["value"] == 0.5


def test_two_look_alikes_that_fit_and_disagree_give_grey_and_say_so(claimline, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    for kind, people in (("town", "12,000"), ("island", "800")):
        text = f"Marlow is a fictional {kind}. Marlow has a population of {people}."
        (folder / f"{kind}.md").write_text(f"# Marlow ({kind})\n\n{text}\n")
    library = "--library", folder, "--trust-library", "--offline"
    card = claimline("claim", "Marlow has a population of 12,000.", *library, "--json").json
    assert card["colour"] == "grey" and len(card["nearest"]) >= 2
    assert "more than one subject" in card["explanation"]
