"""The one writer of the files that commands make. It refuses a place before any work is done."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from claimline.errors import BadInput
from claimline.settings.base import General
from claimline.system.files import is_a_stream, is_ours_in_data_folder, write_output

if TYPE_CHECKING:
    from claimline.method.report.report import Report

_DATABASE = "claimline.db"


@dataclass(frozen=True)
class Output:
    """A file that `outputs` has found safe to write to."""

    path: Path

    def write(self, chunks: Iterable[bytes]) -> None:
        write_output(self.path, chunks)


def outputs(
    paths: Iterable[Path],
    *,
    inputs: Iterable[Path | None] = (),
    library: Path | None = None,
    data_dir: Path | None = None,
    backup: bool = False,
) -> list[Output]:
    """Check that each path is safe to write and return its `Output`, or raise `BadInput` if it
    would destroy something.

    `inputs` are the files and folders that the command reads. Only a `backup` replaces a backup.
    """
    general = General.load(library=library, data_dir=data_dir)
    read = [each for each in (*inputs, general.publishers_file) if each]
    found: list[Output] = []
    for path in paths:
        if why := next(_objections(path, read, general, backup=backup), None):
            raise BadInput(f"{path} {why}", code="unsafe_output")
        if not is_a_stream(path) and any(_same_file(path, each.path) for each in found):
            raise BadInput(f"{path} is named for two outputs. Give each a file of its own.")
        found.append(Output(path))
    return found


def output_for(
    report: "Report",
    path: Path,
    *,
    inputs: Iterable[Path] = (),
    library: Path | None = None,
    data_dir: Path | None = None,
) -> Output:
    """Check a path as `outputs` does, and also refuse the file that the report checked, known by
    its hash.
    """
    [output] = outputs([path], inputs=inputs, library=library, data_dir=data_dir)
    if path.is_file() and report.video.id:
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest().startswith(report.video.id):
                raise BadInput(f"{path} is the file that was checked; that would destroy it.")
    return output


def _objections(path: Path, inputs: list[Path], general: General, *, backup: bool) -> Iterator[str]:
    if path.is_dir():
        yield "is a folder; give a file name."
    if is_a_stream(path):
        return
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        yield f"cannot be written: there is no folder {path.parent}."
    if _holds_state(target, general):
        yield "is in a folder where Claimline keeps its data. Write it somewhere else."
    if any(_same_file(target, each) for each in inputs):
        yield "is an input; writing there would destroy it."
    if target.exists():
        yield from _objections_to_replacing(target, inputs, general.library, backup=backup)
    if not all(os.access(each, os.W_OK) for each in (target.parent, target) if each.exists()):
        yield "cannot be written: permission denied."


def _objections_to_replacing(
    target: Path, inputs: list[Path], library: Path | None, *, backup: bool
) -> Iterator[str]:
    from claimline.evidence.our_outputs import is_our_file
    from claimline.tools.backup import is_a_backup
    from claimline.tools.proof import is_a_proof

    if not backup and is_a_backup(target):
        yield "is a backup; writing there would destroy it."
    if not target.stat().st_size or is_our_file(target) or is_a_proof(target):
        return
    if library and _is_among(target, library):
        yield "is a document of the library; writing there would destroy it."
    if any(_is_among(target, each) for each in inputs):
        yield "is in the folder that is being checked; writing there would destroy it."


def _same_file(one: Path, other: Path) -> bool:
    """Return whether two names are one file, through any link or difference of case."""
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def _is_among(target: Path, folder: Path) -> bool:
    """Return whether the folder holds this file, at any depth or through a link."""
    seen: set[str] = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
        elif any(_same_file(target, Path(parent, name)) for name in names):
            return True
        seen.add(real)
    return False


def _holds_state(target: Path, general: General) -> bool:
    """Return whether a path lies among Claimline's own data or models, in this data folder or
    another.
    """
    for folder in target.parents:
        named = any(_same_file(folder, each) for each in (general.data_dir, general.model_dir))
        # With `--data-dir .` the folder is the user's own, too.
        if named and not Path.cwd().is_relative_to(folder):
            return True
        entry = target.relative_to(folder).parts[0]
        if is_ours_in_data_folder(entry) and (named or (folder / _DATABASE).exists()):
            return True
    return False
