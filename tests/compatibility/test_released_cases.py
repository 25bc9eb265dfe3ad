"""Cases, corrections and rulings that a release stored are whole, and can be acted on."""

import json
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest

from claimline.tools.backup import restore
from claimline.wiring.service import Service
from tests.support.community import GREEN, GREY, ORANGE, VIDEO, Community

HERE = Path(__file__).parent


class Restored(Community):
    def begin(self):
        self.account("mo", roles=["moderator"])


@contextmanager
def opened(folder, backup, answers):
    empty = Service(data_dir=folder / "data")
    restore(empty.store, empty.blobs, HERE / backup, 0, replace=False)
    with Restored(folder) as site:
        site.clock.time = datetime.fromtimestamp(answers["at"] + 60, UTC)
        site.service.publishing.publish(VIDEO)
        yield site


@pytest.mark.parametrize("release", ["928b3e5", "b6c6a2a"])
def test_a_stored_appeal_is_decided_and_a_stored_correction_undone(tmp_path, release):
    answers = json.loads((HERE / release / "answers.json").read_text())
    with opened(tmp_path, f"{release}/backup.gz", answers) as site:
        [appeal] = site.cases()
        site.decide(appeal["id"], "upheld", correction="It was wrong.").raise_for_status()
        assert site.passage(ORANGE)["grey_reason"] == "withdrawn"
        [correction] = site.passage(GREEN)["corrections"]
        site.undo(correction["ruling_id"]).raise_for_status()
        assert [each["stands"] for each in site.passage(GREEN)["corrections"]] == [False, False]


def test_stored_decisions_are_whole_and_one_that_did_nothing_is_asked_again(tmp_path):
    old = json.loads((HERE / "b6c6a2a/cases.json").read_text())
    with opened(tmp_path, "b6c6a2a/cases.gz", old) as site:

        def facts(report):
            marks = [(c["id"], c["kind"], c["at"], c["undone"]) for c in report["corrections"]]
            return marks, [(p["colour"], p["start"], p["end"]) for p in report["passages"]]

        assert facts(site.settled()) == facts(old["report"])
        assert [(a["id"], a["reason"]) for a in site.log()] == [
            (a["id"], a["reason"]) for a in old["log"]
        ]
        assert sorted(case["kind"] for case in site.cases()) == ["abuse", "source_disputed"]
        for line in site.log():
            if line["in_force"]:
                site.undo(line["id"]).raise_for_status()
        assert not any(each["stands"] for each in site.settled()["corrections"])
        assert (site.passage(ORANGE)["colour"], site.passage(GREY)["start"]) == ("orange", 40)
