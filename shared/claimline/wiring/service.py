"""The hosted service's parts, each built on first use, so that a function pays only for its own."""

import os
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from claimline.community.hooks import with_community
from claimline.errors import NotConfigured
from claimline.hosted.hub import Hooks
from claimline.ports.clock import Clock, system_clock
from claimline.ports.identity import Identity, TaskGuard
from claimline.ports.queue import Queue
from claimline.ports.storage import Blobs, Store
from claimline.settings.base import General
from claimline.settings.service import ServiceSettings
from claimline.wiring.backends import Backends
from claimline.wiring.once import BuiltOnce

if TYPE_CHECKING:
    from claimline.pipeline.second_pass import Verifier
    from claimline.ports.download import Downloader
    from claimline.ports.engine import Engine
    from claimline.ports.evidence import SourcePolicy
    from claimline.ports.media import MediaLab
    from claimline.ports.platform import CaptionSource, Catalogue
    from claimline.wiring.components import Components

_SECRET_FILE = "own-keys.secret"
_WARM_UP = "The Aldmere Dam is 90 metres tall."


class Service:
    """A `Hub`. Each argument that is not given comes from the settings."""

    def __init__(
        self,
        *,
        data_dir: Path | None = None,
        offline: bool = False,
        library: Path | None = None,
        engine: str | None = None,
        backend: str | None = None,
    ) -> None:
        self.general = General.load(data_dir=data_dir, offline=offline or None, library=library)
        self.settings = ServiceSettings.load()
        self.backends = Backends(self.general, backend)
        self.is_cloud = self.backends.is_cloud
        self.clock: Clock = system_clock
        self._engine_name = engine

    @BuiltOnce
    def hooks(self) -> Hooks:
        """Every feature that joins in with publishing, changes, accounts or upkeep does so here."""
        return with_community(self, Hooks())

    def now(self) -> float:
        return self.clock().timestamp()

    @property
    def store(self) -> Store:
        return self.backends.store

    @property
    def blobs(self) -> Blobs:
        return self.backends.blobs

    @property
    def queue(self) -> Queue:
        return self.backends.queue

    @property
    def identity(self) -> Identity:
        return self.backends.identity

    @property
    def task_guard(self) -> TaskGuard:
        return self.backends.task_guard

    @BuiltOnce
    def components(self) -> "Components":
        from claimline.wiring.components import Components

        components = Components(engine=self._engine_name)
        components.general, components.backends, components.clock = (
            self.general,
            self.backends,
            lambda: self.clock(),
        )
        return components

    @property
    def engine(self) -> "Engine":
        return self.components.engine

    @property
    def verifier(self) -> "Verifier":
        return self.components.verifier

    @BuiltOnce
    def fingerprint(self) -> str:
        return self.components.fingerprint

    @property
    def policy(self) -> "SourcePolicy":
        return self.components.policy

    @contextmanager
    def engine_for(self, gemini_key: str | None) -> Iterator["Engine"]:
        from claimline.wiring import engines

        if gemini_key is None and not self.engine.info.watches:
            yield self.engine
            return
        # Closing deletes what an engine has uploaded, so one that watches is not shared.
        name = self._engine_name if gemini_key is None else None
        with closing(engines.engine(self.general, name, gemini_key=gemini_key)) as engine:
            yield engine

    @BuiltOnce
    def catalogue(self) -> "Catalogue":
        from claimline.wiring import video

        return video.catalogue()

    @BuiltOnce
    def captions(self) -> "CaptionSource":
        from claimline.wiring import video

        return video.caption_source()

    @BuiltOnce
    def downloader(self) -> "Downloader":
        from claimline.wiring import web

        return web.downloader(self.general)

    @BuiltOnce
    def media_lab(self) -> "MediaLab | None":
        from claimline.wiring import video

        try:
            return video.media_lab(self.general)
        except NotConfigured:
            return None

    @BuiltOnce
    def own_key_secret(self) -> str | None:
        if self.general.offline or not self.settings.own_key_analyses:
            return None
        if self.settings.own_key_secret is not None:
            return self.settings.own_key_secret.get_secret_value()
        return None if self.is_cloud else _kept_secret(self.general.data_dir / _SECRET_FILE)

    def warm_up(self) -> None:
        """Index the library and load the local models, so that no passage's time goes on it."""
        from claimline.ports.budget import Budget
        from claimline.ports.engine import JudgeRequest, NumberedDocument
        from claimline.ports.evidence import Query

        engine = self.verifier.engine
        if self.components.library is not None:
            self.components.library.search(Query(text=_WARM_UP), Budget())
        if engine.info.small_judge:
            exhibit = NumberedDocument(number=1, publisher="", title="", excerpts=(_WARM_UP,))
            engine.judge(JudgeRequest(claim=_WARM_UP, exhibits=(exhibit,)), Budget())


def _kept_secret(path: Path) -> str:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with suppress(FileNotFoundError):
        if secret := path.read_text().strip():
            return secret
    secret = secrets.token_urlsafe(32)
    with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(secret)
    return secret
