"""Decides which inputs an assistant may name. It may be acting on a stranger's words."""

import re
from collections.abc import Iterable
from pathlib import Path

from claimline.errors import BadInput
from claimline.inputs.links import is_youtube


class Access:
    def __init__(self, folders: Iterable[Path]) -> None:
        self.folders = [folder.expanduser().resolve() for folder in folders]
        for folder in self.folders:
            if not folder.is_dir():
                raise BadInput(f"--allow {folder}: no such folder.")

    def input_for(self, named: str) -> str | Path:
        """Resolve an input that an assistant names, refusing all but a YouTube link or a file in an
        allowed folder.

        A refusal is the same whether or not the file exists.
        """
        if is_youtube(named):
            return named
        if re.match(r"\s*https?://", named, re.IGNORECASE):
            # The downloader goes wherever a page sends it, the user's own network included.
            raise BadInput("Only YouTube links are opened. Save any other video as a file first.")
        if not self.folders:
            raise BadInput("No file may be read. The user can start the server with --allow DIR.")
        try:
            paths = [(each / Path(named).expanduser()).resolve() for each in self.folders]
        except (ValueError, RuntimeError, OSError):
            raise BadInput("That is no path to a file.") from None
        allowed = [path for path in paths if any(map(path.is_relative_to, self.folders))]
        if not allowed:
            folders = ", ".join(map(str, self.folders))
            raise BadInput(f"That is outside the folders that the user allows: {folders}.")
        # Not a pipe or a device, whose reading might never end.
        if file := next(filter(Path.is_file, allowed), None):
            return file
        raise BadInput(f"{allowed[0]}: no such file.", code="missing_file")
