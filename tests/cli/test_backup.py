import json

import typer
from typer.testing import CliRunner

from claimline.cli.operating.backup import backup, restore
from claimline.settings.base import General
from claimline.wiring.backends import Backends


def test_a_backup_fills_another_data_folder(tmp_path):
    app = typer.Typer()
    app.command()(backup)
    app.command()(restore)
    Backends(General.load()).store.put("things", "a", {"n": 1})
    file, other = str(tmp_path / "backup.gz"), tmp_path / "other"

    saved = CliRunner().invoke(app, ["backup", file, "--json", "--offline"])
    restored = CliRunner().invoke(app, ["restore", file, "--data-dir", str(other)])

    assert json.loads(saved.stdout) == {"documents": 1, "blobs": 0}
    assert "Documents: 1. Blobs: 0." in restored.stdout
    assert Backends(General.load(data_dir=other)).store.get("things", "a") == {"n": 1}
