"""The service on each back end, with the faults that belong to its store and its queue."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import httpx

from bench.drill.faults import Faults
from bench.harness import settings_for
from claimline.wiring.service import Service
from tests.support.delivery import Chaos
from tests.support.functions import Deployed, Process, Served
from tests.support.service import World

_LOST, _REPEATED, _STORE = 0.04, 0.2, 0.02
_UPKEEP_SECONDS = 15
# Shorter than the defaults, so that the drill does not spend its time waiting them out.
_WAITS = {"LEASE_SECONDS": 4, "STALL_SECONDS": 10, "UPKEEP_SECONDS": _UPKEEP_SECONDS}


class Stage(NamedTuple):
    service: Deployed | Served
    backend: Service
    """The same store and blobs, from the drill's own process."""
    token: Callable[[str], str]
    processes: list[Process]
    storm: Callable[[], Iterator[None]]
    """A context manager, inside which the store and the queue fail."""

    def account(self, name: str, credits: int) -> dict[str, str]:
        self.backend.accounts.update(name, lambda account: account.but(adult=True))
        self.backend.accounts.grant(name, credits, name)
        return {"Authorization": f"Bearer {self.token(name)}"}


@contextmanager
def cloud(folder: Path, world: World, faults: Faults) -> Iterator[Stage]:
    env = settings_for(world, **_WAITS)
    chaos = Chaos(twice=_REPEATED, shuffle=0.5, lose=_LOST, seed=faults.seed)
    with Deployed(folder, env, chaos=chaos) as service:
        cloud, over = service.cloud, threading.Event()

        @contextmanager
        def storm() -> Iterator[None]:
            faults.break_server(cloud.storage, "blob store errors", _STORE)
            servers = {"store errors": cloud.firestore, "queue errors": cloud.tasks}
            for server in servers.values():
                server.faults.at_random(_STORE, faults.seed)
            yield
            for kind, server in servers.items():
                server.faults.at_random(0)
                faults.struck[kind] = server.faults.struck
            for courier in cloud.couriers:
                courier.chaos = Chaos()
                things = "events" if courier is cloud.trigger.courier else "tasks"
                faults.struck[f"{things} lost"] += courier.lost
                faults.struck[f"{things} repeated"] += courier.repeated

        def schedule() -> None:
            while not over.wait(_UPKEEP_SECONDS):
                with suppress(httpx.HTTPError):
                    service.upkeep()

        threading.Thread(target=schedule, daemon=True).start()
        with mock.patch.dict(os.environ, env | cloud.env):
            processes = list(service.processes.values())
            try:
                yield Stage(service, Service(), cloud.auth.firebase_token, processes, storm)
            finally:
                over.set()


_TRIGGERS = """
CREATE TABLE struck (kind TEXT);
CREATE TRIGGER lose AFTER INSERT ON tasks
WHEN (NEW.rowid * 7919 + {seed}) % 100 < {lost} * 100 BEGIN
    UPDATE tasks SET due = NULL WHERE rowid = NEW.rowid;
    INSERT INTO struck VALUES ('tasks lost');
END;
CREATE TRIGGER repeat AFTER INSERT ON tasks
WHEN (NEW.rowid * 104729 + {seed}) % 100 < {repeated} * 100 AND NEW.name NOT LIKE 'again %' BEGIN
    INSERT INTO tasks (kind, name, body, due)
    SELECT NEW.kind, name, json_set(NEW.body, '$.name', name), NEW.due
    FROM (SELECT 'again ' || NEW.name AS name);
    INSERT INTO struck VALUES ('tasks repeated');
END;
-- By the clock's milliseconds: anything stored would be rolled back, and strike again for ever.
CREATE TRIGGER refuse BEFORE INSERT ON documents
WHEN CAST(strftime('%f', 'now') * 1000 + {seed} AS INTEGER) % 100 < {store} * 100 BEGIN
    SELECT RAISE(ABORT, 'an injected fault');
END;
"""


@contextmanager
def local(folder: Path, world: World, faults: Faults) -> Iterator[Stage]:
    env = settings_for(world, **_WAITS)
    with Served(folder, env) as service, mock.patch.dict(os.environ, env):
        backend = Service(data_dir=folder / "data")

        @contextmanager
        def storm() -> Iterator[None]:
            shares = {"lost": _LOST, "repeated": _REPEATED, "store": _STORE}
            with closing(sqlite3.connect(folder / "data" / "claimline.db", timeout=30)) as database:
                database.executescript(_TRIGGERS.format(seed=faults.seed, **shares))
                yield
                database.executescript(
                    "DROP TRIGGER lose; DROP TRIGGER repeat; DROP TRIGGER refuse"
                )
                faults.struck.update({"tasks lost": 0, "tasks repeated": 0})
                faults.struck.update(kind for (kind,) in database.execute("SELECT * FROM struck"))
            logged = service.process.log.read_text().count("an injected fault")
            faults.struck["store errors that workers logged"] = logged

        yield Stage(service, backend, backend.backends.identity.issue, [service.process], storm)
