"""Everything that checking a claim takes: engine, policy, library, providers and reader."""

import logging
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from claimline.method.constants import METHOD_VERSION
from claimline.method.ids import digest
from claimline.ports.budget import Meter
from claimline.ports.clock import system_clock
from claimline.ports.engine import Engine
from claimline.ports.evidence import PageReader, SearchProvider
from claimline.ports.media import MediaLab
from claimline.ports.platform import CaptionSource, Catalogue, Playlists
from claimline.ports.storage import Blobs, Transaction
from claimline.settings.base import General
from claimline.wiring import engines, video, web
from claimline.wiring.backends import Backends
from claimline.wiring.library import archive, library
from claimline.wiring.once import BuiltOnce

if TYPE_CHECKING:
    from claimline.evidence.library import Library
    from claimline.evidence.library.archive import FolderArchive
    from claimline.evidence.publishers import Publishers
    from claimline.evidence.ranking import SentenceRanker
    from claimline.pipeline.first_pass.loading import Progress
    from claimline.pipeline.second_pass.reuse import Reuse
    from claimline.pipeline.second_pass.verifying import Verifier

log = logging.getLogger(__name__)


class Components:
    """Builds the engine, source policy, library, search providers and reader that a check uses.

    Each argument that is not given comes from the settings. Nothing is built until used.
    """

    def __init__(
        self,
        *,
        data_dir: Path | None = None,
        offline: bool = False,
        library: Path | None = None,
        trust_library: bool = False,
        engine: str | None = None,
        backend: str | None = "local",
        one_budget: bool = False,
    ) -> None:
        self.general = General.load(
            data_dir=data_dir,
            offline=offline or None,
            library=library,
            trust_library=trust_library or None,
        )
        self.backends = Backends(self.general, backend)
        self.clock = system_clock
        self.engine_name = engine
        self.total = Meter(self.general.cost_cap_usd) if one_budget else None
        self._indexed: str | None = None
        self._stamp: int | None = None

    @BuiltOnce
    def engine(self) -> Engine:
        return engines.engine(self.general, self.engine_name, blobs=lambda: self.blobs)

    def use_engine(self, engine: Engine) -> None:
        """Use this engine in place of the configured one. Call it before anything is checked."""
        vars(self)["engine"] = engine

    @BuiltOnce
    def ranker(self) -> "SentenceRanker":
        return engines.ranker(self.general, self.engine)

    @BuiltOnce
    def policy(self) -> "Publishers":
        from claimline.evidence.publishers import Publishers

        return Publishers.for_settings(self.general)

    @BuiltOnce
    def library(self) -> "Library | None":
        """Open the library, if there is one.

        `index_library` brings it up to date with its folder.
        """
        return library(self.general, self.policy)

    @BuiltOnce
    def archive(self) -> "FolderArchive | None":
        return archive(self.general, self.policy)

    @BuiltOnce
    def providers(self) -> list[SearchProvider]:
        found: list[SearchProvider | None] = [self.library]
        if not self.general.offline:
            limiter = self.backends.limiter
            found += web.providers(self.general, self.policy, limiter)
            found += web.offices(self.general, limiter, lambda: self.blobs, self.clock)
            found.append(engines.grounding(self.general, limiter))
        return [provider for provider in found if provider is not None]

    @BuiltOnce
    def reader(self) -> PageReader | None:
        return self.reader_for(self.policy)

    def reader_for(self, policy: "Publishers") -> PageReader | None:
        return None if self.general.offline else web.reader(self.general, policy)

    @BuiltOnce
    def verifier(self) -> "Verifier":
        from claimline.pipeline.second_pass.reading import Reading
        from claimline.pipeline.second_pass.verifying import Verifier

        shelf = records = None
        if self.library is not None:
            self.index_library()
            shelf = self.library.document
        if not self.general.offline:
            records = web.records(self.general, self.backends.limiter)
        reading = Reading(
            policy=self.policy,
            clock=self.clock,
            reader=self.reader,
            library=shelf,
            records=records,
            tables=self.library,
        )
        return Verifier(
            engine=self.engine,
            providers=self.providers,
            reading=reading,
            blobs=self.backends.blobs,
            ranker=self.ranker,
        )

    @property
    def blobs(self) -> Blobs:
        return self.backends.blobs

    @property
    def store(self) -> Transaction:
        return self.backends.store

    @property
    def own_reuse(self) -> "Reuse":
        """Return the store of reusable results for the user's own checks.

        It is apart from a server's in the same folder, since these may quote private documents.
        """
        from claimline.pipeline.second_pass.reuse import Reuse

        return Reuse(self.store, f"own:{self.fingerprint}", self.clock)

    @BuiltOnce
    def playlists(self) -> Playlists:
        return video.playlists()

    @BuiltOnce
    def catalogue(self) -> Catalogue | None:
        return None if self.general.offline else video.catalogue()

    @BuiltOnce
    def captions(self) -> CaptionSource | None:
        return None if self.general.offline else video.caption_source()

    @BuiltOnce
    def media_lab(self) -> MediaLab:
        return video.media_lab(self.general)

    def download(self, url: str, folder: Path) -> tuple[Path, str]:
        """Download a page's video into `folder`.

        This follows wherever the page leads, so a server must not use it.
        """
        from claimline.inputs.media.download import download

        return download(url, folder)

    def reload_publishers(self) -> None:
        """Forget the source policy and the parts built on it, if a `publishers.toml` has been
        edited.

        Loaded models are kept.
        """
        from claimline.evidence.publishers import Publishers

        built = vars(self).get("policy")
        if built and built.fingerprint != Publishers.for_settings(self.general).fingerprint:
            self._indexed = self._stamp = None
            for name in ("policy", "library", "archive", "providers", "reader", "verifier"):
                vars(self).pop(name, None)

    def index_library(self, progress: "Progress" = lambda *_: None) -> None:
        """Update the library's index from its folder, and log which files are left out."""
        if self.library is None or self.archive is None:
            return
        if (stamp := self.library.stamp) is not None and stamp == self._stamp:
            return
        if (now := f"{self.library.fingerprint} {self.archive.fingerprint}") == self._indexed:
            self._stamp = stamp
            return
        self.library.refresh(lambda done, total: progress("Indexing the library", done, total))
        left_out = self.archive.refresh(partial(progress, "Indexing earlier fact-checks"))
        self._indexed, self._stamp = now, stamp
        for line in (*self.library.skipped, *left_out):
            log.warning("Library: %s", line)

    @property
    def left_out(self) -> tuple[str, ...]:
        """Return a line for each file of the library that cannot be a source, with its reason."""
        return self.library.skipped if self.library else ()

    def ready_verifier(self, progress: "Progress") -> "Verifier":
        """Index the library, and return the verifier for the user's own checks, which alone may
        cite their own documents.
        """
        from claimline.pipeline.second_pass.own_documents import with_own_documents

        self.index_library(progress)
        if not self.providers:
            remedy = "drop --offline" if self.general.offline else "see `claimline doctor`"
            log.warning("There is nothing to search: give --library DIR, or %s.", remedy)
        return with_own_documents(self.verifier)

    def delete_uploads(self) -> None:
        """Delete any file that was sent to the engine. Only one that watches is ever sent any."""
        if self.engine.info.watches:
            self.engine.close()

    @property
    def fingerprint(self) -> str:
        """Return a hash of the engine, library, publishers and providers, under which results are
        stored.
        """
        return digest(
            METHOD_VERSION,
            self.general.offline,
            self.engine.info.name,
            self.engine.info.model,
            engines.setup_of(self.engine),
            self.policy.fingerprint,
            self.library.fingerprint if self.library else None,
            *(provider.name for provider in self.providers),
            *filter(None, [self.archive.fingerprint if self.archive else None]),
        )
