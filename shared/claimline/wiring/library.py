"""Builds the library from the settings. Reads none of it."""

from pathlib import Path
from typing import TYPE_CHECKING

from claimline.method.ids import digest
from claimline.ports.evidence import SourcePolicy
from claimline.settings.base import General
from claimline.wiring import engines

if TYPE_CHECKING:
    from claimline.evidence.library import Library
    from claimline.evidence.library.archive import FolderArchive
    from claimline.evidence.publishers import Publishers


def library(general: General, policy: SourcePolicy) -> "Library | None":
    folder = general.library
    if folder is None:
        return None
    from claimline.evidence.library import Library

    return Library(
        folder,
        _index(general, folder),
        policy,
        engines.embedder(general),
        multilingual=engines.multilingual_embedder(general),
        trusted=general.trust_library,
    )


def archive(general: General, policy: "Publishers") -> "FolderArchive | None":
    if (folder := general.library) is None:
        return None
    from claimline.evidence.library.archive import FolderArchive

    index = _index(general, folder)
    return FolderArchive(
        folder=folder,
        index_dir=index,
        policy=policy,
        policy_stamp=policy.fingerprint,
        embedder=engines.embedder(general),
    )


def _index(general: General, folder: Path) -> Path:
    return general.data_dir / "libraries" / digest(str(folder.resolve()))[:16]
