import subprocess
import sys

import pytest

STARTS = """
import importlib.util, sys
from claimline.api.functions import app_for
app_for(sys.argv[1])
import requests, uvicorn.protocols.websockets.auto
print(*(name for name in ("chardet", "websockets") if name in sys.modules), sep=",")
import chardet, websockets
print(importlib.util.find_spec("gunicorn") is not None)
"""


@pytest.mark.parametrize(("function", "supervised"), [("rescore", False), ("verify_pass", True)])
def test_a_function_leaves_optional_imports_for_later_and_is_supervised_if_it_reads_pages(
    function, supervised
):
    printed = subprocess.check_output([sys.executable, "-c", STARTS, function], text=True)
    assert printed.splitlines() == ["", str(supervised)]
