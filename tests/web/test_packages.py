"""The extension's packages, as the stores want them."""

import json

import pytest
from PIL import Image

from extension.build import build, firefox_id


def test_each_operator_has_a_firefox_id_of_their_own_that_lasts(tmp_path):
    ours, again, theirs = (firefox_id(None, tmp_path / name) for name in "aab")
    assert ours == again != theirs
    chosen = firefox_id("checker@desk.example", tmp_path / "a")
    manifest = json.loads((build("firefox", tmp_path / "f", chosen) / "manifest.json").read_text())
    assert manifest["browser_specific_settings"]["gecko"]["id"] == "checker@desk.example"
    with pytest.raises(ValueError, match="is like name@"):
        firefox_id("my add-on", tmp_path / "a")


def test_chromes_package_has_the_stores_icon(tmp_path):
    folder = build("chrome", tmp_path / "c")
    icon = json.loads((folder / "manifest.json").read_text())["icons"]["128"]
    assert Image.open(folder / icon).size == (128, 128)
