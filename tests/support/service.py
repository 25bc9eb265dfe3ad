"""The hosted service in this process, with a clock to move and a queue to pump by hand.

    with Hosted(tmp_path) as hosted:            # or Hosted(tmp_path, "cloud", PUBLISH_SECONDS=1)
        ada = hosted.account("ada", credits=5)  # request headers
        started = hosted.start(ada, url=hosted.world.video(3)).json()
        hosted.pump()
        report = hosted.report(started["video_id"])

Engine, search, pages and YouTube are the real clients, against `World`'s stand-ins. On "cloud"
the store, blobs and sign-in are Google's clients too.
"""

import os
import random
import threading
import uuid
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from unittest import mock

from fastapi.testclient import TestClient

from claimline.api.app import create_app
from claimline.backends.cloud.names import from_firestore_id
from claimline.backends.rules import WATCHED
from claimline.hosted.accounts import accounts
from claimline.hosted.storage.records import ACCOUNTS, ANALYSES, LEDGER
from claimline.inputs.links import watch_url
from claimline.ports.queue import Task
from claimline.wiring.service import Service
from tests.support.backends import LoopbackCloud
from tests.support.vendors.gemini import FakeGemini
from tests.support.vendors.providers import NoLimit, Providers
from tests.support.vendors.youtube import YouTube
from tests.support.web import PUBLISHERS_TOML, Web

SECONDS_PER_CLAIM = 20


def claim(number, metres=None):
    return f"The Aldmere dam number {1000 + number} is {metres or 50 + number} metres tall."


ONE_BAD_CUE = (
    f"1\n00:00:01,000 --> 00:00:04,000\n{claim(0)}\n\n"
    f"2\n00:00:xx,000 --> 00:00:08,000\n{claim(1)}\n\n"
    f"3\n00:00:09,000 --> 00:00:12,000\n{claim(2)}\n"
)


def cues(claims):
    """One claim a cue, for `World.video` and `captions`."""
    step = SECONDS_PER_CLAIM
    return [(n * step, (n + 1) * step, claim(n)) for n in range(claims)]


def captions(claims):
    def stamp(seconds):
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.000"

    blocks = (f"{stamp(start)} --> {stamp(end)}\n{text}" for start, end, text in cues(claims))
    return "WEBVTT\n\n" + "\n\n".join(blocks) + "\n"


class World:
    """Gemini, a web search, the web and YouTube. `env` points the product at them."""

    def __init__(self, folder):
        self.gemini, self.providers = FakeGemini(), Providers()
        self.web, self.youtube = Web(), YouTube()
        self._servers = (self.gemini, self.providers, self.web, self.youtube)
        self._running = ExitStack()
        self._documented = set()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "publishers.toml").write_text(PUBLISHERS_TOML)
        self.env = {name: value for server in self._servers for name, value in server.env.items()}
        self.env |= {
            "CLAIMLINE_PROVIDERS": "searxng",
            "CLAIMLINE_PUBLISHERS_FILE": str(folder / "publishers.toml"),
            "CLAIMLINE_SEARXNG_PER_SECOND": "10",
            "CLAIMLINE_ENGINE_RETRIES": "0",
        }

    def __enter__(self):
        for server in self._servers:
            self._running.enter_context(server)
        return self

    def __exit__(self, *_):
        self._running.close()

    def video(self, claims=2, youtube_id=None, **details):
        """Its link. A page supports each claim, but for the second, which it contradicts."""
        youtube_id = youtube_id or f"video{len(self.youtube.videos):06}"
        details.setdefault("duration", claims * SECONDS_PER_CLAIM)
        self.youtube.add(youtube_id, captions=cues(claims), **details)
        self.document(claims)
        return watch_url(youtube_id)

    def unemployment(self):
        """Give the World Bank a fictional series, and have the judge choose the first two."""
        values = {("FR", "France"): {2019: 8.4, 2020: 8.02}}
        self.providers.indicators["U.T"] = ("Unemployment, total (% of total labor force)", values)
        usual = self.gemini.judge
        self.gemini.judge = lambda asked: {"findings": usual(asked), "series": [1, 2]}

    def document(self, claims, delay=0.0):
        for n in sorted(set(range(claims)) - self._documented):
            url, title = f"http://water.example/dams/{n}", f"Survey of dam {1000 + n}"
            said = claim(n, 999 if n == 1 else None)
            self.web.article(url, title, said, "The survey was made in spring.", delay=delay)
            self.providers.nominate(url, title, when=f"number {1000 + n}")
            self._documented.add(n)


class MovableClock:
    """Stands still until it is moved."""

    def __init__(self):
        self.time = datetime.now(UTC)

    def __call__(self):
        return self.time

    def advance(self, seconds):
        self.time += timedelta(seconds=seconds)


class HandQueue:
    """`waiting` may be emptied, to lose tasks. `added` keeps every task."""

    def __init__(self):
        self.waiting, self.added = [], []
        self.copies = 1
        self._names = set()
        self._lock = threading.Lock()

    def add(self, task):
        with self._lock:
            if (task.kind, task.name) in self._names:
                return False
            self._names.add((task.kind, task.name))
            self.added.append(task)
            self.waiting += [task] * self.copies
            return True


class Hosted:
    """Keyword arguments are settings, without `CLAIMLINE_`."""

    def __init__(self, folder, backend="local", **settings):
        self._folder, self._backend = folder, backend
        self._settings = {f"CLAIMLINE_{name}": str(value) for name, value in settings.items()}
        self._running = ExitStack()
        self.clock, self.queue = MovableClock(), HandQueue()
        self.cloud = None

    def __enter__(self):
        enter = self._running.enter_context
        self.world = enter(World(self._folder))
        env = self.world.env | {"CLAIMLINE_DATA_DIR": str(self._folder / "data")}
        if self._backend == "cloud":
            self.cloud = enter(LoopbackCloud())
            self.cloud.trigger.courier.pause()
            self.cloud.firestore.listeners.append(self._changed)
            env |= self.cloud.env | {"CLAIMLINE_OWN_KEY_SECRET": "a test secret, " * 3}
        enter(mock.patch.dict(os.environ, env | self._settings))
        self.service = Service(clock=self.clock)
        self._local_queue = None if self.cloud else self.service.backends.queue
        self.service.backends.queue = self.queue
        self.service.backends.limiter = NoLimit()
        self.client = enter(TestClient(create_app(self.service)))
        return self

    def __exit__(self, *_):
        self._running.close()

    def account(self, account_id, credits=0, adult=True, roles=()):
        """Makes it, and returns the headers of its requests."""
        self.service.accounts.update(account_id, lambda a: a.but(adult=adult, roles=tuple(roles)))
        if credits:
            self.service.accounts.grant(account_id, credits, uuid.uuid4().hex)
        issue = (
            self.cloud.auth.firebase_token if self.cloud else self.service.backends.identity.issue
        )
        return {"Authorization": f"Bearer {issue(account_id)}"}

    def start(self, headers, **body):
        return self.client.post("/v1/analyses", json=body, headers=headers)

    def analysed(self, headers, **body):
        """The report of an analysis that is run to its end."""
        started = self.start(headers, **body)
        assert started.status_code == 202, started.text
        self.pump()
        status = self.status(started.json()["id"])
        assert status["status"] == "complete", status
        return self.report(status["video_id"])

    def status(self, analysis_id):
        return self.client.get(f"/v1/analyses/{analysis_id}").json()

    def report(self, video_id):
        return self.client.get(f"/v1/videos/{video_id}").raise_for_status().json()

    def credits(self, account_id):
        return accounts.account(self.service.store, account_id).credits

    def run(self, task):
        """One delivery, after moving the clock on to its time."""
        self.clock.advance(max(0.0, (task.not_before or 0) - self.service.now()))
        self.service.run_task(task)

    def pump(self, kind=None, *, limit=None, shuffle: random.Random | None = None, retry=()):
        """Deliver tasks until none is left. One that raises any of `retry` is delivered again."""
        for delivered in range(limit or 100_000):
            self.take_stored_tasks("rescore")
            due = [task for task in self.queue.waiting if kind in (None, task.kind)]
            if not due:
                return delivered
            task = shuffle.choice(due) if shuffle else min(due, key=lambda t: t.not_before or 0)
            self.queue.waiting.remove(task)
            try:
                self.run(task)
            except retry as error:
                self.clock.advance(getattr(error, "retry_after", None) or 1)
                self.queue.waiting.append(task)
        assert limit, "the tasks never end"
        return limit

    def upkeep(self, after=0.0):
        self.clock.advance(after)
        return self.service.upkeep()

    def _changed(self, old, new):
        collection, name = (old if new is None else new).name.split("/")[5:]
        if collection in WATCHED:
            change = {"collection": collection, "id": from_firestore_id(name)}
            self.queue.add(Task(kind="rescore", name=uuid.uuid4().hex, payload=change))

    def take_stored_tasks(self, kind):
        """Those in SQLite's own queue, where it puts a change's task in the same transaction."""
        queue = self._local_queue
        while queue and queue.seconds_until_due(kind) == 0 and (lease := queue.take(kind)):
            self.queue.add(lease.task)
            queue.finish(lease)


def assert_books_balance(store):
    """Every analysis has ended, paid for or refunded once, and each balance is its ledger's sum."""
    entries = [entry for _, entry in LEDGER.scan(store)]
    for account_id, account in ACCOUNTS.scan(store):
        lines = sorted((e for e in entries if e.account_id == account_id), key=lambda e: e.number)
        assert [line.number for line in lines] == list(range(1, account.entries + 1))
        assert sum(line.amount for line in lines) == account.credits
        assert all(line.balance >= 0 for line in lines if line.kind == "charge")
    for analysis_id, analysis in ANALYSES.scan(store):
        lines = [entry for entry in entries if entry.analysis_id == analysis_id]
        refunds = sum(line.kind == "refund" for line in lines)
        assert analysis.ended, f"an analysis is still {analysis.status}"
        if lines:
            assert -sum(line.amount for line in lines) == analysis.credits
            assert refunds == (analysis.status == "failed") == (analysis.credits == 0)
