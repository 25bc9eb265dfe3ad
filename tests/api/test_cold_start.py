import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.functions import Deployed

STARTS = """
import importlib.util, sys
from claimline.api.functions import app_for
app_for(sys.argv[1])
import requests, uvicorn.protocols.websockets.auto
print(*(name for name in ("chardet", "websockets") if name in sys.modules), sep=",")
import chardet, websockets
print(importlib.util.find_spec("gunicorn") is not None)
"""


STUCK = """
import asyncio, re
from claimline.api.middleware.watchdog import ended_if_stuck
async def app(*_):
    await asyncio.to_thread(re.fullmatch, "(a+)+b", "a" * 60)
asyncio.run(ended_if_stuck(app, 0.2)({}, None, None))
"""


@pytest.mark.parametrize("function", ["rescore", "verify_pass"])
def test_a_function_leaves_optional_imports_for_later_and_runs_without_gunicorn(function):
    printed = subprocess.check_output([sys.executable, "-c", STARTS, function], text=True)
    assert printed.splitlines() == ["", "False"]


def test_a_function_that_is_paused_for_longer_than_its_timeout_wakes_as_it_was(tmp_path):
    with Deployed(tmp_path, {"CLOUD_RUN_TIMEOUT_SECONDS": "2"}, ["accounts"]) as service:
        pid = service.processes["accounts"].pid
        children = Path(f"/proc/{pid}/task/{pid}/children")
        before = children.read_text()
        os.killpg(pid, signal.SIGSTOP)
        time.sleep(3)
        os.killpg(pid, signal.SIGCONT)
        for _ in range(3):
            assert service.request("GET", "/v1/payments/packs").status_code == 200
            time.sleep(0.5)
        assert children.read_text() == before
        assert "WORKER TIMEOUT" not in service.processes["accounts"].log.read_text()


def test_a_process_that_is_stuck_in_a_parser_is_ended():
    ended = subprocess.run([sys.executable, "-c", STUCK], timeout=60, check=False)
    assert ended.returncode == -signal.SIGPROF
