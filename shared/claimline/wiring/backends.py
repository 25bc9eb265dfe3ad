"""Builds the back ends that the settings name, each on first use.

Adapters are imported where they are built, so that a function pays only for the client
libraries that it calls.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from claimline.backends.local.identity import ClosedTaskGuard, LocalIdentity
from claimline.errors import BadInput, NotConfigured
from claimline.ports.identity import Identity, TaskGuard
from claimline.ports.queue import Queue, Task
from claimline.ports.storage import Blobs, Store
from claimline.settings.backends import BackendSettings
from claimline.settings.base import General
from claimline.system.files import close_data_folder
from claimline.wiring import cloud_backends as cloud
from claimline.wiring.once import BuiltOnce

if TYPE_CHECKING:
    from claimline.backends.local.database import Database
    from claimline.backends.local.workers import Workers
    from claimline.ports.evidence import RateLimiter

_DATABASE, _BLOBS = "claimline.db", "blobs"


class Backends:
    def __init__(self, general: General, backend: str | None = None) -> None:
        self._general = general
        self._settings = BackendSettings.load(backend=backend)
        self.is_cloud = self._settings.backend == "cloud"
        if self.is_cloud:
            cloud.check_auth_emulator(self._settings)
        else:
            close_data_folder(general.data_dir)

    def require_data(self) -> None:
        """Refuse a data folder that was never used, before opening it makes an empty one."""
        folder = self._general.data_dir
        if not (self.is_cloud or (folder / _DATABASE).exists() or (folder / _BLOBS).exists()):
            raise BadInput(f"{folder} holds no Claimline data. Check --data-dir.", code="no_data")

    @BuiltOnce
    def store(self) -> Store:
        if self.is_cloud:
            return cloud.store(self._settings, self._general)
        from claimline.backends.local.store import SqliteStore

        return SqliteStore(self._database)

    @BuiltOnce
    def blobs(self) -> Blobs:
        if self.is_cloud:
            return cloud.blobs(self._settings, self._general)
        from claimline.backends.local.blobs import FileBlobs

        return FileBlobs(self._general.data_dir / _BLOBS)

    @BuiltOnce
    def queue(self) -> Queue:
        if self.is_cloud:
            return cloud.queue(self._settings, self._general)
        from claimline.backends.local.queue import LocalQueue

        return LocalQueue(self._database)

    @BuiltOnce
    def identity(self) -> Identity:
        if self.is_cloud:
            return cloud.identity(self._settings, self._general)
        return LocalIdentity(self.store)

    @BuiltOnce
    def task_guard(self) -> TaskGuard:
        return cloud.task_guard(self._settings) if self.is_cloud else ClosedTaskGuard()

    @BuiltOnce
    def limiter(self) -> "RateLimiter":
        from claimline.backends.limiter import StoreRateLimiter

        return StoreRateLimiter(self.store)

    def workers(self, handle: Callable[[Task], None], threads: int) -> "Workers":
        """Build the threads that run the local queue's tasks, without starting them."""
        from claimline.backends.local.queue import LocalQueue
        from claimline.backends.local.workers import Workers

        if self.is_cloud:
            raise NotConfigured("Cloud Tasks runs the cloud back end's tasks, not local workers.")
        return Workers(LocalQueue(self._database), handle, threads)

    @BuiltOnce
    def _database(self) -> "Database":
        from claimline.backends.local.database import Database

        return Database(self._general.data_dir / _DATABASE)


def backends_for(data_dir: Path | None, offline: bool) -> Backends:
    return Backends(General.load(data_dir=data_dir, offline=offline or None))
