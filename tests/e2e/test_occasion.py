"""`as_of` and `language`, by each way in."""

from datetime import date

import pytest

from claimline import Claimline
from claimline.errors import BadInput
from tests.support.command import claims
from tests.support.service import Hosted, World

MEMBERS = "The Morvian league has 19 members."
CAPTIONS = f"WEBVTT\n\n00:00.000 --> 00:20.000\n{MEMBERS}\n"


def document(world):
    url = "http://news.example/league"
    world.web.article(
        url,
        "The league",
        "The Morvian league has 12 members.",
        "Its matches are played on Sundays in spring.",
        date="2009-05-01",
    )
    world.providers.nominate(url, "The league")


@pytest.fixture
def world(tmp_path, monkeypatch):
    with World(tmp_path / "world") as world:
        for name, value in (world.env | {"CLAIMLINE_RANK_BY_MEANING": "false"}).items():
            monkeypatch.setenv(name, value)
        document(world)
        yield world


@pytest.fixture
def talk(tmp_path):
    (file := tmp_path / "talk.vtt").write_text(CAPTIONS)
    return file


def test_each_day_has_a_stored_report_of_its_own(world, claimline, talk):
    today = claimline("check", talk, "--json").json
    then = claimline("check", talk, "--json", "--as-of", "2009-09-01").json
    assert (today["as_of"], then["as_of"]) == (today["analysed_at"][:10], "2009-09-01")
    assert (claims(today)[0]["grey_reason"], claims(then)[0]["colour"]) == (
        "stale_source",
        "orange",
    )
    assert "2009-05-01" in claimline("check", talk).out
    assert len(world.gemini.calls("judge")) == 2


def test_the_language_that_is_given_stands_whatever_the_model_hears(world, claimline, talk):
    assert claimline("check", talk, "--json").json["video"]["language"] == "en"
    assert (
        claimline("check", talk, "--json", "--language", "fr-CA").json["video"]["language"] == "fr"
    )
    assert world.gemini.calls("first_pass")[-1].video["language"] == "fr"


def test_a_claim_and_a_moment_are_judged_as_of_the_day_given(world, claimline, talk):
    assert Claimline().claim(MEMBERS).grey_reason == "stale_source"
    assert Claimline().claim(MEMBERS, as_of=date(2009, 9, 1)).colour == "orange"
    card = claimline("moment", talk, "--at", 5, "--pick", 1, "--as-of", "2009-08-01", "--json").json
    assert (card["colour"], card["as_of"]) == ("orange", "2009-08-01")
    assert world.gemini.calls("judge")[-1].material["as_of"] == "2009-08-01"


@pytest.mark.parametrize(
    "given",
    [{"as_of": "01/02/2009"}, {"as_of": "2009-02-30"}, {"as_of": 2009}, {"language": "French"}],
)
def test_what_is_no_date_or_no_language_is_refused_by_name(talk, given):
    with pytest.raises(BadInput, match=str(*given.values())):
        Claimline().check(talk, **given)


def test_the_service_takes_a_day_for_an_upload_or_a_claim_but_not_for_a_public_video(tmp_path):
    with Hosted(tmp_path) as hosted:
        document(hosted.world)
        ada = hosted.account("ada", credits=5)
        ids = [
            hosted.start(ada, transcript=CAPTIONS, **given).json()["video_id"]
            for given in ({}, {"as_of": "2009-09-01", "language": "fr"})
        ]
        hosted.pump()
        today, then = map(hosted.report, ids)
        assert (claims(today)[0]["colour"], claims(then)[0]["colour"]) == ("grey", "orange")
        assert (then["as_of"], then["video"]["language"]) == ("2009-09-01", "fr")

        def post(path, **body):
            return hosted.client.post(f"/v1/checks{path}", headers=ada, json=body)

        [listed] = post("/claims", at=5, captions=CAPTIONS, as_of="2009-09-01").json()["claims"]
        assert post("", **listed).json()["colour"] == "orange"
        assert post("", claim=MEMBERS, as_of="soon").status_code == 422
        assert hosted.start(ada, url=hosted.world.video(1), as_of="2009-09-01").status_code == 422
