"""Blobs in a Cloud Storage bucket, moved a few megabytes at a time."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any

from google.api_core import exceptions
from google.auth.credentials import AnonymousCredentials
from google.auth.exceptions import GoogleAuthError
from google.cloud.storage import Client  # type: ignore[import-untyped]
from google.cloud.storage.exceptions import DataCorruption, InvalidResponse  # type: ignore[import-untyped]
from google.cloud.storage.retry import DEFAULT_RETRY  # type: ignore[import-untyped]
from requests import RequestException

from claimline.backends.rules import check_key, is_key
from claimline.errors import Unavailable
from claimline.method.constants import MB

_PIECE = 4 * MB  # An upload's pieces must be multiples of 256 KiB.
_FAILURES = (
    exceptions.GoogleAPIError,
    GoogleAuthError,
    RequestException,
    DataCorruption,
    InvalidResponse,
)


class BucketBlobs:
    def __init__(
        self, project: str, bucket: str, emulator: str | None = None, retry_seconds: float = 10
    ) -> None:
        # To label traces, the client would ask about the bucket after every missing object.
        # Our roles forbid that, and this variable is its only switch.
        os.environ.setdefault("DISABLE_GCS_PYTHON_CLIENT_OTEL_BUCKET_METADATA", "true")
        with _reaching():
            if emulator:
                anonymous = AnonymousCredentials()  # type: ignore[no-untyped-call]
                client = Client(project, anonymous, client_options={"api_endpoint": emulator})
            else:
                client = Client(project)
        # requests would search the environment for a proxy, and for .netrc, at every call.
        session, address = client._http, emulator or "https://storage.googleapis.com"
        found = session.merge_environment_settings(address, {}, None, None, None)
        session.proxies, session.verify, session.trust_env = (
            found["proxies"],
            found["verify"],
            False,
        )
        self._bucket = client.bucket(bucket)
        retry = DEFAULT_RETRY.with_delay(initial=0.1, maximum=2).with_timeout(retry_seconds)
        self._call: dict[str, Any] = {"timeout": (5, 20), "retry": retry}

    def write(self, key: str, chunks: Iterable[bytes]) -> None:
        """Upload a blob in pieces. It appears only when the last has arrived."""
        blob = self._bucket.blob(check_key(key), chunk_size=_PIECE)
        source = _Source(chunks)
        with _reaching():
            # With a known size, a small blob takes one request.
            blob.upload_from_file(source, size=source.size_if_under(_PIECE), **self._call)

    def read(self, key: str) -> Iterator[bytes] | None:
        if not is_key(key):
            return None
        blob = self._bucket.blob(key)
        with _reaching():
            try:
                first = self._piece(blob, 0)
            except exceptions.NotFound:
                return None
        return chain([first], self._later_pieces(blob) if len(first) == _PIECE else [])

    def exists(self, key: str) -> bool:
        with _reaching():
            return is_key(key) and bool(self._bucket.blob(key).exists(**self._call))

    def delete(self, key: str) -> None:
        if is_key(key):
            with _reaching(), suppress(exceptions.NotFound):
                self._bucket.blob(key).delete(**self._call)

    def keys(self, prefix: str = "") -> Iterator[str]:
        with _reaching():
            fields = "items(name),nextPageToken"
            for blob in self._bucket.list_blobs(prefix=prefix, fields=fields, **self._call):
                if is_key(blob.name):
                    yield blob.name

    def _later_pieces(self, blob: Any) -> Iterator[bytes]:
        """Yield the pieces of a blob after the first.

        That one tied `blob` to a generation, so two versions are never mixed.
        """
        start = _PIECE
        with _reaching():
            while piece := self._piece(blob, start):
                yield piece
                start += len(piece)

    def _piece(self, blob: Any, start: int) -> bytes:
        try:
            # The server's checksum is of the whole object, not of a range.
            piece: bytes = blob.download_as_bytes(
                start=start, end=start + _PIECE - 1, checksum=None, **self._call
            )
        except exceptions.RequestRangeNotSatisfiable:
            return b""
        return piece


class _Source:
    """Presents chunks as the file that the client wants, in which a short read means the end."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = iter(chunks)
        self._buffer = bytearray()
        self._position = 0

    def size_if_under(self, size: int) -> int | None:
        while len(self._buffer) < size:
            chunk = next(self._chunks, None)
            if chunk is None:
                return len(self._buffer)
            self._buffer += chunk
        return None

    def read(self, size: int) -> bytes:
        self.size_if_under(size)
        data = bytes(self._buffer[:size])
        del self._buffer[:size]
        self._position += len(data)
        return data

    def tell(self) -> int:
        return self._position


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except _FAILURES as error:
        # The message may hold an upload's address, which works as a token.
        raise Unavailable(f"Cloud Storage failed: {type(error).__name__}.") from None
