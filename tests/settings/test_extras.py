import sys
import tomllib

import pytest

from claimline.errors import NotConfigured
from claimline.settings import extras
from tests.support.public_data import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("feature", "module", "extra"),
    [
        ("local", "onnxruntime", "local"),
        ("media", "rapidocr", "media"),
        ("decoding", "av", "media"),
        ("mcp", "mcp", "mcp"),
    ],
)
def test_a_missing_package_names_an_extra_that_exists(feature, module, extra, monkeypatch):
    extras.require(feature)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(NotConfigured, match=rf'run: pip install "\.\[{extra}\]"$'):
        extras.require(feature)
    assert extra in PROJECT["optional-dependencies"]


@pytest.mark.parametrize("command", ["check", "plan", "transcript"])
def test_without_the_media_extra_a_media_file_gets_one_line(
    command, claimline, tmp_path, monkeypatch
):
    monkeypatch.setitem(sys.modules, "av", None)
    (clip := tmp_path / "clip.wav").write_bytes(b"RIFF\0\0\0\0WAVEfmt ")
    ran = claimline(command, clip, "--offline")
    [line] = ran.err.splitlines()
    assert (ran.code, ran.out) == (2, "")
    assert line.endswith('run: pip install ".[media]"')


def test_checking_text_installs_nothing_for_video():
    wanted = " ".join(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["local"])
    heavy = ("av>", "whisper", "scenedetect", "yt-dlp", "rapidocr", "media")
    assert [name for name in heavy if name in wanted] == []
