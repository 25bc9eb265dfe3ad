"""Suggesting and voting against real processes: `claimline serve`, and the functions."""

import json
import random
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from claimline.hosted.storage.records import REPORTS
from tests.support.community import GREEN, GREY, ORANGE, Community
from tests.support.delivery import Chaos, wait_until
from tests.support.functions import ROOT, Process, Served, free_ports, function_command
from tests.support.samples.library import PUBLISHER

VOTERS = 12
CLAIM = "The Orla dam is 168 metres tall."
# The analysis keeps two sources, which leaves one to suggest.
SITES = {
    "water.example": CLAIM,
    "news.example": "The path is steep. The Orla dam stands 168 metres tall. Bring good shoes.",
    "almanac.example": "At 168 metres tall, the Orla dam is a landmark.",
}
PAGES = [
    {"url": f"https://{site}/dams/orla", "title": "The Orla dam", "text": text}
    for site, text in SITES.items()
]


def test_on_one_machine_a_source_is_accepted_counts_is_disputed_and_comes_back(tmp_path):
    library = tmp_path / "library"
    library.mkdir()
    publishers = (PUBLISHER.format(site).replace("Water Office", site) for site in SITES)
    (library / "publishers.toml").write_text("".join(publishers))
    (library / "pages.jsonl").write_text("\n".join(map(json.dumps, PAGES)))
    env = {"CLAIMLINE_PUBLISH_SECONDS": "0.1"}
    with Served(tmp_path, env, "--library", library, "--offline") as service:
        with ThreadPoolExecutor(3) as pool:
            voters = list(pool.map(service.account, "abc"))
        body = {"transcript": f"WEBVTT\n\n00:00.000 --> 00:08.000\n{CLAIM}\n"}
        started = service.request("POST", "/v1/analyses", headers=service.owner, json=body)
        report = service.finished(started.json()["id"])
        video_id, [passage] = report["video"]["id"], report["passages"]
        cited = {source["url"] for source in passage["sources"]}
        url = min({page["url"] for page in PAGES} - cited)
        wanted = {"video_id": video_id, "passage_id": passage["id"], "stance": "supports"}
        answer = service.request(
            "POST", "/v1/suggestions", headers=service.owner, json=wanted | {"url": url}
        )
        assert answer.status_code == 201, answer.text
        id = answer.json()["id"]

        def after(values, up, down):
            for voter, value in zip(voters, values, strict=False):
                vote = {"headers": voter, "json": {"value": value}}
                service.request("PUT", f"/v1/votes/{id}", **vote).raise_for_status()

            def recounted():
                [passage] = service.request("GET", f"/v1/videos/{video_id}").json()["passages"]
                [source] = [source for source in passage["sources"] if source["id"] == id]
                return source if source["votes"] == {"up": up, "down": down} else time.sleep(0.05)

            source = wait_until(recounted, 60, "the recount")
            return source["counted"], source["disputed"]

        assert after([], 0, 0) == (False, False)
        assert after([1], 1, 0) == (True, False)
        assert after([-1, -1, -1], 0, 3) == (False, True)
        assert after([1, 1], 2, 1) == (True, False)


def test_in_the_cloud_the_functions_recount_from_doubled_and_shuffled_firestore_events(tmp_path):
    with Community(tmp_path, "cloud") as site, ExitStack() as stack:
        cloud, chance = site.cloud, random.Random(5)
        ids = [site.passage(said)["sources"][0]["id"] for said in (GREEN, ORANGE)]
        ids += [site.suggested(GREY), site.suggested(GREEN)]
        ports = dict(zip(("vote", "rescore"), free_ports(2), strict=True))
        cloud.set_url("rescore", f"http://127.0.0.1:{ports['rescore']}")
        processes = [
            Process(function_command(name, port), cloud.env, port, tmp_path / f"{name}.log")
            for name, port in ports.items()
        ]
        for process in processes:
            stack.callback(process.kill)
            process.start()
        people = [
            {"Authorization": f"Bearer {cloud.auth.firebase_token(f'voter{number}')}"}
            for number in range(VOTERS)
        ]
        for process in processes:
            process.wait_until_up()
        rewrites = []
        cloud.firestore.listeners.append(
            lambda _, new: new and f"/{REPORTS}/" in new.name and rewrites.append(new.name)
        )
        for courier in cloud.couriers:
            courier.chaos = Chaos(twice=True, shuffle=1.0)
        cloud.token_for(processes[1].url)  # The stand-in makes its signing key on first use.
        site.hand_over()
        http = stack.enter_context(
            httpx.Client(base_url=processes[0].url, trust_env=False, timeout=60)
        )

        def cast(who, votes):
            for id, value in votes:
                http.put(f"/v1/votes/{id}", json={"value": value}, headers=who).raise_for_status()

        plans = [
            [(chance.choice(ids), chance.choice([1, 1, -1, 0])) for _ in range(5)] for _ in people
        ]
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(cast, people, plans))
        cloud.settle(timeout=200)

        totals = Counter(vote for plan in plans for vote in dict(plan).items())
        for id in ids:
            assert site.source(id)["votes"] == {"up": totals[id, 1], "down": totals[id, -1]}
        counted = sum(totals[id, 1] > totals[id, -1] for id in ids[2:])
        assert site.settled()["score"]["supporting"] == 1 + counted
        assert [failure for courier in cloud.couriers for failure in courier.failures] == []
        assert cloud.trigger.courier.delivered >= 2 * 5 * VOTERS
        assert 0 < len(rewrites) < 5 * VOTERS


@pytest.mark.parametrize("function", ["vote", "rescore"])
def test_counting_votes_loads_no_engine_reader_or_publisher_list(function):
    script = f"""
import runpy, sys
runpy.run_path({str(ROOT / "functions" / function / "main.py")!r})
import claimline.community.sources.counting, claimline.community.overlay
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = ("claimline.engines", "claimline.evidence", "google.genai", "trafilatura", "numpy")
    assert "claimline.api.functions" in loaded
    assert [name for name in loaded if name.startswith(heavy)] == []
