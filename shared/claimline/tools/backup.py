"""Every document and blob in one archive, which any store can be filled from.

The archive is a gzip stream of JSON lines: a header with the format version, a line for each
document and each blob, and a last line with the totals. A blob's line is followed by its bytes,
in pieces that each start with a four-byte length; a length of zero ends it.
"""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from claimline.errors import BadInput
from claimline.hosted.storage.records import ACCOUNTS
from claimline.method.constants import MB
from claimline.method.model import Model
from claimline.ports.doc_json import from_json, to_json
from claimline.ports.storage import Blobs, Doc, Row, Store, Transaction
from claimline.system.files import write_output

_HEADER = "claimline_backup"
_FORMAT = 1
_RESTORING = ("restores", "unfinished")
_PAGE = 50
_BATCH = 200
_BATCH_BYTES = 2 * MB
_MAX_LINE_BYTES = 8 * MB  # JSON can spell a byte of a 1 MiB document with six.
_GZIP = 16 + zlib.MAX_WBITS


class Totals(Model):
    documents: int
    blobs: int


@dataclass(frozen=True)
class _Document:
    collection: str
    id: str
    doc: Doc
    size: int


@dataclass(frozen=True)
class _Blob:
    key: str
    pieces: Iterator[bytes]


def back_up(store: Store, blobs: Blobs, path: Path, now: float) -> Totals:
    """Write every document and blob to an archive, refusing an empty store or a path that holds
    something else.

    It is not a snapshot: what changes meanwhile may be saved as it was or as it becomes.
    """
    refuse_if_half_restored(store)
    if not _holds_data(store, blobs, now):
        raise BadInput("The store is empty, so no backup was written. Check --data-dir.")
    if path.is_file() and path.stat().st_size:
        _check_replaceable(store, blobs, path)
    totals = {"documents": 0, "blobs": 0}
    # It holds accounts and unlisted reports.
    write_output(path, _compressed(_contents(store, blobs, totals)), private=True)
    return Totals(**totals)


def restore(store: Store, blobs: Blobs, path: Path, now: float, *, replace: bool) -> Totals:
    """Fill the store from an archive, which is read whole before anything is written."""
    names: set[tuple[str, str]] = set()
    keys: set[str] = set()
    for entry in _entries(path):
        if isinstance(entry, _Blob):
            keys.add(entry.key)
        else:
            names.add((entry.collection, entry.id))
    if not (names or keys):
        raise BadInput(f"{path} holds no data, so nothing was restored.", code="empty_backup")
    # All that an interrupted restore put in an empty store is its own to replace.
    unfinished = store.get(*_RESTORING)
    replace = replace or bool(unfinished and unfinished["was_empty"])
    used = _holds_data(store, blobs, now)
    if used and not replace:
        raise BadInput(
            "The store already holds data. Add --replace to put the backup in its place.",
            code="store_not_empty",
        )
    if not unfinished and _has_accounts(store) and all(name != ACCOUNTS.name for name, _ in names):
        raise BadInput(
            f"{path} holds no account, so restoring it would erase every account here. "
            "If it is the right backup, restore it into an empty store.",
            code="empty_backup",
        )
    store.put(*_RESTORING, unfinished or {"was_empty": not used})
    _load(store, blobs, path)
    if replace:
        # Last, so that an interruption has removed nothing that it did not replace.
        _remove_all_but(store, blobs, {*names, _RESTORING}, keys)
    store.delete(*_RESTORING)
    return Totals(documents=len(names), blobs=len(keys))


def refuse_if_half_restored(store: Store) -> None:
    if store.get(*_RESTORING):
        raise BadInput(
            "A restore into this store did not finish. Run `claimline restore` again first.",
            code="half_restored",
        )


def is_a_backup(path: Path) -> bool:
    """Return whether the file opens as a backup does, whole or not and of any format."""
    try:
        with gzip.open(path) as file:
            return file.read(len(_HEADER) + 2) == b'{"' + _HEADER.encode()
    except (OSError, EOFError, zlib.error):
        return False


def _check_replaceable(store: Store, blobs: Blobs, path: Path) -> None:
    """Refuse to replace anything but an earlier backup of this store."""
    if not is_a_backup(path):
        raise BadInput(f"{path} exists and is not a backup. Choose another name.")
    has_accounts, any_lasts, shared = _has_accounts(store), False, False
    try:
        for entry in filter(_lasts, _entries(path)):
            any_lasts = True
            if isinstance(entry, _Blob):
                shared = shared or blobs.exists(entry.key)
            elif entry.collection == ACCOUNTS.name and not has_accounts:
                shared = False
                break
            else:
                shared = shared or store.get(entry.collection, entry.id) is not None
            # The documents come first, so by the first blob any account has been seen.
            if shared and (has_accounts or isinstance(entry, _Blob)):
                break
    except BadInput as error:
        if error.code == "damaged_backup":
            return
        raise
    if any_lasts and not shared:
        raise BadInput(
            f"{path} is the backup of a store with other data, so it was left as it is. "
            "Check --data-dir, or choose another name."
        )


def _lasts(entry: _Document | _Blob) -> bool:
    return isinstance(entry, _Blob) or not entry.doc.get("expires_at")


def _has_accounts(store: Store) -> bool:
    return bool(store.query(ACCOUNTS.name, limit=1))


def _holds_data(store: Store, blobs: Blobs, now: float) -> bool:
    """Return whether the store or the blobs hold anything.

    What has expired, such as a rate limit's bookings, does not count.
    """
    return any(True for _ in blobs.keys()) or any(  # noqa: SIM118
        (doc.get("expires_at") or now) >= now
        for collection in store.collections()
        for _, doc in _rows(store, collection)
    )


def _rows(store: Store, collection: str) -> Iterator[Row]:
    last = None
    while page := store.query(collection, limit=_PAGE, after=last):
        yield from page
        last = page[-1]


def _contents(store: Store, blobs: Blobs, totals: dict[str, int]) -> Iterator[bytes]:
    yield _line({_HEADER: _FORMAT})
    # Documents first: a blob is written before the document that names it, so it is then there.
    for collection in store.collections():
        for id, doc in _rows(store, collection):
            yield _line({"collection": collection, "id": id, "doc": doc})
            totals["documents"] += 1
    for key in blobs.keys():  # noqa: SIM118
        if (chunks := blobs.read(key)) is None:
            continue
        yield _line({"blob": key})
        for chunk in chunks:
            for start in range(0, len(chunk), MB):
                piece = chunk[start : start + MB]
                yield len(piece).to_bytes(4) + piece
        yield bytes(4)
        totals["blobs"] += 1
    yield _line({"totals": totals})


def _line(record: dict[str, Any]) -> bytes:
    return to_json(record).encode() + b"\n"


def _compressed(chunks: Iterator[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(level=1, wbits=_GZIP)  # Media would gain nothing from more.
    yield from map(compressor.compress, chunks)
    yield compressor.flush()


def _entries(path: Path) -> Iterator[_Document | _Blob]:
    try:
        with gzip.open(path) as file:
            _check_header(file, path)
            yield from _records(file)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, TypeError, RecursionError):
        raise BadInput(f"{path} is damaged or cut short.", code="damaged_backup") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None


def _check_header(file: gzip.GzipFile, path: Path) -> None:
    try:
        version = int(from_json(file.readline(100))[_HEADER])
    except (gzip.BadGzipFile, ValueError, LookupError, TypeError):
        raise BadInput(f"{path} is not a Claimline backup.") from None
    if version > _FORMAT:
        raise BadInput(
            f"{path} was made by a newer Claimline (format {version}). Upgrade Claimline.",
            code="newer_format",
        )


def _records(file: gzip.GzipFile) -> Iterator[_Document | _Blob]:
    seen = {"documents": 0, "blobs": 0}
    while True:
        line = file.readline(_MAX_LINE_BYTES)
        match from_json(line):
            case {"collection": str(collection), "id": str(id), "doc": dict(doc)}:
                seen["documents"] += 1
                yield _Document(collection, id, doc, len(line))
            case {"blob": str(key)}:
                seen["blobs"] += 1
                pieces = _pieces(file)
                yield _Blob(key, pieces)
                for _ in pieces:
                    pass  # Past whatever the caller did not read.
            # Reading to the end is what makes gzip compare its checksum.
            case {"totals": totals} if totals == seen and not file.read(1):
                return
            case _:
                raise ValueError("not a record")


def _pieces(file: gzip.GzipFile) -> Iterator[bytes]:
    while size := int.from_bytes(file.read(4)):
        if size > MB:
            raise ValueError("not a piece")
        yield file.read(size)


def _load(store: Store, blobs: Blobs, path: Path) -> None:
    batch: list[_Document] = []
    for entry in _entries(path):
        if isinstance(entry, _Blob):
            blobs.write(entry.key, entry.pieces)
            continue
        batch.append(entry)
        if len(batch) == _BATCH or sum(document.size for document in batch) > _BATCH_BYTES:
            store.transact(partial(_put_all, batch))
            batch = []
    store.transact(partial(_put_all, batch))


def _put_all(batch: list[_Document], transaction: Transaction) -> None:
    for document in batch:
        transaction.put(document.collection, document.id, document.doc)


def _remove_all_but(
    store: Store, blobs: Blobs, names: set[tuple[str, str]], keys: set[str]
) -> None:
    for collection in store.collections():
        for id, _ in _rows(store, collection):
            if (collection, id) not in names:
                store.delete(collection, id)
    for key in set(blobs.keys()) - keys:
        blobs.delete(key)
