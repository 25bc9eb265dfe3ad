"""The operator's own documents serve unlisted reports on one machine, and nothing else."""

import json

import pytest

from claimline.wiring import engines
from tests.support.service import Hosted, captions, claim

SECRET = "Payroll"


@pytest.fixture
def serving(tmp_path, monkeypatch):
    for embedder in ("embedder", "multilingual_embedder"):
        monkeypatch.setattr(engines, embedder, lambda _: None)
    library = tmp_path / "library"
    library.mkdir()
    (library / f"{SECRET}.md").write_text(f"# {SECRET}\n\n{claim(0)} It was measured in May.")
    return lambda backend, **more: Hosted(
        tmp_path, backend, LIBRARY=library, TRUST_LIBRARY=True, **more
    )


def test_an_upload_on_one_machine_uses_them_and_nothing_shared_does(serving):
    with serving("local") as hosted:
        ada = hosted.account("owner", credits=5)
        [passage] = hosted.analysed(ada, transcript=captions(1))["passages"]
        assert passage["colour"] == "green"
        assert [source["url"] for source in passage["sources"]] == [f"library:{SECRET}.md"]

        shared = [
            hosted.analysed(ada, url=hosted.world.video(1)),
            # Its owner can make it public, and anyone can ask for it by its id.
            hosted.analysed(ada, url=hosted.world.video(1, privacy="unlisted")),
            hosted.client.post("/v1/checks", json={"claim": claim(0)}, headers=ada).json(),
            hosted.client.get("/v1/transparency").json(),
        ]
        assert all("water.example" in json.dumps(each) for each in shared[:3])
        assert SECRET not in json.dumps(shared)
        assert "Your document" not in json.dumps(shared)


def test_the_cloud_never_uses_them(serving):
    with serving("cloud") as hosted:
        report = hosted.analysed(hosted.account("owner", credits=5), transcript=captions(1))
        assert report["passages"][0]["colour"] == "grey"
        assert SECRET not in json.dumps(report)


@pytest.mark.parametrize("shared", [False, True])
def test_another_account_is_quoted_from_them_only_if_the_library_is_shared(serving, shared):
    with serving("local", SHARE_LIBRARY=shared) as hosted:
        owners = hosted.analysed(hosted.account("owner", credits=5), transcript=captions(1))
        eve = hosted.account("eve", credits=5, roles=["moderator", "operator"])
        # The owner's result is neither given for the same text, nor carried to a new version.
        for more in ({}, {"since": owners["video"]["id"]}):
            report = hosted.analysed(eve, transcript=captions(1), **more)
            assert (SECRET in json.dumps(report)) == shared


def test_a_new_version_is_checked_against_the_library_as_it_is_now(serving, tmp_path):
    with serving("local") as hosted:
        owner = hosted.account("owner", credits=5)
        first = hosted.analysed(owner, transcript=captions(1))["video"]["id"]
        judged = len(hosted.world.gemini.calls("judge"))
        second = hosted.analysed(owner, transcript=captions(1), title="2", since=first)
        assert second["passages"][0]["colour"] == "green"
        assert len(hosted.world.gemini.calls("judge")) == judged
        (tmp_path / "library" / f"{SECRET}.md").unlink()
        (tmp_path / "library" / "survey.md").write_text(claim(0, 7))
        third = hosted.analysed(owner, transcript=captions(1), title="3", since=first)
        assert third["passages"][0]["colour"] == "orange"


def test_an_earlier_version_in_the_library_does_not_confirm_an_upload(serving, tmp_path):
    (tmp_path / "library" / "talk v1.txt").write_text(f"{claim(1)}\n\n{claim(2)}")
    with serving("local") as hosted:
        owner = hosted.account("owner", credits=5)
        report = hosted.analysed(owner, transcript=captions(3), title="Talk")
        assert "green" not in [passage["colour"] for passage in report["passages"][1:]]
        assert any("another version" in note for note in report["uncertainty"])
