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
    return lambda backend: Hosted(tmp_path, backend, LIBRARY=library, TRUST_LIBRARY=True)


def test_an_upload_on_one_machine_uses_them_and_nothing_shared_does(serving):
    with serving("local") as hosted:
        ada = hosted.account("ada", credits=5)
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
        report = hosted.analysed(hosted.account("ada", credits=5), transcript=captions(1))
        assert report["passages"][0]["colour"] == "grey"
        assert SECRET not in json.dumps(report)
