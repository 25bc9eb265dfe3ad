"""Reading the files that people give us, and writing ours whole or not at all."""

import os
import re
import secrets
from collections.abc import Iterable
from pathlib import Path

from claimline.errors import BadInput
from claimline.method.constants import MB

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)
}
_SAMPLE = 65536


def read_head(path: Path, count: int) -> bytes:
    """At most the first `count` bytes."""
    try:
        with path.open("rb") as file:
            return file.read(count)
    except FileNotFoundError:
        raise BadInput(f"{path}: no such file.", code="missing_file") from None
    except IsADirectoryError:
        raise BadInput(f"{path} is a folder, not a file.") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None


def read_bytes(path: Path, limit: int) -> bytes:
    data = read_head(path, limit + 1)
    if len(data) > limit:
        raise BadInput(f"{path} is over the limit of {limit / MB:g} MB.", code="too_large")
    return data


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path))


def decode(data: bytes, name: str = "The file") -> str:
    """Text however it was saved, with `\\n` line ends and no byte-order mark."""
    text = _decoded(data)
    if _is_binary(text[:_SAMPLE]):
        raise BadInput(f"{name} is binary, not text.", code="binary_file")
    # Files that were joined end to end carry marks in the middle; old ones end in Ctrl-Z.
    text = text.replace("\ufeff", "").replace("\x00", "").rstrip("\x1a")
    # Windows line ends that were converted twice have two carriage returns.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _is_binary(sample: str) -> bool:
    """One stray control character does not make even a short text binary."""
    return len(_CONTROL.findall(sample)) > max(1, len(sample) // 100)


def is_utf8(data: bytes) -> bool:
    """Other encodings are almost never valid UTF-8 by chance, so a few stray bytes are allowed.

    They are a line pasted from a Windows file, for which a detector would garble all the rest.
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


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """An interruption leaves the old file, or none; never half of the new one."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("wb") as file:
            for chunk in chunks:
                file.write(chunk)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
