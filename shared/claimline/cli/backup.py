"""`claimline backup` and `claimline restore`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimline.cli.console import AsJson, DataDir, Offline, print_json, print_line

if TYPE_CHECKING:
    from claimline.ports.storage import Blobs, Store
    from claimline.tools.backup import Totals

_Archive = Annotated[Path, typer.Argument(metavar="FILE", help="The archive.")]
_Replace = Annotated[
    bool, typer.Option("--replace", help="Delete what the store holds and the archive does not.")
]


def backup(
    file: _Archive, as_json: AsJson = False, data_dir: DataDir = None, offline: Offline = False
) -> None:
    """Save every document and blob in one archive."""
    from claimline.tools import backup as archive

    totals = archive.back_up(*_state(data_dir, offline), file, time.time())
    _report(totals, f"saved in {file}", as_json)


def restore(
    file: _Archive,
    replace: _Replace = False,
    as_json: AsJson = False,
    data_dir: DataDir = None,
    offline: Offline = False,
) -> None:
    """Fill an empty store from an archive, whichever back end it was made on."""
    from claimline.tools import backup as archive

    totals = archive.restore(*_state(data_dir, offline), file, time.time(), replace=replace)
    _report(totals, f"restored from {file}", as_json)


def _state(data_dir: Path | None, offline: bool) -> tuple["Store", "Blobs"]:
    from claimline.wiring.backends import backends_for

    backends = backends_for(data_dir, offline)
    return backends.store, backends.blobs


def _report(totals: "Totals", what: str, as_json: bool) -> None:
    if as_json:
        print_json(totals)
    else:
        line = f"Documents: {totals.documents:,}. Blobs: {totals.blobs:,}. All {what}."
        print_line(line)
