"""What the use cases are handed. `claimline.wiring.service` builds each part on first use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from claimline.ports.clock import Clock
from claimline.ports.identity import Identity
from claimline.ports.queue import Queue
from claimline.ports.storage import Blobs, Store
from claimline.settings.base import General
from claimline.settings.service import ServiceSettings

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from claimline.method.report import Report
    from claimline.pipeline.second_pass import Verifier
    from claimline.ports.download import Downloader
    from claimline.ports.engine import Engine
    from claimline.ports.evidence import SourcePolicy
    from claimline.ports.media import MediaLab
    from claimline.ports.platform import CaptionSource, Catalogue


@dataclass(frozen=True)
class Hooks:
    """Where other features join in. Each may be called twice for one event."""

    overlay: "Callable[[Report], Report]" = lambda draft: draft
    """Adds to a draft just before it is concluded and published."""
    changed: Sequence[Callable[[str, str], None]] = ()
    """Told the collection and id of a watched document that has changed."""
    export_account: Sequence[Callable[[str], dict[str, Any]]] = ()
    """Each gives more sections of an account's export, as JSON values."""
    forget_account: Sequence[Callable[[str], None]] = ()
    forget_video: Sequence[Callable[[str], None]] = ()
    """An unlisted report is being deleted with the account that made it."""
    chores: Sequence[Callable[[], object]] = ()
    """Run by each upkeep."""


class Hub(Protocol):
    general: General
    settings: ServiceSettings
    clock: Clock
    is_cloud: bool

    def now(self) -> float:
        """The clock, in seconds since the epoch."""

    @property
    def store(self) -> Store: ...

    @property
    def blobs(self) -> Blobs: ...

    @property
    def queue(self) -> Queue: ...

    @property
    def identity(self) -> Identity: ...

    @property
    def hooks(self) -> Hooks: ...

    @property
    def engine(self) -> "Engine": ...

    @property
    def verifier(self) -> "Verifier": ...

    @property
    def fingerprint(self) -> str:
        """Changes with the method, the engine, the publishers and what is searched."""

    @property
    def policy(self) -> "SourcePolicy": ...

    @property
    def catalogue(self) -> "Catalogue": ...

    @property
    def captions(self) -> "CaptionSource": ...

    @property
    def downloader(self) -> "Downloader": ...

    @property
    def media_lab(self) -> "MediaLab | None":
        """None where the `local` extra is not installed."""

    @property
    def own_key_secret(self) -> str | None:
        """None where users' own keys are not accepted."""

    def engine_for(self, gemini_key: str | None) -> "AbstractContextManager[Engine]":
        """An engine for one task: on a user's key, or with None on the operator's."""
