import gzip
import random
from unittest import mock

import pytest

from claimline.errors import BadInput
from claimline.method.constants import MB
from claimline.ports.storage import read_blob
from claimline.settings.base import General
from claimline.tools.backup import Totals, back_up, restore
from claimline.wiring.backends import Backends
from tests.support.backends import LoopbackCloud

NOW = 1_800_000_000


@pytest.fixture
def machine(tmp_path):
    def state(name):
        backends = Backends(General.load(data_dir=tmp_path / name))
        return backends.store, backends.blobs

    return state


@pytest.fixture
def archive(machine, tmp_path):
    store, blobs = machine("source")
    store.put("things", "a", {"n": 1})
    blobs.write("a", [random.Random(0).randbytes(5000)])
    back_up(store, blobs, tmp_path / "backup", NOW)
    return tmp_path / "backup"


def everything(store, blobs):
    documents = {name: store.query(name) for name in store.collections()}
    return documents, {key: read_blob(blobs, key) for key in list(blobs.keys())}


@pytest.mark.slow
def test_everything_goes_to_the_cloud_and_back(machine, tmp_path):
    store, blobs = machine("first")
    store.transact(lambda tx: [tx.put("things", f"__{n}/__", {"n": n}) for n in range(260)])
    for n in range(12):  # Together they are more than one commit can carry.
        store.put("reports", str(n), {"body": b"\xff" * (MB - 2000), "expires_at": NOW + 0.5})
    store.put("odd", "", {"text": "line\nbreak\u2028é", "inner": [{"bytes": b"", "none": None}]})
    blobs.write("media/Big", [random.Random(0).randbytes(5 * MB)])
    blobs.write("empty", [])
    totals = back_up(store, blobs, tmp_path / "up", NOW)
    with LoopbackCloud() as cloud:
        remote = cloud.backends()
        assert restore(remote.store, remote.blobs, tmp_path / "up", NOW, replace=False) == totals
        back_up(remote.store, remote.blobs, tmp_path / "down", NOW)
    restore(*machine("second"), tmp_path / "down", NOW, replace=False)
    assert totals == Totals(documents=273, blobs=2)
    assert everything(*machine("second")) == everything(store, blobs)


def edited(old, new):
    return lambda data: gzip.compress(gzip.decompress(data).replace(old, new))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda data: data[:-3], "damaged"),
        (lambda data: data[:2000], "damaged"),
        (lambda data: data[:2000] + bytes([data[2000] ^ 1]) + data[2001:], "damaged"),
        (lambda data: data + data, "damaged"),
        (edited(b'"documents":1', b'"documents":2'), "damaged"),
        (edited(b'backup":1', b'backup":2'), "newer Claimline"),
        (lambda _: b"", "not a Claimline backup"),
        (lambda _: b"some text", "not a Claimline backup"),
        (lambda _: gzip.compress(b"[]\n"), "not a Claimline backup"),
    ],
)
def test_a_bad_archive_changes_nothing(archive, machine, harm, message):
    archive.write_bytes(harm(archive.read_bytes()))
    store, blobs = machine("target")
    store.put("things", "a", {"mine": True})
    with pytest.raises(BadInput, match=message):
        restore(store, blobs, archive, NOW, replace=True)
    assert everything(store, blobs) == ({"things": [("a", {"mine": True})]}, {})


def test_a_store_that_holds_data_is_replaced_only_when_asked(archive, machine):
    store, blobs = machine("target")
    store.put("others", "b", {})
    with pytest.raises(BadInput, match="--replace"):
        restore(store, blobs, archive, NOW, replace=False)
    blobs.write("b", [b"mine"])
    restore(store, blobs, archive, NOW, replace=True)
    assert everything(store, blobs) == everything(*machine("source"))


def test_expired_documents_do_not_make_a_store_count_as_used(archive, machine):
    store, blobs = machine("target")
    store.put("rate_slots", "1", {"expires_at": NOW - 1})
    assert restore(store, blobs, archive, NOW, replace=False) == Totals(documents=1, blobs=1)


def test_a_backup_replaces_only_an_earlier_backup_and_never_with_nothing(archive, machine):
    before = archive.read_bytes()
    with pytest.raises(BadInput, match="store is empty"):
        back_up(*machine("mistyped"), archive, NOW)
    assert archive.read_bytes() == before
    assert back_up(*machine("source"), archive, NOW).documents == 1
    assert archive.stat().st_mode & 0o077 == 0
    archive.write_text("My notes")
    with pytest.raises(BadInput, match="is not a backup"):
        back_up(*machine("source"), archive, NOW)
    assert archive.read_text() == "My notes"


def test_a_path_that_cannot_be_used_is_named(machine, tmp_path):
    path = tmp_path / "no folder" / "backup"
    machine("used")[0].put("things", "a", {})
    with pytest.raises(BadInput, match="backup cannot be written"):
        back_up(*machine("used"), path, NOW)
    with pytest.raises(BadInput, match="backup cannot be read"):
        restore(*machine("a"), path, NOW, replace=False)


def test_an_empty_store_gives_no_backup_under_any_name(machine, tmp_path):
    with pytest.raises(BadInput, match="store is empty"):
        back_up(*machine("mistyped"), tmp_path / "new", NOW)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("shares_a_page", [False, True])
def test_another_stores_backup_is_not_replaced(archive, machine, shares_a_page):
    store, blobs = machine("source")
    store.put("accounts", "ada", {})
    back_up(store, blobs, archive, NOW)
    before = archive.read_bytes()
    machine("other")[1].write("a" if shares_a_page else "b", [b"A check's result."])
    with pytest.raises(BadInput, match="store with other data"):
        back_up(*machine("other"), archive, NOW)
    assert archive.read_bytes() == before


def test_an_interrupted_restore_is_not_backed_up_and_can_be_run_again(archive, machine):
    store, blobs = machine("target")
    with (
        mock.patch.object(blobs, "write", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        restore(store, blobs, archive, NOW, replace=False)
    with pytest.raises(BadInput, match="did not finish"):
        back_up(store, blobs, archive, NOW)
    restore(store, blobs, archive, NOW, replace=False)
    assert everything(store, blobs) == everything(*machine("source"))


def test_a_hollow_archive_erases_no_account(archive, machine, tmp_path):
    empty = b'{"claimline_backup":1}\n{"totals":{"documents":0,"blobs":0}}\n'
    (tmp_path / "empty").write_bytes(gzip.compress(empty))
    store, blobs = machine("target")
    store.put("accounts", "ada", {})
    for hollow in (archive, tmp_path / "empty"):
        with pytest.raises(BadInput, match="holds no"):
            restore(store, blobs, hollow, NOW, replace=True)
    assert everything(store, blobs) == ({"accounts": [("ada", {})]}, {})


def test_a_backup_is_private_while_it_is_written(archive, machine, tmp_path):
    store, blobs = machine("source")
    archive.chmod(0o644)
    modes, read = [], blobs.read

    def watched(key):
        modes.extend(each.stat().st_mode & 0o777 for each in tmp_path.glob(".*.partial"))
        return read(key)

    with mock.patch.object(blobs, "read", watched):
        back_up(store, blobs, archive, NOW)
    assert [*modes, archive.stat().st_mode & 0o777] == [0o600, 0o600]
