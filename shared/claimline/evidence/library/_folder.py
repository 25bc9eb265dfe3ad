"""Which files a library holds, and whether they have changed."""

import hashlib
import os
import time
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from claimline.errors import BadInput
from claimline.evidence.library_folder import PUBLISHERS_FILE, require_folder
from claimline.evidence.statistics.packages import Described
from claimline.method.messages import message

_CLUTTER = frozenset({"__macosx", "thumbs.db", "desktop.ini"})
# The coarsest file clocks tick every two seconds.
_CLOCK_TICK_NS = 2_000_000_000


class File(NamedTuple):
    path: Path
    name: str
    """Relative to the library."""
    described: Described | None = None
    """What a data package says of it, which counts as part of it."""

    @property
    def title(self) -> str:
        """Return the file's name as a title, for a document that gives itself none."""
        return PurePosixPath(self.name).stem

    def size(self) -> int:
        try:
            return self.path.stat().st_size
        except OSError:
            return 0

    def stamp(self) -> str:
        """Return a text that changes when the file does.

        It is empty if the file is so new that a change might not show.
        """
        try:
            status = self.path.stat()
        except OSError:
            return ""
        if abs(time.time_ns() - status.st_mtime_ns) < _CLOCK_TICK_NS:
            return ""
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}{self._metadata}"

    def digest(self) -> str:
        try:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() + self._metadata
        except OSError:
            return "unreadable"

    @property
    def _metadata(self) -> str:
        return f" {self.described.digest}" if self.described else ""


def files_in(folder: Path, index_dir: Path) -> list[File]:
    """List a library's files, with any sub-folder that cannot be opened, so that it can be
    reported.
    """
    require_folder(folder)
    if not os.access(folder, os.R_OK | os.X_OK):
        raise BadInput(
            message("file.forbidden", "{path} cannot be read: permission denied.", path=str(folder))
        )
    files = _walk(folder, "", {index_dir.resolve()})
    return [file for file in files if file.name != PUBLISHERS_FILE]


def stamp_of(folder: Path, index_dir: Path) -> int | None:
    """Return a number that changes when anything in the folder does, or None if it might not.

    It costs a fraction of listing the files, and holds only within this process.
    """
    stamps, waiting, newest = [], [str(folder)], 0
    visited = {os.path.realpath(index_dir)}
    try:
        while waiting:
            if (real := os.path.realpath(path := waiting.pop())) in visited:
                continue
            visited.add(real)
            with os.scandir(path) as found:
                for entry in found:
                    if entry.name[0] == ".":
                        continue
                    if entry.is_dir():
                        waiting.append(entry.path)
                        continue
                    status = entry.stat()
                    changed = status.st_mtime_ns
                    stamps.append((entry.path, status.st_size, changed, status.st_ctime_ns))
                    newest = changed if changed > newest else newest
    except OSError:
        return None
    return hash(tuple(stamps)) if time.time_ns() - newest >= _CLOCK_TICK_NS else None


def _walk(folder: Path, inside: str, visited: set[Path]) -> Iterator[File]:
    visited.add(folder.resolve())
    try:
        with os.scandir(folder) as found:
            entries = sorted(found, key=lambda entry: entry.name)
    except OSError:
        yield File(folder, inside.removesuffix("/") or ".")
        return
    pages = {Path(entry.name).stem for entry in entries if entry.name.endswith((".html", ".htm"))}
    for entry in entries:
        if entry.name.startswith((".", "~$")) or entry.name.lower() in _CLUTTER:
            continue
        # A name that is not valid Unicode could be neither stored nor printed.
        path, name = (
            folder / entry.name,
            inside + entry.name.encode(errors="backslashreplace").decode(),
        )
        try:
            # The listing already knows what each entry is, unless it is a link.
            known = path if entry.is_symlink() else entry
            is_file, is_folder = known.is_file(), known.is_dir()
        except OSError:
            is_file, is_folder = True, False  # Reading it will say what is wrong.
        if is_file:
            yield File(path, name)
        elif is_folder and path.resolve() not in visited and not _is_assets(path, pages):
            yield from _walk(path, f"{name}/", visited)


def _is_assets(folder: Path, pages: set[str]) -> bool:
    """Return whether a folder is a saved page's `<page>_files`, where browsers put its frames and
    advertisements.
    """
    page, _, ending = folder.name.rpartition("_")
    return page in pages and ending in ("files", "fichiers", "archivos")
