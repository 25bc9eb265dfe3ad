import json
import zlib

import typer
from typer.testing import CliRunner

from claimline.cli.operating.audit_export import audit_export
from claimline.method.ids import digest
from tests.support.community import GREEN, GREY, VIDEO
from tests.support.service import captions

WHO = "wilhelmina"


def take_part(site):
    theirs, other = site.suggested(GREY, by=WHO), site.passage(GREEN)["sources"][0]["id"]
    site.votes(other, 1, [WHO, "a"])
    site.votes(theirs, 1, "a")
    case = site.appeal(WHO, source_id=other, text=f"I am {WHO}.").json()
    site.decide(case["id"], "upheld", correction="The note was unclear.")
    site.settled()
    return theirs, other


def all_that_is_stored(site):
    store = site.service.store
    rows = [row for name in store.collections() if name != "reports" for row in store.query(name)]
    return "".join(
        f"{id}{doc}{zlib.decompress(doc['body']) if 'body' in doc else ''}" for id, doc in rows
    )


def test_no_public_answer_says_who_voted_suggested_or_appealed(site):
    take_part(site)
    site.reanalyse()
    report = ("", "/versions/1", "/versions/2/changes", "/stages/verified")
    for path in ("videos", "transparency", *(f"videos/{VIDEO}{more}" for more in report)):
        said = site.client.get(f"/v1/{path}").raise_for_status().text
        assert WHO not in said and digest(WHO) not in said


def test_an_account_can_take_its_part_away_and_delete_it(either):
    theirs, other = take_part(either)
    either.switch(f"accounts/{WHO}/banned")
    either.switch(f"accounts/{WHO}/banned", on=False)
    export = either.get(WHO, "/v1/me/export")
    assert [(vote["source_id"], vote["value"]) for vote in export["votes"]] == [(other, 1)]
    assert [source["id"] for source in export["suggested_sources"]] == [theirs]
    assert (len(export["appeals"]), len(export["bans"])) == (1, 2)

    either.settled()
    for _ in range(2):
        either.upkeep(after=600)
        either.pump()
    either.client.delete("/v1/me", headers=either.of(WHO)).raise_for_status()
    either.lose_tasks()
    either.upkeep()
    assert either.source(other)["votes"] == {"up": 1, "down": 0}
    assert either.source(theirs)["counted"]
    assert WHO not in all_that_is_stored(either)


def test_an_unlisted_report_is_in_no_public_figure_and_takes_its_votes_when_it_goes(site):
    site.cut((0, 20, GREEN))
    cited = site.get("a", "/v1/transparency")["publishers"]
    report = site.analysed(site.account("owner", credits=1), transcript=captions(1))
    site.votes(report["passages"][0]["sources"][0]["id"], -1, "abc")
    site.pump()
    assert site.get("a", "/v1/transparency")["publishers"] == cited
    site.client.delete("/v1/me", headers=site.of("owner")).raise_for_status()
    site.pump()
    assert report["video"]["id"] not in all_that_is_stored(site)


def test_the_audit_export_has_pseudonyms_that_hold_only_within_one_file(site, tmp_path):
    take_part(site)
    command = typer.Typer()
    command.command()(audit_export)
    voters = []
    for file in (tmp_path / "one.jsonl", tmp_path / "two.jsonl"):
        ran = CliRunner().invoke(command, [str(file), "--json"])
        assert json.loads(ran.stdout) == {"reports": 1, "votes": 3}
        header, report, *votes = map(json.loads, file.read_text().splitlines())
        assert (header["format"], report["report"]) == (1, site.report(VIDEO))
        assert WHO not in file.read_text()
        voters.append({vote["voter"] for vote in votes})
    assert [len(each) for each in voters] == [2, 2] and not voters[0] & voters[1]
