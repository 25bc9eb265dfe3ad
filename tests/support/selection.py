"""Which tests a run takes first, which it leaves out, and saying so at its end."""

import os
import tempfile
from collections import Counter
from pathlib import Path

import pytest

_TESTS = Path(__file__).parents[1]
# These need a model or a browser, start processes, or run the whole service on both back ends.
_SLOW = (
    "api/test_schemathesis.py",
    "bench",
    "cli/test_evaluate.py",
    "community",
    "deploy",
    "e2e",
    "hosted",
    "system/test_model_files.py",
    "inputs/media/test_download.py",
    "inputs/media/test_media.py",
    "web",
)


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="no models, browser or slow tests")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out by --fast")
    if config.option.fast:
        # A test that reaches for a model then fails, even on a machine that has them all.
        empty = tempfile.TemporaryDirectory()
        config.add_cleanup(empty.cleanup)
        os.environ.update(CLAIMLINE_MODEL_DIR=empty.name, HF_HUB_OFFLINE="1")


def pytest_ignore_collect(collection_path, config):
    if config.option.fast and collection_path in {_TESTS / name for name in _SLOW}:
        return True
    return None


def pytest_collection_modifyitems(config, items):
    if config.option.fast:
        items[:] = [item for item in items if not _is_slow(item)]
    else:
        # Workers take a file at a time, so a slow file that came last would leave the rest idle.
        slow_files = {item.path for item in items if _is_slow(item)}
        items.sort(key=lambda item: item.path not in slow_files)


def _is_slow(item):
    return bool(
        "model_dir" in item.fixturenames
        or item.get_closest_marker("slow")
        or any(item.path.is_relative_to(_TESTS / name) for name in _SLOW)
    )


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    by_reason = {}
    for report in terminalreporter.stats.get("skipped", ()):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        by_reason.setdefault(reason, Counter())[report.nodeid.partition("::")[0]] += 1
    for reason, files in by_reason.items():
        terminalreporter.section(f"{files.total()} skipped: {reason}", yellow=True)
        for file, count in sorted(files.items()):
            terminalreporter.line(f"{count:5} in {file}")
