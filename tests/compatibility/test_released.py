"""What an earlier release promised and stored still works. 928b3e5/README.md says what that is."""

import json
import pkgutil
import tarfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from claimline.method.report import Report
from claimline.pipeline.check import RunStore
from claimline.tools.audit import Auditor
from claimline.tools.backup import restore
from claimline.wiring.service import Service
from tests.support.community import VIDEO, sources_of
from tests.support.service import Hosted, assert_books_balance

RELEASE = Path(__file__).parent / "928b3e5"
ANSWERS = json.loads((RELEASE / "answers.json").read_text())


def test_every_released_name_imports():
    names = (RELEASE / "names.txt").read_text().split()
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


@pytest.fixture(params=["data folder", "backup"])
def opened(tmp_path, request):
    if request.param == "backup":
        empty = Service(data_dir=tmp_path / "data")
        totals = restore(empty.store, empty.blobs, RELEASE / "backup.gz", 0, replace=False)
        assert totals.model_dump() == ANSWERS["backup"]
    else:
        with tarfile.open(RELEASE / "data.tar.gz") as archive:
            archive.extractall(tmp_path, filter="data")
    with Hosted(tmp_path) as hosted:
        hosted.clock.time = datetime.fromtimestamp(ANSWERS["at"], UTC)
        hosted.has_tasks = request.param == "data folder"
        yield hosted


def assert_passes_audit(service, report):
    assert Auditor(service.policy, service.blobs, lambda _: None).audit(report).differences == ()


def test_what_was_stored_reads_as_it_did_and_passes_audit(opened):
    service = opened.service
    for name, path, old in ANSWERS["api"]:
        new = opened.client.get(path, headers=ANSWERS["headers"][name]).raise_for_status().json()
        assert as_before(new, old) == old, path
    assert_passes_audit(service, Report.model_validate(opened.report(VIDEO)))

    [key] = service.blobs.keys("checks/")
    check = RunStore(service.blobs, Path(key).stem).load().report()
    assert as_before(check.model_dump(mode="json"), ANSWERS["check"]) == ANSWERS["check"]
    assert_passes_audit(service, check)


def test_work_goes_on_from_where_it_was_left(opened):
    opened.world.document(2)
    if opened.has_tasks:
        for kind in ("first_pass", "verify_pass"):
            opened.take_stored_tasks(kind)
        assert len(opened.queue.waiting) == 3
    else:
        # A backup holds no queue.
        assert opened.upkeep(after=opened.service.settings.stall_seconds + 1)["resumed"] == 2
    opened.client.put(
        f"/v1/votes/{ANSWERS['source']}", json={"value": 1}, headers=ANSWERS["headers"]["mo"]
    ).raise_for_status()
    opened.pump()

    for analysis_id in ANSWERS["unfinished"]:
        report = opened.report(opened.status(analysis_id)["video_id"])
        assert (report["status"], report["score"]["coloured"]) == ("complete", 2)
    votes = {source["id"]: source["votes"] for source in sources_of(opened.report(VIDEO))}
    assert as_before(votes[ANSWERS["source"]], {"up": 0, "down": 0}) == {"up": 4, "down": 1}
    assert_books_balance(opened.service.store)
