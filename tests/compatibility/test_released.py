"""What earlier releases promised and stored still works. Each one's README says what that is."""

import json
import pkgutil
import tarfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from claimline.method.report.report import Report
from claimline.pipeline.check import RunStore
from claimline.tools.audit import Auditor
from claimline.tools.backup import restore
from claimline.wiring.service import Service
from tests.support.community import GREEN, ORANGE, VIDEO, sources_of
from tests.support.service import Hosted, assert_books_balance

HERE = Path(__file__).parent
CUT = "Zqcut"
on_the_last_release = pytest.mark.parametrize("release", ["b6c6a2a"], indirect=True)


def test_every_released_name_imports():
    names = (HERE / "928b3e5/names.txt").read_text().split()
    assert len(names) == 12
    for name in names:
        pkgutil.resolve_name(name)


def as_before(new, old):
    """`new` without the fields that were added since."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {name: as_before(new[name], old[name]) for name in old if name in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [as_before(*pair) for pair in zip(new, old, strict=True)]
    return new


@pytest.fixture(params=["928b3e5", "b6c6a2a"])
def release(request):
    return HERE / request.param


@pytest.fixture
def answers(release):
    return json.loads((release / "answers.json").read_text())


def unpack(release, folder):
    with tarfile.open(release / "data.tar.gz") as archive:
        archive.extractall(folder, filter="data")


@pytest.fixture(params=["data folder", "backup"])
def opened(tmp_path, request, release, answers):
    if request.param == "backup":
        empty = Service(data_dir=tmp_path / "data")
        totals = restore(empty.store, empty.blobs, release / "backup.gz", 0, replace=False)
        assert totals.model_dump() == answers["backup"]
    else:
        unpack(release, tmp_path)
    with Hosted(tmp_path) as hosted:
        hosted.clock.time = datetime.fromtimestamp(answers["at"], UTC)
        hosted.has_tasks = request.param == "data folder"
        yield hosted


def assert_passes_audit(service, report):
    assert Auditor(service.policy, service.blobs, lambda _: None).audit(report).differences == ()


def test_what_was_stored_reads_as_it_did_and_passes_audit(opened, answers):
    service = opened.service
    for name, path, old in answers["api"]:
        new = opened.client.get(path, headers=answers["headers"][name]).raise_for_status().json()
        for line in old.get("actions", []):
            if line["kind"] == "passage_corrected" and "in_force" in line:
                # A correction could not be undone then.
                ids = dict.fromkeys(("id", "ruling_id"), line["id"])
                line |= {"in_force": True, "said": line["said"] | ids}
        assert as_before(new, old) == old, path
    assert_passes_audit(service, Report.model_validate(opened.report(VIDEO)))

    keys = service.blobs.keys("checks/")
    checks = [RunStore(service.blobs, Path(key).stem).load().report() for key in keys]
    [check] = [each for each in checks if each.video.id == answers["check"]["video"]["id"]]
    assert as_before(check.model_dump(mode="json"), answers["check"]) == answers["check"]
    assert_passes_audit(service, check)


def test_work_goes_on_from_where_it_was_left(opened, answers):
    opened.world.document(2)
    if opened.has_tasks:
        for kind in ("first_pass", "verify_pass"):
            opened.take_stored_tasks(kind)
        assert len(opened.queue.waiting) == 3
    else:
        # A backup holds no queue.
        assert opened.upkeep(after=opened.service.settings.stall_seconds + 1)["resumed"] == 2
    opened.client.put(
        f"/v1/votes/{answers['source']}", json={"value": 1}, headers=answers["headers"]["mo"]
    ).raise_for_status()
    opened.pump()

    for analysis_id in answers["unfinished"]:
        report = opened.report(opened.status(analysis_id)["video_id"])
        assert (report["status"], report["score"]["coloured"]) == ("complete", 2)
    votes = {source["id"]: source["votes"] for source in sources_of(opened.report(VIDEO))}
    assert as_before(votes[answers["source"]], {"up": 0, "down": 0}) == {"up": 4, "down": 1}
    assert_books_balance(opened.service.store)


@on_the_last_release
def test_an_upload_stays_its_senders_and_upkeep_takes_its_cut_words_from_others(opened, answers):
    writer, (first, old) = answers["headers"]["writer"], answers["versions"]
    id = old["video"]["id"]
    assert CUT in json.dumps(old)
    opened.upkeep()
    shared = opened.report(id)
    assert CUT not in json.dumps(shared)
    for name in ("score", "changes"):
        assert as_before(shared[name], old[name]) == old[name]
    own = opened.client.get(f"/v1/me/analyses/{id}", headers=writer).raise_for_status().json()
    assert as_before(own, old) | {"observed": old["observed"]} == old

    again = {"transcript": f"{GREEN}\n\n{ORANGE}", "since": first["video"]["id"]}
    assert opened.start(writer, **again).json()["video_id"] == id
    assert opened.start(answers["headers"]["payer"], **again).json()["video_id"] != id
    extension = {"Authorization": f"Bearer {answers['extension']}"}
    assert opened.client.get("/v1/me", headers=extension).json()["id"] == "writer"


@on_the_last_release
def test_a_desks_reports_rulings_and_proof_open_and_its_stale_green_is_not_served(release, desk):
    unpack(release, desk.folder)
    desk.world.document(1)
    files, desk.library = desk.folder / "desk", desk.folder / "desk/library"
    for name in ("1.json", "2.json", "proof.zip"):
        audited = desk.run("audit", files / name, "--offline")
        assert audited.code == 0, audited.out
    # The ruling still withdraws the first colour, and the survey contradicts the second claim.
    for since in ((), ("--since", files / "1.json")):
        assert desk.colours(files / "two.md", *since) == ["grey", "orange"]
    assert desk.run("undo", files / "1.json", "--reason", "A slip.").code == 0
    assert "grey" not in desk.colours(files / "two.md")
