"""Reading the files that people give us, and writing ours whole or not at all."""

import os
import re
import secrets
import stat
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from claimline.errors import BadInput
from claimline.method.constants import MB
from claimline.method.messages import message

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)
}
_SAMPLE = 65536

PRIVATE_FILE = 0o600
_PRIVATE_FOLDER = 0o700
_DATA_FOLDER_ENTRIES = ("blobs", "libraries", "claimline.lock", "own-keys.secret")


def read_head(path: Path, count: int) -> bytes:
    """Read at most the first `count` bytes of a file, or raise `BadInput` with the cause."""
    try:
        with path.open("rb") as file:
            return file.read(count)
    except FileNotFoundError:
        raise BadInput(
            message("file.missing", "{path}: no such file.", path=str(path)), code="missing_file"
        ) from None
    except IsADirectoryError:
        raise BadInput(
            message("file.folder", "{path} is a folder, not a file.", path=str(path))
        ) from None
    except OSError as error:
        raise BadInput(
            message(
                "file.unreadable",
                "{path} cannot be read: {cause}.",
                path=str(path),
                cause=str(error.strerror),
            )
        ) from None


def read_bytes(path: Path, limit: int) -> bytes:
    data = read_head(path, limit + 1)
    if len(data) > limit:
        raise BadInput(
            message(
                "file.large",
                "{path} is over the limit of {limit} MB.",
                path=str(path),
                limit=f"{limit / MB:g}",
            ),
            code="too_large",
        )
    return data


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path))


def decode(data: bytes, name: str = "The file") -> str:
    """Decode text however it was saved, with Unix line ends and no byte-order mark."""
    text = _decoded(data)
    if _is_binary(text[:_SAMPLE]):
        raise BadInput(
            message("file.binary", "{path} is binary, not text.", path=name), code="binary_file"
        )
    # Files that were joined end to end carry marks in the middle; old ones end in Ctrl-Z.
    text = text.replace("\ufeff", "").replace("\x00", "").rstrip("\x1a")
    # Windows line ends that were converted twice have two carriage returns.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _is_binary(sample: str) -> bool:
    """Return whether over 1% of a sample is control characters. A single one never counts."""
    return len(_CONTROL.findall(sample)) > max(1, len(sample) // 100)


def is_utf8(data: bytes) -> bool:
    """Return whether bytes are UTF-8, allowing a few stray ones.

    Other encodings are almost never valid UTF-8 by chance. The strays are a line pasted from a
    Windows file, for which a detector would garble all the rest.
    """
    valid = data.decode(errors="ignore")
    stray = len(data) - len(valid.encode())
    beyond_ascii = len(valid) - len(valid.encode("ascii", "ignore"))
    return stray <= beyond_ascii and 0 not in data[:_SAMPLE]


def _decoded(data: bytes) -> str:
    if not is_utf8(data):
        # Not charset-normalizer, which takes short French or Polish for a neighbour's code page.
        # DOS, Mac and most ISO pages are left out: English with curly quotes is mistaken for them.
        from chardet import EncodingEra, detect

        # It weighs only the start of what it is given, and a file's first accent may come late.
        accented = (line for line in data.splitlines() if not line.isascii())
        sample = data if 0 in data else b"\n".join(accented)
        found = detect(sample, encoding_era=EncodingEra.MODERN_WEB, prefer_superset=True)
        if found["encoding"]:
            return data.decode(found["encoding"], "replace")
    return data.decode(errors="surrogateescape").translate(_STRAY_BYTES)


def write_whole(path: Path, chunks: Iterable[bytes], *, private: bool = False) -> None:
    """Write a file so that an interruption leaves the old one, or none, and never half.

    It keeps an existing file's mode, or if `private` is its owner's alone, from the first byte.
    """
    partial = path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}.partial")
    kept = None if private or not path.exists() else stat.S_IMODE(path.stat().st_mode)
    mode = PRIVATE_FILE if private or kept is not None else 0o666
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if kept is not None:
            partial.chmod(kept)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_output(path: Path, chunks: Iterable[bytes], *, private: bool = False) -> None:
    """Write a file that the user named, through any link. Raises `BadInput` if that fails."""
    try:
        if is_a_stream(path):
            with path.open("wb") as stream:
                stream.writelines(chunks)
        else:
            write_whole(path.resolve(), chunks, private=private)
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None


def is_a_stream(path: Path) -> bool:
    """Return whether a path is a device or a pipe, which is written to and not replaced."""
    return path.exists() and not (path.is_file() or path.is_dir())


def make_private_folder(folder: Path) -> None:
    """Make a folder, and any that are missing above it, for their owner alone."""
    for each in reversed([*takewhile(lambda above: not above.is_dir(), (folder, *folder.parents))]):
        each.mkdir(mode=_PRIVATE_FOLDER, exist_ok=True)


def is_ours_in_data_folder(name: str) -> bool:
    return name in _DATA_FOLDER_ENTRIES or name.startswith("claimline.db")


def close_data_folder(folder: Path) -> None:
    """Remove other users' permissions from the data folder, and from what an earlier release left
    open in it.

    A folder that is not ours to close, such as /tmp, stays as it is, and our entries are closed.
    """
    if not folder.is_dir():
        return
    with suppress(PermissionError):
        for entry in folder.iterdir():
            if is_ours_in_data_folder(entry.name):
                for each in (*entry.rglob("*"), entry) if entry.name == "libraries" else [entry]:
                    _close(each)
        if not folder.stat().st_mode & stat.S_ISVTX:
            _close(folder)


def _close(path: Path) -> None:
    # SQLite's journals come and go.
    with suppress(FileNotFoundError, PermissionError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & ~_PRIVATE_FOLDER:
            path.chmod(mode & _PRIVATE_FOLDER)
