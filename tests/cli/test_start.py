"""What a start imports. Its time is measured by the benchmarks."""

import subprocess
import sys

import pytest

from claimline.cli.app import _COMMANDS

IMPORTED = """
import sys
from claimline.cli.app import run
run(sys.argv[1:])
print(*sys.modules, file=sys.stderr)
"""


def imported_by(*arguments):
    done = subprocess.run([sys.executable, "-c", IMPORTED, *arguments], capture_output=True)
    return set(done.stderr.decode().split())


def test_the_list_of_commands_imports_none_of_them():
    modules = imported_by("--help")
    assert "typer" in modules
    assert not modules & {"pydantic", "rich", "claimline.python_api"}


def test_check_imports_no_parser_or_model_before_it_has_an_input():
    modules = imported_by("check", "--help")
    assert "claimline.python_api" in modules
    assert not modules & {"markdown_it", "numpy", "lxml", "httpx", "claimline.inputs.drafts"}


@pytest.mark.parametrize("arguments", [["--help"], ["--help", "claim"]])
def test_each_command_is_listed_with_its_whole_line(claimline, arguments):
    listed = " ".join(claimline(*arguments).out.split())
    assert [name for name, (_, line) in _COMMANDS.items() if f"{name} {line}" not in listed] == []


@pytest.mark.parametrize("arguments", [["chek"], ["--", "publisher"], ["-", "check"], ["--json"]])
def test_a_command_that_is_only_listed_never_passes_for_done(claimline, arguments):
    assert claimline(*arguments).code == 2
