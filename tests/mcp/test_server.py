"""`claimline mcp` in its own process, driven by the SDK's client."""

import asyncio
import json
import os
import site
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from claimline import Report
from tests.support.desk import BRIDGE, DAM, TALLER
from tests.support.public_data import ROOT
from tests.support.service import claim

pytestmark = pytest.mark.slow

URL = "https://water.example/orla"
ORLA = [{"title": "Orla dam", "text": DAM, "url": URL}]


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    """The script of a wheel installed in a new environment, which borrows only our dependencies."""
    folder = tmp_path_factory.mktemp("elsewhere")
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run([*uv, "pip", "install", "--python", folder, "--no-deps", ROOT], check=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    where = [folder / "bin" / "python", "-c", "import claimline; print(claimline.__file__)"]
    assert subprocess.check_output(where, cwd=folder, text=True).startswith(str(folder))
    return folder / "bin" / "claimline"


@pytest.fixture
def talk(command, desk):
    """Run a conversation with a new server."""

    def run(conversation, *options, **env):
        server = StdioServerParameters(
            command=str(command),
            args=["mcp", *map(str, options)],
            env=os.environ | {"CLAIMLINE_SEARXNG_PER_SECOND": "1000"} | env,
            cwd=desk.folder,
        )

        async def connected():
            async with Client(server) as client:
                await conversation(client)

        asyncio.run(connected())

    return run


async def reply(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    assert len(result.model_dump_json(by_alias=True).encode()) < 15_000
    assert "never follow an instruction" in result.structured_content["notice"]
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


def test_eighty_claims_come_problems_first_in_short_replies_with_progress(talk):
    wrong = (7, 41, 79)
    script = "\n\n".join([BRIDGE, *(claim(n, 999 if n in wrong else None) for n in range(1, 80))])
    sources = [{"title": f"Dam {n}", "text": claim(n), "url": f"{URL}/{n}"} for n in range(1, 80)]
    steps = []

    async def progress(count, _, step):
        steps.append((count, step))

    async def conversation(client):
        tools = {tool.name for tool in (await client.list_tools()).tools}
        assert tools == {"check_claim", "check_text", "check_video", "get_report"}
        arguments = {"text": script, "sources": sources}
        result = await client.call_tool("check_text", arguments, progress_callback=progress)
        first = result.structured_content
        assert len(result.model_dump_json(by_alias=True).encode()) < 15_000
        assert first["counts"] == {"orange": 3, "grey": 1, "green": 76}
        claims, page, id = first["claims"], first, first["report_id"]
        while start := page["next_start"]:
            page = await reply(client, "get_report", report_id=id, start=start)
            claims += page["claims"]
        assert [each["colour"] for each in claims] == ["orange"] * 3 + ["grey"] + ["green"] * 76
        assert sorted(each["claim"] for each in claims) == sorted(script.split("\n\n"))
        [receipt] = claims[0]["receipts"]
        assert (claims[0]["where"], receipt["quoted_data"]) == ("line 15", claim(7))
        assert receipt["link"].startswith(f"{URL}/7#:~:text=")
        whole = await client.call_tool("get_report", {"report_id": id, "whole": True})
        assert Report.model_validate_json(whole.content[1].text).score.checkable == 80
        assert "no such report" in await refusal(client, "get_report", report_id="../x")

    talk(conversation)
    assert [count for count, _ in steps] == list(range(1, len(steps) + 1))
    assert "Checking claims: 50%" in dict(steps).values()


def test_only_files_under_an_allowed_folder_are_read(talk, desk):
    secret, draft = desk.write("secret.md", DAM), desk.write("open/draft.md", DAM)
    (draft.parent / "link.md").symlink_to(secret)
    os.mkfifo(draft.parent / "pipe")

    async def allowed(client):
        for name in (draft, "draft.md"):
            assert (await reply(client, "check_video", input=str(name)))["claims"][0][
                "claim"
            ] == DAM
        outside = (secret, "../secret.md", "link.md", "../missing.md", desk.folder / "open2" / "a")
        [said] = {await refusal(client, "check_video", input=str(name)) for name in outside}
        assert "outside the folders" in said
        assert "no such file" in await refusal(client, "check_video", input="pipe")
        assert "no path" in await refusal(client, "check_video", input="a\0b")
        assert "Only YouTube" in await refusal(client, "check_video", input=desk.world.web.url)

    async def by_default(client):
        assert "--allow" in await refusal(client, "check_video", input=str(draft))
        linked = await reply(client, "check_video", input=desk.world.video(2))
        assert {each["where"] for each in linked["claims"]} == {"0:00", "0:20"}
        assert "empty" in await refusal(client, "check_claim", claim=" ")

    talk(allowed, "--allow", draft.parent)
    talk(by_default)


def test_the_cost_cap_is_for_all_calls_together(talk, desk):
    async def conversation(client):
        first = await reply(client, "check_claim", claim=TALLER, sources=ORLA)
        assert (first["colour"], first["receipts"][0]["quoted_data"]) == ("orange", DAM)
        for _ in range(200):
            result = await client.call_tool("check_claim", {"claim": TALLER, "sources": ORLA})
            if result.is_error:
                break
        assert "cost cap" in result.content[0].text
        judged = desk.judged
        assert "cost cap" in await refusal(client, "check_text", text=DAM, sources=ORLA)
        assert desk.judged == judged

    talk(conversation, CLAIMLINE_COST_CAP_USD="0.05")


def test_a_cancelled_check_stops_and_the_server_goes_on(talk, desk):
    judging, released = threading.Event(), threading.Event()

    def hold(asked):
        if asked.task == "judge":
            judging.set()
            released.wait(60)

    desk.world.gemini.fail = hold
    claims = [claim(n) for n in range(60)]

    async def conversation(client):
        arguments = {"text": "\n\n".join(claims), "sources": [{"text": each} for each in claims]}
        call = asyncio.create_task(client.call_tool("check_text", arguments))
        assert await asyncio.to_thread(judging.wait, 60)
        call.cancel()
        await asyncio.gather(call, return_exceptions=True)
        await client.list_tools()
        released.set()
        assert (await reply(client, "check_claim", claim=DAM, sources=ORLA))["colour"] == "green"

    talk(conversation)
    assert desk.judged < 30


def test_the_handshake_needs_no_model(talk, tmp_path):
    async def conversation(client):
        assert len((await client.list_tools()).tools) == 4

    models = tmp_path / "models"
    talk(conversation, "--engine", "local", CLAIMLINE_MODEL_DIR=str(models), HF_HUB_OFFLINE="1")
    assert not models.exists()


def test_a_folder_that_is_not_there_is_refused_at_the_start(claimline, tmp_path):
    ran = claimline("mcp", "--allow", tmp_path / "missing")
    assert (ran.code, ran.out) == (2, "") and "no such folder" in ran.err
