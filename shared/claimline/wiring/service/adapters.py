"""The hosted service's settings and adapters. Each adapter is built when it is first called."""

import os
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from claimline.method.constants import SECOND_PASS_SECONDS
from claimline.ports.clock import Clock, system_clock
from claimline.settings import extras
from claimline.settings.base import General
from claimline.settings.service import ServiceSettings
from claimline.system.files import make_private_folder, write_whole
from claimline.wiring.backends import Backends
from claimline.wiring.lazy import LazyBlobs, LazyIdentity, LazyQueue
from claimline.wiring.once import BuiltOnce

if TYPE_CHECKING:
    from claimline.pipeline.moments.claim_cache import ClaimCache
    from claimline.pipeline.policy import Scheduler
    from claimline.pipeline.second_pass.reuse import Reuse
    from claimline.pipeline.second_pass.verifying import Verifier
    from claimline.ports.download import Downloader
    from claimline.ports.engine import Engine
    from claimline.ports.evidence import SourcePolicy
    from claimline.ports.media import MediaLab
    from claimline.ports.payments import PaymentProvider
    from claimline.ports.platform import CaptionSource, Catalogue
    from claimline.ports.storage import Store
    from claimline.settings.payments import PaymentSettings
    from claimline.wiring.components import Components

_CLOUD_LANES = 32
_SECRET_FILE = "own-keys.secret"
_WARM_UP = "The Aldmere Dam is 90 metres tall."


class ServiceAdapters:
    """The service's settings and adapters.

    Each argument that is not given comes from the settings.
    """

    def __init__(
        self,
        *,
        data_dir: Path | None = None,
        offline: bool = False,
        library: Path | None = None,
        engine: str | None = None,
        backend: str | None = None,
        clock: Clock = system_clock,
    ) -> None:
        self.general = General.load(data_dir=data_dir, offline=offline or None, library=library)
        self.settings = ServiceSettings.load()
        self.backends = Backends(self.general, backend)
        self.is_cloud = self.backends.is_cloud
        self.scheduler: Scheduler = "cloud_queue" if self.is_cloud else "local_queue"
        self.clock = clock
        self._engine_name = engine
        self.blobs = LazyBlobs(lambda: self.backends.blobs)
        self.queue = LazyQueue(lambda: self.backends.queue)
        self.identity = LazyIdentity(lambda: self.backends.identity)

    @property
    def store(self) -> "Store":
        return self.backends.store

    @property
    def engine(self) -> "Engine":
        return self.components.engine

    @property
    def policy(self) -> "SourcePolicy":
        return self.components.policy

    def now(self) -> float:
        return self.clock().timestamp()

    @BuiltOnce
    def components(self) -> "Components":
        from claimline.wiring.components import Components

        components = Components(engine=self._engine_name)
        components.general, components.backends = self.general, self.backends
        components.clock = self.clock
        return components

    def verifier(self) -> "Verifier":
        return self.components.verifier

    def refresh_library(self) -> None:
        """Update the library's index, and stop using cached results if it has changed."""
        if self.general.library and not self.is_cloud:
            self.components.index_library()
            setup = self.components.fingerprint
            for name in ("reuse", "claim_cache"):
                if (built := vars(self).get(name)) and built.setup != setup:
                    vars(self).pop(name, None)

    @BuiltOnce
    def claim_cache(self) -> "ClaimCache":
        from claimline.pipeline.moments.claim_cache import ClaimCache

        return ClaimCache(self.store, self.components.fingerprint, self.clock)

    @BuiltOnce
    def reuse(self) -> "Reuse":
        from claimline.hosted.storage.records import VIDEOS
        from claimline.pipeline.second_pass.reuse import Reuse

        def is_public(video_id: str) -> bool:
            return (record := VIDEOS.get(self.store, video_id)) is not None and record.is_public

        return Reuse(self.store, self.components.fingerprint, self.clock, is_public)

    def lanes(self) -> int:
        """Return how many passages of one analysis are checked at once, leaving room
        for another's.
        """
        if self.settings.passages_at_once or self.is_cloud:
            return self.settings.passages_at_once or _CLOUD_LANES
        lanes = max(1, self.settings.worker_threads * 3 // 4)
        # With nothing to wait for, more than one a core would only slow each other.
        busy = self.general.offline and self.engine.info.runs_here
        return min(lanes, os.cpu_count() or 1) if busy else lanes

    def second_pass_seconds(self) -> float:
        if self.is_cloud:  # Whatever the engine, which most functions never build.
            return SECOND_PASS_SECONDS
        from claimline.pipeline.policy import limits

        return limits(self.engine, self.scheduler).second_pass

    @contextmanager
    def engine_for(self, gemini_key: str | None) -> Iterator["Engine"]:
        from claimline.wiring import engines

        if gemini_key is None and not self.engine.info.watches:
            yield self.components.engine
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

        return video.media_lab(self.general) if extras.is_installed("media") else None

    @BuiltOnce
    def payment_settings(self) -> "PaymentSettings":
        from claimline.settings.payments import PaymentSettings

        return PaymentSettings.load()

    @BuiltOnce
    def payments(self) -> "PaymentProvider | None":
        from claimline.wiring import payments

        return payments.provider(self.payment_settings, offline=self.general.offline)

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

        engine = self.verifier().engine
        if self.components.library is not None:
            self.components.library.search(Query(text=_WARM_UP), Budget())
        if engine.info.runs_here:
            # The claim's very words would be judged without the model.
            said = _WARM_UP.replace(".", ", in spring.")
            document = NumberedDocument(number=1, publisher="", title="", excerpts=(said,))
            engine.judge(JudgeRequest(claim=_WARM_UP, exhibits=(document,)), Budget())


def _kept_secret(path: Path) -> str:
    make_private_folder(path.parent)
    with suppress(FileNotFoundError):
        if secret := path.read_text().strip():
            return secret
    secret = secrets.token_urlsafe(32)
    write_whole(path, [secret.encode()], private=True)
    return secret
