"""Builds the library from the settings. Reads none of it."""

from typing import TYPE_CHECKING

from claimline.method.ids import digest
from claimline.ports.evidence import SourcePolicy
from claimline.settings.base import General
from claimline.wiring import engines

if TYPE_CHECKING:
    from claimline.evidence.library import Library


def library(general: General, policy: SourcePolicy) -> "Library | None":
    folder = general.library
    if folder is None:
        return None
    from claimline.evidence.library import Library

    index = general.data_dir / "libraries" / digest(str(folder.resolve()))[:16]
    return Library(
        folder,
        index,
        policy,
        engines.embedder(general),
        multilingual=engines.multilingual_embedder(general),
        trusted=general.trust_library,
    )
