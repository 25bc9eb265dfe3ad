import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimline.errors import NotConfigured, Unavailable
from claimline.system.model_files import prepared
from tests.support.loopback import Loopback, Reply

REVISION = "a" * 40
WEIGHTS = b"weights"


def serve(request):
    if request.path != f"/maker/model/resolve/{REVISION}/weights.bin":
        return Reply(status=404)
    headers = {"X-Repo-Commit": REVISION, "ETag": hashlib.sha256(WEIGHTS).hexdigest()}
    if request.method == "HEAD":
        return Reply(iter(()), headers=headers | {"Content-Length": str(len(WEIGHTS))})
    return Reply(WEIGHTS, headers=headers)


@pytest.fixture
def hub(monkeypatch):
    with Loopback(serve) as server:
        handler = server.RequestHandlerClass
        monkeypatch.setattr(handler, "do_HEAD", handler.do_GET, raising=False)
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


def prepare(folder, convert=None, file="weights.bin"):
    return prepared(folder, "model", "maker/model", REVISION, [file], convert)


def shout(downloaded, output):
    (output / "loud.bin").write_bytes((downloaded / "weights.bin").read_bytes().upper())


def test_a_model_is_fetched_once_and_then_needs_no_network(hub, tmp_path, capsys, caplog):
    caplog.set_level("INFO", "claimline")
    folder = prepare(tmp_path)
    assert (folder / "weights.bin").read_bytes() == WEIGHTS
    assert "Downloading the model maker/model" in caplog.text
    assert capsys.readouterr() == ("", "")
    hub.requests.clear()
    assert prepare(tmp_path) == folder
    assert hub.requests == []


def test_the_download_is_not_kept_beside_its_converted_copy(hub, tmp_path):
    assert (prepare(tmp_path, shout) / "loud.bin").read_bytes() == b"WEIGHTS"
    assert list(tmp_path.rglob("weights.bin")) == []


def test_an_interrupted_conversion_leaves_no_model_and_the_next_run_finishes(hub, tmp_path):
    def interrupted(downloaded, output):
        (output / "half.bin").write_bytes(b"WEI")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prepare(tmp_path, interrupted)
    assert [file.name for file in prepare(tmp_path, shout).iterdir()] == ["loud.bin"]


def test_callers_at_the_same_time_share_one_download(hub, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: prepare(tmp_path, shout), range(4)))) == 1
    fetched = [r for r in hub.requests if r.method == "GET" and r.path.endswith("weights.bin")]
    assert len(fetched) == 1


def test_a_failed_download_is_one_line_with_its_cause(hub, tmp_path):
    with pytest.raises(Unavailable, match=r"maker/model could not be downloaded \(HTTP 404\)"):
        prepare(tmp_path, file="missing.bin")


def test_a_folder_that_cannot_be_made_names_the_setting(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(NotConfigured, match="CLAIMLINE_MODEL_DIR"):
        prepare(tmp_path / "file" / "models")
