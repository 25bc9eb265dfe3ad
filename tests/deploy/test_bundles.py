import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from deploy import bundles
from tests.support.functions import ROOT


@pytest.fixture
def package(tmp_path, monkeypatch):
    copy = shutil.copytree(bundles.PACKAGE, tmp_path / "claimline")
    monkeypatch.setattr(bundles, "PACKAGE", copy)
    monkeypatch.setattr(bundles, "FUNCTIONS", ["vote"])
    return copy


def test_a_bundle_has_no_local_engine_and_no_stray_file(package, tmp_path):
    (package / ".env").write_text("GEMINI_API_KEY=left-here")
    (package / "__pycache__").mkdir(exist_ok=True)
    (package / "__pycache__" / "stale.pyc").write_text("")
    with zipfile.ZipFile(bundles.build_functions(tmp_path / "out")["vote"]) as bundle:
        names = bundle.namelist()
    assert {"main.py", "requirements.txt", "claimline/engines/chat/prompts/judge.md"} <= set(names)
    assert not [
        name for name in names if "engines/local" in name or name.endswith(("stale.pyc", ".env"))
    ]


def test_a_function_starts_without_compiling_the_package(package, tmp_path):
    with zipfile.ZipFile(bundles.build_functions(tmp_path / "out")["vote"]) as bundle:
        bundle.extractall(tmp_path / "vote")
    command = [sys.executable, "-v", "-c", "import claimline.errors"]
    told = subprocess.run(command, cwd=tmp_path / "vote", capture_output=True, text=True).stderr
    assert re.search(r"code object from .*vote.claimline.__pycache__.errors.*\.pyc", told)


def test_a_bundle_s_name_changes_with_its_content_and_nothing_else(package, tmp_path):
    def name(folder):
        return bundles.build_functions(tmp_path / folder)["vote"].name

    first = name("first")
    os.utime(package / "errors.py", (10**9, 10**9))
    assert name("touched") == first
    (package / "errors.py").write_text("")
    assert name("edited") != first


def test_the_functions_install_the_versions_that_the_tests_run_on():
    def pins(path):
        return set(re.findall(r"^[\w.-]+==\S+", (ROOT / path).read_text(), re.MULTILINE))

    deployed = pins("functions/requirements.txt")
    assert deployed
    assert deployed - pins("requirements/dev.txt") == set()
