"""Everything that checking a claim takes: engine, policy, library, providers and reader."""

from pathlib import Path
from typing import TYPE_CHECKING

from claimline.method.constants import METHOD_VERSION
from claimline.method.ids import digest
from claimline.ports.clock import system_clock
from claimline.ports.engine import Engine
from claimline.ports.evidence import SearchProvider
from claimline.settings.base import General
from claimline.wiring import engines
from claimline.wiring.backends import Backends
from claimline.wiring.library import library
from claimline.wiring.once import BuiltOnce

if TYPE_CHECKING:
    from claimline.evidence.library import Library
    from claimline.evidence.publishers import Publishers
    from claimline.pipeline.second_pass import Verifier


class Components:
    """Each argument that is not given comes from the settings. Nothing is built until used."""

    def __init__(
        self,
        *,
        data_dir: Path | None = None,
        offline: bool = False,
        library: Path | None = None,
        engine: str | None = None,
        backend: str | None = "local",
    ) -> None:
        self.general = General.load(data_dir=data_dir, offline=offline or None, library=library)
        self.backends = Backends(self.general, backend)
        self.clock = system_clock
        self._engine_name = engine

    @BuiltOnce
    def engine(self) -> Engine:
        return engines.engine(self.general, self._engine_name)

    @BuiltOnce
    def policy(self) -> "Publishers":
        from claimline.evidence.publishers import Publishers

        return Publishers.for_settings(self.general)

    @BuiltOnce
    def library(self) -> "Library | None":
        """Not yet brought up to date with its folder: `refresh` does that."""
        return library(self.general, self.policy)

    @BuiltOnce
    def providers(self) -> list[SearchProvider]:
        found: list[SearchProvider | None] = [self.library]
        if not self.general.offline:
            from claimline.wiring import web

            limiter = self.backends.limiter
            found += web.providers(self.general, self.policy, limiter)
            found.append(engines.grounding(self.general, limiter))
        return [provider for provider in found if provider is not None]

    @BuiltOnce
    def verifier(self) -> "Verifier":
        from claimline.pipeline.reading import Reading
        from claimline.pipeline.second_pass import Verifier

        shelf = reader = records = None
        if self.library is not None:
            self.library.refresh()
            shelf = self.library.document
        if not self.general.offline:
            from claimline.wiring import web

            reader = web.reader(self.general, self.policy)
            records = web.records(self.general, self.backends.limiter)
        reading = Reading(self.policy, self.clock, reader, shelf, records)
        return Verifier(self.engine, self.providers, reading, self.backends.blobs)

    def delete_uploads(self) -> None:
        """Only an engine that watches is ever sent a file."""
        if self.engine.info.watches:
            self.engine.close()

    @property
    def fingerprint(self) -> str:
        """Changes with anything here that could change a result."""
        return digest(
            METHOD_VERSION,
            self.general.offline,
            self.engine.info.name,
            self.engine.info.model,
            self.policy.fingerprint,
            self.library.fingerprint if self.library else None,
            *(provider.name for provider in self.providers),
        )
