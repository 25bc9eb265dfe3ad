"""An earlier check is of the same claim, or of its denial. A shared name is not enough."""

import pytest

from claimline.errors import Unavailable
from claimline.method.report.earlier_checks import EarlierCheck
from claimline.pipeline.first_pass.same_claim_checked import SameClaimJudge, confirmed
from claimline.ports.archive import Match
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding
from tests.support.fakes import ScriptedEngine
from tests.support.public_data import DATA, needs_data

TALL = "The Orla Dam is 168 metres tall."


def offered(said, *claims, judge=None):
    matches = [Match(1, EarlierCheck(url="u", publisher="p", claim=each)) for each in claims]
    return [each.check.claim for each in confirmed(said, matches, "en", judge)]


@pytest.mark.parametrize(
    ("said", "checked", "same"),
    [
        (TALL, "The Orla Dam is 90 metres tall.", True),
        (TALL, "The Orla Dam is not tall.", True),
        (TALL, "The Orla Dam cracked in a storm.", False),
        ("Redonda lost its goats.", "Redonda has an airport.", False),
        ("The Orla Dam opened in 1987.", "The Orla Dam cracked in 1987.", False),
        ("What about the tunnel?", "The Vell Tunnel cost 40 million pounds.", False),
    ],
)
def test_something_must_be_said_of_the_name_in_both(said, checked, same):
    assert bool(offered(said, checked)) is same


@pytest.mark.parametrize("stance", ["supports", "contradicts", None, Unavailable("Down.")])
def test_the_judge_decides_where_only_names_are_shared(stance):
    def answer(_):
        if isinstance(stance, Exception):
            raise stance
        return [Finding(number=1, stance=stance)]

    judge = SameClaimJudge(engine := ScriptedEngine(judge=answer), Budget())
    low = "The Orla Dam is a low weir."
    assert offered(TALL, low, judge=judge) == ([low] if isinstance(stance, str) else [])
    assert offered(TALL, TALL, low, judge=judge) == [TALL] and len(engine.asked) == 1


@needs_data
@pytest.mark.slow
def test_a_debate_gets_every_true_earlier_check_and_no_other(claimline, tmp_path):
    case = DATA.parent / "cases" / "debate"
    (library := tmp_path / "library").mkdir()
    (library / "archive.csv").write_bytes((case / "archive.csv").read_bytes())
    entry = '[[publisher]]\ndomain = "{0}.example"\nname = "{0}"\ntier = 2\n'
    (library / "publishers.toml").write_text("".join(map(entry.format, ("factdesk", "courier"))))
    ran = claimline("check", case / "debate.vtt", "--library", library, "--offline", "--json")
    assert [
        (passage["start"], check["url"].rpartition("/")[2])
        for passage in ran.json["passages"]
        for check in passage["checked_before"]
    ] == [
        (11, "reservoir-900000"),
        (18, "alder-dam-earthquake"),
        (25, "unemployment"),
        (31, "ugly"),
        (43, "tunnel-cost"),
        (63, "reservoir-900000"),
    ]
