"""The archives of fact-checks in a library's folder."""

from claimline.evidence.library.archive._archive import FolderArchive
from claimline.evidence.library.archive._formats import is_archive

__all__ = ["FolderArchive", "is_archive"]
