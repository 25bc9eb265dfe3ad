"""Blobs as files."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from claimline.backends.rules import check_key, is_key
from claimline.errors import Unavailable
from claimline.method.constants import MB
from claimline.system.files import make_private_folder, write_whole

# The suffix lets `a` and `a/b` both be keys, and tells blobs from half-written files.
_SUFFIX = "=blob"
# Video ids differ by case alone, which the usual file systems of macOS and Windows ignore.
_CAPITAL = re.compile("[A-Z]")
_MARKED = re.compile(r"\+([a-z])")


class FileBlobs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def write(self, key: str, chunks: Iterable[bytes]) -> None:
        path = self._path(check_key(key))
        with self._explained():
            make_private_folder(path.parent)
            write_whole(path, chunks, private=True)

    def read(self, key: str) -> Iterator[bytes] | None:
        if not is_key(key):
            return None
        chunks = self._chunks(self._path(key))
        # The first step opens the file, so a later write or delete cannot change what is read.
        return None if next(chunks, None) is None else chunks

    def exists(self, key: str) -> bool:
        with self._explained():
            return is_key(key) and self._path(key).is_file()

    def delete(self, key: str) -> None:
        if is_key(key):
            with self._explained():
                self._path(key).unlink(missing_ok=True)

    def keys(self, prefix: str = "") -> Iterator[str]:
        parent = prefix.rpartition("/")[0]
        start = self._folder / _spelt(parent) if is_key(parent) else self._folder
        with self._explained():
            names = [path.relative_to(self._folder) for path in start.rglob(f"*{_SUFFIX}")]
        keys = (
            _MARKED.sub(lambda mark: mark[1].upper(), name.as_posix().removesuffix(_SUFFIX))
            for name in names
        )
        return iter(sorted(key for key in keys if key.startswith(prefix) and is_key(key)))

    def _path(self, key: str) -> Path:
        return self._folder / (_spelt(key) + _SUFFIX)

    def _chunks(self, path: Path) -> Iterator[bytes]:
        with self._explained():
            try:
                file = path.open("rb")
            except FileNotFoundError:
                return
            with file:
                yield b""
                while chunk := file.read(MB):
                    yield chunk

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            reason = error.strerror or type(error).__name__
            raise Unavailable(f"The folder {self._folder} cannot be used: {reason}.") from error


def _spelt(key: str) -> str:
    return _CAPITAL.sub(lambda capital: "+" + capital[0].lower(), key)
