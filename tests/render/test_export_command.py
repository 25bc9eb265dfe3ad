import json

import pytest

from claimline.backends.local.blobs import FileBlobs
from claimline.cli.app import run
from claimline.pipeline.first_pass.observe import frame_key
from claimline.render import export
from tests.support.samples.reports import FRAME, varied


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "report.json"
    path.write_bytes(export(varied(), "json"))
    return str(path)


def test_without_a_file_name_the_export_goes_to_standard_output(saved, capsysbinary):
    assert run(["export", saved, "--format", "CSV"]) == 0
    assert capsysbinary.readouterr().out == export(varied(), "csv")


def test_json_mode_prints_one_value(saved, capsys):
    assert run(["export", saved, "--format", "markdown", "--teen", "--json"]) == 0
    content = json.loads(capsys.readouterr().out)["content"]
    assert content.encode() == export(varied(), "markdown", teen=True)


def test_the_page_takes_its_frames_from_the_data_folder(saved, tmp_path):
    FileBlobs(tmp_path / "data" / "blobs").write(frame_key(FRAME.sha256), [b"jpeg"])
    assert run(["export", saved, "--format", "html", "--out", str(tmp_path / "a.html")]) == 0
    assert "data:image/jpeg;base64,anBlZw==" in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--format", "pdf"], "no such format"),
        (["--format", "claimreview", "--page-url", "lake"], "must start with https://"),
        (["--format", "csv", "--out", "report.json"], "is an input"),
    ],
)
def test_bad_input_is_one_line(saved, arguments, cause, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert run(["export", saved, *arguments]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_teen_view_is_not_exported_as_a_report_without_a_score(tmp_path, capsys):
    (tmp_path / "teen.json").write_bytes(export(varied(), "json", teen=True))
    assert run(["export", str(tmp_path / "teen.json"), "--format", "html"]) == 2
    assert "teen view" in capsys.readouterr().err
