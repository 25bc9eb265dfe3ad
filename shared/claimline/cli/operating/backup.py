"""`claimline backup` and `claimline restore`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimline.cli.console import AsJson, DataDir, Offline, print_json, print_line
from claimline.cli.outputs import outputs

if TYPE_CHECKING:
    from claimline.tools.backup import Totals
    from claimline.wiring.backends import Backends

_Archive = Annotated[Path, typer.Argument(metavar="FILE", help="The archive.")]
_Replace = Annotated[
    bool, typer.Option("--replace", help="Delete what the store holds and the archive does not.")
]


def backup(
    file: _Archive, as_json: AsJson = False, data_dir: DataDir = None, offline: Offline = False
) -> None:
    """Save every document and blob in one archive."""
    from claimline.tools import backup as archive

    backends = _backends(data_dir, offline)
    outputs([file], data_dir=data_dir, backup=True)
    backends.require_data()
    totals = archive.back_up(backends.store, backends.blobs, file, time.time())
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

    backends = _backends(data_dir, offline)
    totals = archive.restore(backends.store, backends.blobs, file, time.time(), replace=replace)
    _report(totals, f"restored from {file}", as_json)


def _backends(data_dir: Path | None, offline: bool) -> "Backends":
    from claimline.wiring.backends import backends_for

    return backends_for(data_dir, offline)


def _report(totals: "Totals", what: str, as_json: bool) -> None:
    if as_json:
        print_json(totals)
    else:
        line = f"Documents: {totals.documents:,}. Blobs: {totals.blobs:,}. All {what}."
        print_line(line)
