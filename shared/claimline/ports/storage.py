"""Where state lives. Each port has one contract suite that all its adapters pass.

Every method raises `Unavailable` when the back end cannot be reached.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, Protocol, TypeVar

T = TypeVar("T")

Doc = dict[str, Any]
"""JSON values and bytes, under 1 MiB in all, with no list directly inside a list.

Times are seconds since the epoch. A top-level `expires_at` lets the back end delete the
document some time after that moment; until it does, the document stays readable.
"""
Filter = tuple[
    str, Literal["==", "<", "<=", ">", ">=", "holds"], str | int | float | bool | tuple[str, ...]
]
"""A top-level field, a comparison and a value. A list `holds` any of 1 to `MAX_HELD` texts."""
MAX_HELD = 30
Row = tuple[str, Doc]
Name = tuple[str, str]
"""A collection and an id."""


class Transaction(Protocol):
    """Reads and writes of documents that happen as one. All reads come before the first write."""

    def get(self, collection: str, id: str) -> Doc | None: ...

    def get_together(self, names: Sequence[Name]) -> list[Doc | None]:
        """Read several documents, from any collections, in one round trip."""

    def put(self, collection: str, id: str, doc: Doc) -> None: ...

    def delete(self, collection: str, id: str) -> None: ...


class Store(Transaction, Protocol):
    """Flat collections of documents. An id is any text of up to 400 bytes."""

    def get_many(self, collection: str, ids: Sequence[str]) -> list[Doc | None]: ...

    def put_if_new(self, collection: str, id: str, doc: Doc) -> bool:
        """Store the document unless one is there, and return whether it was stored.

        The one that is there may be `doc` itself, from a try whose answer was lost.
        """

    def query(
        self,
        collection: str,
        where: Sequence[Filter] = (),
        *,
        order_by: str | None = None,
        descending: bool = False,
        limit: int | None = None,
        after: Row | None = None,
    ) -> list[Row]:
        """Return the matching documents, ordered by the field and then by id.

        `after` is the last row of the previous page; only its id and its `order_by` field are read.
        """

    def count(self, collection: str, where: Sequence[Filter] = ()) -> int: ...

    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` atomically and serialisably. It may run again, so has no other effect."""

    def collections(self) -> list[str]: ...


class Blobs(Protocol):
    """Bytes by key, streamed. A key is `/`-separated parts of letters, digits and `._-`."""

    def write(self, key: str, chunks: Iterable[bytes]) -> None:
        """Store a blob whole or not at all: if `chunks` raises, the key keeps what it had."""

    def read(self, key: str) -> Iterator[bytes] | None: ...

    def exists(self, key: str) -> bool: ...

    def delete(self, key: str) -> None: ...

    def keys(self, prefix: str = "") -> Iterator[str]: ...


def read_blob(blobs: Blobs, key: str) -> bytes | None:
    chunks = blobs.read(key)
    return None if chunks is None else b"".join(chunks)
