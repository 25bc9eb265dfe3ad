"""Seeded faults in the model, the search and the web, and the killing of workers."""

import random
import threading
from collections import Counter
from collections.abc import Callable, Sequence

from tests.support.functions import Process
from tests.support.loopback import Loopback, Reply, Request
from tests.support.service import World
from tests.support.vendors import gemini

HOPELESS = "A video that the model never manages"
"""The title of videos whose analysis must fail, and be refunded."""

_SHARE = 0.06
_SECONDS_BETWEEN_KILLS = (3.0, 9.0)
_MODEL_ERRORS = (
    gemini.error(503),
    gemini.error(500, "INTERNAL"),
    gemini.quota_error("Minute", "1s"),
)
_BAD_REPLIES = ("", "I cannot help with that.", '{"findings": [{"number": 1, "qu')


class Faults:
    """`struck` counts each kind. They strike until `calm` is set."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.struck: Counter[str] = Counter()
        self.calm = threading.Event()
        self._chance = random.Random(seed)
        self._lock = threading.Lock()

    def strikes(self, kind: str, share: float = _SHARE) -> bool:
        with self._lock:
            hit = not self.calm.is_set() and self._chance.random() < share
            self.struck[kind] += hit
            return hit

    def break_world(self, world: World) -> None:
        world.gemini.fail = self._model
        self.break_server(world.providers, "search errors")
        self.break_server(world.web, "page errors")

    def break_server(self, server: Loopback, kind: str, share: float = _SHARE) -> None:
        usual: Callable[[Request], Reply] = server.answer

        def answer(request: Request) -> Reply:
            # A site whose robots.txt fails is rightly left unread for a while, pages and all.
            exempt = request.path == "/robots.txt"
            return Reply("", 503) if not exempt and self.strikes(kind, share) else usual(request)

        server.answer = answer

    def kill_in_turn(self, processes: Sequence[Process]) -> None:
        chance = random.Random(self.seed)
        while True:
            for process in chance.sample(processes, len(processes)):
                if self.calm.wait(chance.uniform(*_SECONDS_BETWEEN_KILLS)):
                    return
                _restart(process)
                self.struck["workers killed"] += 1

    def _model(self, asked: gemini.Asked) -> object:
        if asked.video.get("title") == HOPELESS:
            return gemini.Ending("STOP", _BAD_REPLIES[1])
        if self.strikes("model errors"):
            return self._chance.choice(_MODEL_ERRORS)
        if self.strikes("unusable model replies"):
            return gemini.Ending("STOP", self._chance.choice(_BAD_REPLIES))
        return None


def _restart(process: Process) -> None:
    """As a supervisor would: a server rightly ends if its store fails while it starts."""
    while True:
        try:
            return process.restart()
        except AssertionError:
            if not process.log.read_text().rstrip().endswith("an injected fault."):
                raise
