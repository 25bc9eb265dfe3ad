import json

import pytest
import typer
from typer.testing import CliRunner

from claimline.cli.transcript import transcript
from claimline.inputs.captions import read_captions
from tests.support.samples.media import make_video


@pytest.fixture
def run():
    app = typer.Typer()
    app.command()(transcript)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)))


def test_captions_are_printed_as_lines_or_as_json_that_reads_back(run, tmp_path):
    file = tmp_path / "talk"
    file.write_text("1\n00:01:05,000 --> 00:01:07,000\n[bold] <i>The lake</i> fell.\n")
    assert run(file).stdout == "[1:05] [bold] The lake fell.\n"
    printed = run(file, "--json", "--offline", "--data-dir", tmp_path).stdout
    assert json.loads(printed)["segments"][0]["text"] == "[bold] The lake fell."
    assert read_captions(printed) == read_captions(file.read_bytes())


def test_estimated_times_are_said_to_be_so(run, tmp_path):
    (tmp_path / "talk").write_text("The lake fell.")
    assert "estimated" in run(tmp_path / "talk").stderr


def test_a_missing_file_is_bad_input(run, tmp_path):
    assert run(tmp_path / "absent").exception.code == "missing_file"


@pytest.mark.slow
def test_a_media_file_is_transcribed(run, tmp_path):
    make_video(tmp_path / "talk.mp3", ["Thank you for watching."])
    printed = json.loads(run(tmp_path / "talk.mp3", "--json").stdout)
    assert printed["timing"] == "speech"
    assert "watching" in printed["segments"][0]["text"]
